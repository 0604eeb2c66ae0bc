// A naive Life, and the ways between its cells and a store.
#pragma once

#include <cstdio>
#include <map>
#include <random>
#include <set>

#include "emulated_avx512.hpp"
#include "step/leap.hpp"
#include "text/text.hpp"
#include "walks/algebra.hpp"
#include "walks/measure.hpp"
#include "walks/scanner.hpp"

namespace hashlife {

using Cell = std::pair<int64_t, int64_t>;  // Row first, so that a set is in reading order.
using CellSet = std::set<Cell>;

int passed = 0, failed = 0;
std::mt19937_64 chance(1);

void expect(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  ++(holds ? passed : failed);
}

std::string counting_table(unsigned birth, unsigned survival) {
  std::string next(512, 0);
  for (unsigned cells = 0; cells < 512; ++cells)
    next[cells] = (cells & 16 ? survival : birth) >> std::popcount(cells & ~16u) & 1;
  return next;
}
const std::string kLife = counting_table(0b1000, 0b1100);
const CellSet kGlider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};

CellSet naive(CellSet cells, const std::string& next, int generations) {
  while (generations-- > 0) {
    std::map<Cell, size_t> states;
    for (const auto& [y, x] : cells)
      for (int i = 0; i < 9; ++i) states[{y - (i / 3 - 1), x - (i % 3 - 1)}] += 256 >> i;
    cells.clear();
    for (const auto& [cell, state] : states)
      if (next[state]) cells.insert(cell);
  }
  return cells;
}

// Cells are measured from the centre of their square.
CellSet soup(int side) {
  CellSet cells;
  for (int i = 0; i < side * side; ++i)
    if (chance() % 2) cells.insert({i / side - side / 2, i % side - side / 2});
  return cells;
}

Square square_of(Store& store, const CellSet& cells) {
  constexpr int kLevel = 12, kHalf = 1 << (kLevel - 1);
  return store.with_room([&] {
    Builder builder(store);
    for (const auto& [y, x] : cells) builder.add_run(x + kHalf, y + kHalf, 1);
    Square square = builder.finish();
    for (; square.level < kLevel; ++square.level)
      square.id = store.join({square.id, kEmpty, kEmpty, kEmpty});
    return trimmed(store, square);
  });
}

CellSet cells_of(Store& store, Square square) {
  CellSet cells;
  const int64_t half = int64_t{1} << (square.level - 1);
  auto gather = [&](int64_t x, int64_t y, int64_t length) {
    for (int64_t i = 0; i < length; ++i) cells.insert({y - half, x + i - half});
  };
  scan_runs(store, square, gather);
  return cells;
}

struct Interruption {};

Square advanced(Store& store, Leaper& leaper, Square square, const Rule& rule, Bits less_one,
                int level, Method method = Method::kAuto) {
  Leap leap(store, square, level, rule, less_one, method);
  store.interrupter.interval = {};
  store.interrupter.check = [] {
    if (chance() % 4 == 0) throw Interruption{};
  };
  std::optional<Landing> landing;
  while (!landing) {
    try {
      landing = leaper.resume(leap, chance() % 2 * 20000);
    } catch (const Interruption&) {
    }
  }
  store.interrupter.check = nullptr;
  store.check();
  const Pin pin = store.roots.pin(landing->square.id);
  const Square later =
      store.with_room([&] { return trimmed(store, {*pin, landing->square.level}); });
  if (!landing->short_at) return later;
  const Bits rest = Bits::of(less_one.at_most(UINT32_MAX) - *landing->short_at);
  return advanced(store, leaper, later, rule, rest, level, method);
}

std::vector<const VectorPath*> paths_to_test() {
  std::vector<const VectorPath*> paths = usable_paths();
  paths.push_back(&kEmulatedAvx512Path);
  return paths;
}

// Life, a counting rule, one that nearly counts and an arbitrary table, by turns.
std::string some_table(int round) {
  std::string next = round % 4 ? counting_table(chance() & 0x1FE, chance() & 0x1FF) : kLife;
  for (int flips = round % 4 == 3 ? 300 : round % 4 == 2; flips > 0; --flips)
    next[1 + chance() % 511] ^= 1;
  return next;
}

std::string macrocell_of(Store& store, Square square) {
  std::string text;
  write_macrocell(store, square, [&](std::string_view chunk) { text += chunk; });
  return text;
}

}  // namespace hashlife
