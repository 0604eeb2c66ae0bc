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

constexpr size_t kKiB = 1 << 10;
constexpr size_t kMiB = 1 << 20;

// A store of this size never has to collect in these tests.
constexpr size_t kAmpleBytes = 256 * kMiB;

struct Resources {
  int threads;
  size_t bytes;
};

int passed = 0;
int failed = 0;
std::mt19937_64 chance(1);

void expect(bool holds, const char* what) {
  if (holds) {
    ++passed;
  } else {
    ++failed;
    std::printf("FAILED: %s\n", what);
  }
}

const VectorPath& best_path() { return *usable_paths()[0]; }

// The table of a rule that only counts neighbours. Each argument has a bit for each count.
std::string counting_table(unsigned birth, unsigned survival) {
  constexpr unsigned kCentre = 1 << Circuit::kCentre;
  std::string next(kNeighbourhoods, 0);
  for (unsigned cells = 0; cells < kNeighbourhoods; ++cells) {
    const unsigned counts = (cells & kCentre) ? survival : birth;
    next[cells] = counts >> std::popcount(cells & ~kCentre) & 1;
  }
  return next;
}

const std::string kLife = counting_table(0b1000, 0b1100);
const CellSet kGlider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};

CellSet naive(CellSet cells, const std::string& next, int generations) {
  while (generations-- > 0) {
    // Each live cell sets one bit in the number of each neighbourhood that it is in.
    std::map<Cell, size_t> neighbourhoods;
    for (const auto& [y, x] : cells)
      for (int bit = 0; bit < 9; ++bit)
        neighbourhoods[{y + bit / 3 - 1, x + bit % 3 - 1}] += 1 << bit;
    cells.clear();
    for (const auto& [cell, number] : neighbourhoods)
      if (next[number]) cells.insert(cell);
  }
  return cells;
}

// A random square of cells. Here, as in all these tests, cells are measured from the centre.
CellSet soup(int side) {
  CellSet cells;
  for (int i = 0; i < side * side; ++i)
    if (chance() % 2) cells.insert({i / side - side / 2, i % side - side / 2});
  return cells;
}

Square square_of(Store& store, const CellSet& cells) {
  constexpr int kLevel = 12;
  constexpr int kHalf = 1 << (kLevel - 1);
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

// Advances a square, in slices of random length and with random interruptions.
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
      const uint64_t slice = chance() % 2 ? 20000 : 0;
      landing = leaper.resume(leap, slice);
    } catch (const Interruption&) {
      // The leap must be able to go on from wherever it was.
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
  constexpr int kFlippedEntries[4] = {0, 0, 1, 300};
  if (round % 4 == 0) return kLife;
  std::string next = counting_table(chance() & 0x1FE, chance() & 0x1FF);
  for (int flip = 0; flip < kFlippedEntries[round % 4]; ++flip)
    next[1 + chance() % (kNeighbourhoods - 1)] ^= 1;
  return next;
}

std::string macrocell_of(Store& store, Square square) {
  std::string text;
  write_macrocell(store, square, [&](std::string_view chunk) { text += chunk; });
  return text;
}

}  // namespace hashlife
