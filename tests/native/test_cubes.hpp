// Leaps on cubes, and the memo that forgets.
#pragma once

#include "test_leaps.hpp"

namespace hashlife {

// A leap of 2^length_log2 generations, which must really be made on cubes.
Square on_cubes(Store& store, Leaper& leaper, Square square, const Rule& rule, int length_log2) {
  const uint64_t squares_before = leaper.by_squares().squares;
  const Bits less_one = Bits::of((uint64_t{1} << length_log2) - 1);
  const int level = std::max(square.level + 2, length_log2 + 3);
  const Square later = advanced(store, leaper, square, rule, less_one, level, Method::kCubes);
  expect(leaper.by_squares().squares == squares_before, "cubes make the whole leap");
  return later;
}

void test_cubes_against_naive() {
  for (int round = 0; round < 12; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet cells = soup(round < 4 ? 70 : 20);
    const int length_log2 = kLeafLevel + round % 3 / 2;
    const CellSet expected = naive(cells, next, 1 << length_log2);
    for (const VectorPath* path : paths_to_test()) {
      Store store(128 * kKiB, 1);
      Leaper leaper(store, *path);
      const Square later = on_cubes(store, leaper, square_of(store, cells), rule, length_log2);
      expect(cells_of(store, later) == expected, "cubes equal the naive steps");
    }
  }
}

void test_cubes_of_states() {
  constexpr int kLengthLog2 = 4;
  constexpr int kSoupSide = 14;
  for (const int states : {3, 17, kMostStates}) {
    const std::vector<uint32_t> tree = random_tree(states);
    const std::string identity(sizeof(RuleTable), char(states));
    const Rule rule(identity, std::make_shared<DecisionTree>(states, 4, tree));
    States start;
    for (const Cell& cell : soup(kSoupSide)) start[cell] = uint8_t(1 + chance() % (states - 1));
    const int generations = 1 << kLengthLog2;
    const CellSet expected =
        blocks_after(naive_tree(states, tree), start, generations, kSoupSide / 2 + generations);

    Store store(256 * kKiB, 1);
    Leaper leaper(store, best_path());
    const Square square = square_of(store, blocks_of(start));
    const Square later = on_cubes(store, leaper, square, rule, kLengthLog2 + kBlockLevel);
    expect(cells_of(store, later) == expected, "cubes of many states equal the naive steps");
  }
}

// The smallest memo holds a few thousand cubes, so it is collected many times in each leap.
void test_cubes_in_a_tiny_store() {
  constexpr int kLengthLog2 = 11;
  const CellSet cells = soup(160);
  const Rule life(kLife);
  Store ample(kAmpleBytes, 1);
  Leaper plain(ample, best_path());
  const Square expected = advanced(ample, plain, square_of(ample, cells), life,
                                   Bits::of((2 << kLengthLog2) - 1), 16, Method::kPlain);

  Store tiny(128 * kKiB, 2);
  Leaper leaper(tiny, best_path());
  const Square midway = on_cubes(tiny, leaper, square_of(tiny, cells), life, kLengthLog2);
  const Square later = on_cubes(tiny, leaper, midway, life, kLengthLog2);
  expect(cells_of(tiny, later) == cells_of(ample, expected), "forgetting changes no cell");
  expect(leaper.cubes_solved() * sizeof(CubeEntry) > leaper.cube_bytes(), "the memo forgets");
}

// One leap loses its memo to a leap in another rule, and a second to the store.
void test_cubes_that_lose_their_memo() {
  const CellSet cells = soup(30);
  const Rule life(kLife);
  const Rule other(counting_table(0b1001000, 0b1100));
  const CellSet expected = naive(cells, kLife, 64);
  for (const bool is_to_other_rule : {true, false}) {
    Store store(kMiB, 1);
    Leaper leaper(store, best_path());
    Leap leap(store, square_of(store, cells), 10, life, Bits::of(63), Method::kCubes);
    expect(!leaper.resume(leap, 5), "a short slice does not finish a leap");
    if (is_to_other_rule)
      on_cubes(store, leaper, square_of(store, cells), other, kLeafLevel);
    else
      expect(store.give_up_cache(), "the memo can be given up between slices");
    store.collect();
    std::optional<Landing> landing;
    while (!landing) landing = leaper.resume(leap, 1000);
    expect(cells_of(store, landing->square) == expected, "a leap outlives its memo");
  }
}

}  // namespace hashlife
