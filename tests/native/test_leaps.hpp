// Leaps in every kind of rule, on tiles and by the recursion.
#pragma once

#include <list>

#include "step/counter.hpp"
#include "step/tile_leap.hpp"
#include "support.hpp"

namespace hashlife {

void test_rules_against_naive() {
  struct Runner {
    explicit Runner(const VectorPath& path) : leaper(store, path) {}
    Store store{128 << 10, 3};
    Leaper leaper;
  };
  std::list<Runner> runners;
  for (const VectorPath* path : paths_to_test()) runners.emplace_back(*path);
  for (int round = 0; round < 16; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet cells = soup(round < 4 ? 70 : 20);
    const uint64_t generations = round < 4 ? 32 : 1 + chance() % 24;
    const CellSet expected = naive(cells, next, static_cast<int>(generations));
    for (auto& [store, leaper] : runners)
      for (const Method method : {Method::kPlain, Method::kTiles}) {
        const Square later = advanced(store, leaper, square_of(store, cells), rule,
                                      Bits::of(generations - 1), 10, method);
        expect(cells_of(store, later) == expected, "a leap equals the naive steps");
      }
  }
}

using States = std::map<Cell, uint8_t>;

CellSet blocks_of(const States& states) {
  CellSet bits;
  for (const auto& [cell, state] : states)
    for (int bit = 0; bit < 16; ++bit)
      if ((state >> bit % 8 ^ bit / 8) & 1)
        bits.insert({4 * cell.first + bit / 4, 4 * cell.second + bit % 4});
  return bits;
}

// A Generations rule, or else a random tree, on the plane and on a grid with dead edges.
void test_states() {
  for (int round = 0; round < 8; ++round) {
    const int states = round % 4 ? 3 + int(chance() % 20) : 256;
    const bool is_tree = round % 2;
    const std::string next = some_table(round / 2);
    std::vector<uint32_t> tree;  // Two nodes at each depth. The first keeps empty space empty.
    for (int node = 0; node < 9; ++node)
      for (int state = 0; state < states; ++state) {
        const bool is_quiet = node % 2 == 0 && state == 0;
        tree.push_back(node < 2
                           ? uint32_t(!is_quiet * (chance() % states))
                           : uint32_t((node / 2 * 2 - 2 + !is_quiet * (chance() % 2)) * states));
      }
    const Rule rule(std::string(64, char(round)), states,
                    is_tree ? StateFamily::kTreeOfFour : StateFamily::kGenerations, next, 0757,
                    tree);
    const auto stepped = [&](States now, int reach) {
      for (int generation = 0; generation < 21; ++generation) {
        States later;
        for (int i = 0; i < 4 * reach * reach; ++i) {
          const int y = i / (2 * reach) - reach, x = i % (2 * reach) - reach;
          const auto at = [&](int place) -> unsigned {
            const auto found = now.find({y + place / 3 - 1, x + place % 3 - 1});
            return found == now.end() ? 0 : found->second;
          };
          unsigned alive = 0, state = 8 * states;
          for (int place = 0; place < 9; ++place) alive = 2 * alive + (at(place) == 1);
          for (const int place : {1, 3, 5, 7, 4}) state = tree[state + at(place)];
          if (!is_tree) state = at(4) < 2 && next[alive] ? 1 : at(4) ? (at(4) + 1) % states : 0;
          if (state) later[{y, x}] = uint8_t(state);
        }
        now = later;
      }
      return blocks_of(now);
    };
    States start;
    for (const Cell& cell : soup(14))
      start[cell] = uint8_t(chance() % 2 ? 1 : 1 + chance() % (states - 1));
    const CellSet expected = stepped(start, 28);
    for (const VectorPath* path : paths_to_test())
      for (const Method method : {Method::kPlain, Method::kTiles}) {
        Store store(256 << 10, 3);
        Leaper leaper(store, *path);
        const Square later = advanced(store, leaper, square_of(store, blocks_of(start)), rule,
                                      Bits::of(4 * 21 - 1), 11, method);
        expect(cells_of(store, later) == expected, "states equal the naive steps");
      }
    Store store(1 << 24, 1);
    const Square bounded =
        stepped_on_grid(store, square_of(store, blocks_of(start)), *usable_paths()[0],
                        {&rule, &rule}, {-8, -8, 8, 8}, {}, {}, 21)
            .square;
    expect(cells_of(store, trimmed(store, bounded)) == stepped(start, 8), "a grid has edges");
  }
}

void test_counting() {
  for (int round = 0; round < 8; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet start = soup(20);
    const int step_log2 = round % 4 == 0 ? 6 : 4;
    CellSet cells = start;
    std::vector<uint64_t> expected;
    for (; expected.size() < 2u << step_log2; cells = naive(cells, next, 1))
      expected.push_back(cells.size());
    for (const VectorPath* path : paths_to_test()) {
      Store store{256 << 10, 1};
      Counter counter(rule, *path);
      std::vector<uint64_t> counted(expected.size());
      Square square = square_of(store, start);
      for (const size_t age : {size_t{0}, counted.size() / 2}) {
        const Pin pin = store.roots.pin(square.id);
        if (round % 2) store.collect();
        square = store.with_room([&] {
          return counter.leap(store, {*pin, square.level}, {&counted[age], counted.size() / 2});
        });
      }
      expect(counted == expected, "a counting leap gives the naive populations");
      expect(cells_of(store, square) == cells, "a counting leap lands on the naive cells");
    }
  }
}

void test_threads_and_collections() {
  const CellSet cells = soup(480);
  const Rule life(kLife);
  std::set<CellSet> outcomes;
  for (const auto& [threads, memory] :
       {std::pair{1, 1 << 28}, {2, 1 << 28}, {24, 2 << 20}, {3, 1 << 19}}) {
    Store store(static_cast<size_t>(memory), threads);
    Leaper leaper(store, *usable_paths()[0]);
    const Square later =
        advanced(store, leaper, square_of(store, cells), life, Bits::of(1500), 14, Method::kPlain);
    outcomes.insert(cells_of(store, later));
    expect((store.collections() > 0) == (memory < 1 << 28), "a small store collects");
  }
  expect(outcomes.size() == 1, "threads and memory do not change the result");
}

// Runs of equal leaps hand the short results from one stride and rule to another. A leap that was
// left in the middle of one run is finished in the next, when they are no longer its own.
void test_short_results() {
  constexpr int kLevel = 14;  // No cell can leave its centre in all the runs together.
  const Rule rules[2] = {Rule(kLife), Rule(counting_table(0b1001000, 0b1100))};
  const CellSet probe = soup(64);  // Every run ends by asking for it, so a stale result shows.
  for (const auto& [threads, memory] : {std::pair{1, 1 << 26}, {24, 2 << 20}, {3, 1 << 18}}) {
    Store store(static_cast<size_t>(memory), threads), flat(1 << 26, 1);
    Leaper leaper(store, *usable_paths()[0]), tiler(flat, *usable_paths()[0]);
    const auto on_tiles = [&](const CellSet& cells, const Rule& rule, uint64_t generations) {
      return cells_of(flat, advanced(flat, tiler, square_of(flat, cells), rule,
                                     Bits::of(generations - 1), kLevel, Method::kTiles));
    };
    CellSet cells = soup(320), expected_of_left;
    std::optional<Leap> left;
    int runs_with_them = 0;
    for (const auto& [which, stride] :
         {std::pair{0, 2u}, {1, 2u}, {1, 3u}, {0, 3u}, {0, 1u}, {0, 32u}, {0, 6u}}) {
      const Rule& rule = rules[which];
      const Bits less_one = Bits::of(stride - 1);
      cells.merge(soup(240));  // New chaos is the work that earns a run the short results.
      Square square = square_of(store, cells);
      bool has_had_them = false;
      for (int step = 0; step < 40; ++step) {
        square = advanced(store, leaper, square, rule, less_one, kLevel, Method::kPlain);
        has_had_them |= store.short_results.count > 0;
      }
      runs_with_them += has_had_them;
      cells = on_tiles(cells, rule, 40 * stride);
      expect(cells_of(store, square) == cells, "short results do not change the cells");
      square =
          advanced(store, leaper, square_of(store, probe), rule, less_one, kLevel, Method::kPlain);
      expect(cells_of(store, square) == on_tiles(probe, rule, stride), "nor do another run's");

      std::optional<Landing> landing;
      while (left && !(landing = leaper.resume(*left, 20000))) continue;
      if (left)
        expect(cells_of(store, landing->square) == expected_of_left, "nor does losing them");
      left.emplace(store, square_of(store, cells), kLevel, rule, less_one, Method::kPlain);
      expected_of_left = on_tiles(cells, rule, stride);
      leaper.resume(*left, 0);
    }
    // A store that only grows asks ever more work of a stride, so its last runs may go without.
    expect(runs_with_them > 3, "a repeated stride takes the short results");
    expect((store.collections() > 0) == (memory < 1 << 26), "and they are collected");
  }
}

// The soups are large enough for `auto` to change to tiles and back, and for threads to share them.
void test_tiles() {
  for (int round = 0; round < 6; ++round) {
    const Rule rule(round < 4    ? some_table(round)
                    : round == 4 ? kLife
                                 : counting_table(0b101000, 0b1001100));
    const CellSet cells = soup(200 + static_cast<int>(chance() % 200));
    const uint64_t less_one = round < 4 ? 100 + chance() % 40 : round == 4 ? 9000 : 700;
    std::set<CellSet> outcomes;
    for (const auto& [method, threads] :
         {std::pair{Method::kPlain, 1}, {Method::kAuto, 2}, {Method::kTiles, 5}}) {
      Store store(4 << 20, threads);
      Leaper leaper(store, *usable_paths()[0]);
      const Square start = square_of(store, cells);
      outcomes.insert(
          cells_of(store, advanced(store, leaper, start, rule, Bits::of(less_one), 17, method)));
      if (method == Method::kTiles) expect(leaper.solved() == 0, "tiles need no recursion");
    }
    expect(outcomes.size() == 1, "tiles do not change the result");
  }
}

}  // namespace hashlife
