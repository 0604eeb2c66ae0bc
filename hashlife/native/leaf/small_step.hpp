// A vector path's step of small tiles. It has no branch that depends on the cells, as a soup is so
// small that wrong guesses of the processor would cost more than the gates.
#pragma once

#include "leaf/gates.hpp"
#include "leaf/small_tile.hpp"

namespace hashlife {
namespace {

template <class Vector>
struct Ring {
  static constexpr int kVectors = SmallTile::kRing / kLanes<Vector>;

  static constexpr int place_of(int row) {
    return row % kVectors * kLanes<Vector> + row / kVectors;
  }

  // `bits` in those lanes of vector j that hold one of `count` rows from `first` on.
  [[gnu::always_inline]] static Vector mask(int j, int first, int count, uint32_t bits = ~0u) {
    Vector lanes{};
#pragma GCC unroll 8
    for (int lane = 0; lane < int{kLanes<Vector>}; ++lane)
      lanes[lane] =
          unsigned(kVectors * lane + j - first) % SmallTile::kRing < unsigned(count) ? bits : 0;
    return lanes;
  }

  static Vector load(const uint32_t* rows, int j) {
    Vector some;
    std::memcpy(&some, rows + j * kLanes<Vector>, sizeof some);
    return some;
  }
};

template <unsigned kCount, unsigned kSecond>
struct Interleaving {
  constexpr unsigned operator()(unsigned lane) const {
    return lane % 2 * kCount + lane / 4 * 4 + lane % 4 / 2 + 2 * kSecond;
  }
};

template <unsigned kDistance>
struct Exchange {
  constexpr unsigned operator()(unsigned lane) const { return lane ^ kDistance; }
};

// Folds the lanes of `a` into the low half of a word, and those of `b` into the high half.
template <class Vector, class Fold>
[[gnu::always_inline]] inline uint64_t folded(Vector a, Vector b, Fold fold) {
  constexpr unsigned kCount = kLanes<Vector>;
  Vector both =
      fold(shuffled<Interleaving<kCount, 0>>(a, b), shuffled<Interleaving<kCount, 1>>(a, b));
  if constexpr (kCount == 8) both = fold(both, shuffled<Exchange<4>>(both, both));
  both = fold(both, shuffled<Exchange<2>>(both, both));
  uint64_t word;
  std::memcpy(&word, &both, sizeof word);
  return word;
}

// The live cells in each byte.
template <class Vector>
Vector counts_by_byte(Vector bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return (bits + (bits >> 4)) & 0x0F0F0F0F;
}

template <class Vector>
Vector sums_of_bytes(Vector bytes) {
  bytes = (bytes & 0x00FF00FF) + (bytes >> 8 & 0x00FF00FF);
  return (bytes & 0xFFFF) + (bytes >> 16);
}

template <class Vector, class Gates, int kFrom, bool kCounts>
void step_small_tiles(const Circuit& rule, SmallStep& step) {
  using R = Ring<Vector>;
  constexpr int kVectors = R::kVectors, kRing = SmallTile::kRing, kSide = SmallTile::kSide;
  constexpr int kRim = SmallTile::kRim, kTo = 1 - kFrom, kHalf = kRim / 2;
  // The rows of the ring that a neighbour lends, and where it holds them. Then, in the result, the
  // first row, and the rows and columns that the neighbours will read.
  constexpr int kLent = kFrom ? kRing - kHalf : kSide, kLentFrom = kFrom ? kSide - kHalf : 0;
  constexpr int kFirst = kFrom ? 0 : kHalf, kRimRows = kFrom ? 0 : kSide - kHalf;
  constexpr uint32_t kColumns = kFrom ? ~0u >> kRim : ~0u << kRim;
  constexpr uint32_t kRimColumns = kFrom ? ~0u >> kSide : ~0u << kSide;
  const auto joined = [](auto own, auto beside) {
    return own | (kFrom ? beside >> kSide : beside << kSide);
  };

  SmallTile** woken = step.woken + step.woken_count;
  const int generations = step.generations;
  unsigned absent = 0;
  Vector born{}, died{};
  for (SmallTile *const *next = step.awake, *const *end = next + step.awake_count; next != end;) {
    SmallTile& tile = **next++;
    const auto [beside, over, diagonal] = tile.neighbours[kFrom];
    Vector rows[kVectors];
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j)
      rows[j] = joined(R::load(tile.rows[kFrom], j), R::load(beside->rows[kFrom], j));
#pragma GCC unroll 4
    for (int i = 0; i < kRim; ++i) {
      const int row = (kLent + i) % kRing, place = R::place_of(kLentFrom + i);
      const Vector lent =
          joined(Vector{} + over->rows[kFrom][place], Vector{} + diagonal->rows[kFrom][place]);
      rows[row % kVectors] = R::mask(row % kVectors, row, 1) ? lent : rows[row % kVectors];
    }

    // A constant lets the compiler unroll the usual case.
    if (generations == SmallTile::kMostGenerations)
      Gates::template step<kVectors>(rule, rows, SmallTile::kMostGenerations);
    else
      Gates::template step<kVectors>(rule, rows, generations);

    Vector anywhere{}, in_rim{}, births{}, deaths{};
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j) {
      const Vector before = R::load(tile.rows[kTo], j);
      const Vector later =
          (kFrom ? rows[j] >> kHalf : rows[j] << kHalf) & R::mask(j, kFirst, kSide, kColumns);
      std::memcpy(tile.rows[kTo] + j * kLanes<Vector>, &later, sizeof later);
      anywhere |= later ^ before;
      in_rim |= (later ^ before) & R::mask(j, kRimRows, kRim);
      if constexpr (kCounts)
        births += counts_by_byte(later & ~before), deaths += counts_by_byte(before & ~later);
    }
    if constexpr (kCounts) born += sums_of_bytes(births), died += sums_of_bytes(deaths);

    const uint64_t changed = folded(anywhere, in_rim, [](Vector a, Vector b) { return a | b; });
    const auto wake = [&](SmallTile* other, bool is_due) {
      *woken = other;
      woken += is_due > other->is_awake[kTo];
      other->is_awake[kTo] |= is_due;
      return unsigned{is_due};
    };
    tile.is_awake[kFrom] = false;
    wake(&tile, changed != 0);
    unsigned woke = wake(beside, changed & kRimColumns) << SmallTile::kBeside;
    woke |= wake(over, changed >> 32) << SmallTile::kOver;
    woke |= wake(diagonal, changed >> 32 & kRimColumns) << SmallTile::kDiagonal;
    tile.woke = static_cast<uint8_t>(woke);
    absent |= woke & tile.absent[kFrom];
  }
  step.woken_count = static_cast<size_t>(woken - step.woken), step.wakes_absent = absent;
  if constexpr (kCounts) {
    const uint64_t both = folded(born, died, [](Vector a, Vector b) { return a + b; });
    step.born = static_cast<uint32_t>(both), step.died = both >> 32;
  }
}

}  // namespace
}  // namespace hashlife
