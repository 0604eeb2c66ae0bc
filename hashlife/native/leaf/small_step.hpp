// The step of small tiles, which is compiled once for each width of vector.
//
// A *small tile* is 28x28 cells of a small pattern, such as a soup. It has two *phases*, which are
// copies of its cells at different times, on grids that lie two cells apart along the diagonal. A
// step reads one phase and overwrites the other. Its *input* is 32x32 cells: the tile, and the
// nearest four rows and columns of three neighbours. A tile's *rim* is the rows and columns that
// its neighbours read in this way. A tile is *awake*, and so is stepped, when its input has
// changed. small_tile.hpp has a picture.
//
// The step has no branch that depends on the cells, as a soup is so small that mispredicted
// branches would cost more than the gates. That is why it does arithmetic on truth values.
#pragma once

#include "leaf/gates.hpp"
#include "leaf/small_tile.hpp"

namespace hashlife {
namespace {

// The 32 rows of an input, taken as a ring in which the first row follows the last. They are held
// in kVectors vectors of four or eight *lanes*, where a lane is one row of 32 bits. Lane i of
// vector j is row kVectors * i + j. SmallTile::rows keeps those vectors one after another.
template <class Vector>
struct Ring {
  static constexpr int kVectors = SmallTile::kRing / kLanes<Vector>;

  // Where a row of the ring is kept in SmallTile::rows.
  static constexpr int place_of(int row) {
    const int j = row % kVectors;
    const int lane = row / kVectors;
    return j * kLanes<Vector> + lane;
  }

  // A mask for vector j. It has `bits` in each lane that holds one of the `count` rows from `first`
  // on, and zero in the other lanes.
  [[gnu::always_inline]] static Vector mask(int j, int first, int count, uint32_t bits = ~0u) {
    Vector lanes{};
#pragma GCC unroll 8
    for (int lane = 0; lane < int{kLanes<Vector>}; ++lane) {
      const int row = kVectors * lane + j;
      // This counts round the ring. A negative difference wraps by 2^32, a multiple of kRing.
      const unsigned past_first = unsigned(row - first) % SmallTile::kRing;
      lanes[lane] = past_first < unsigned(count) ? bits : 0;
    }
    return lanes;
  }

  static Vector load(const uint32_t* rows, int j) {
    Vector some;
    std::memcpy(&some, rows + j * kLanes<Vector>, sizeof some);
    return some;
  }
};

// A *shuffle* says which lane each lane of a new vector is copied from. It counts through the lanes
// of one vector, a, and then on through those of another, b.
//
// This one takes from a and b in turn, where each has kCount lanes. It gives a0 b0 a1 b1, or with
// kSecond set to 1 it gives a2 b2 a3 b3. It does the same within any further group of four lanes.
template <unsigned kCount, unsigned kSecond>
struct Interleaving {
  constexpr unsigned operator()(unsigned lane) const {
    const unsigned start_of_vector = (lane % 2) * kCount;
    const unsigned start_of_group = (lane / 4) * 4;
    const unsigned within_group = (lane % 4) / 2 + 2 * kSecond;
    return start_of_vector + start_of_group + within_group;
  }
};

// The shuffle that exchanges lanes which are kDistance apart.
template <unsigned kDistance>
struct Exchange {
  constexpr unsigned operator()(unsigned lane) const { return lane ^ kDistance; }
};

// Combines all the lanes of `a` into the low half of a word, and those of `b` into the high half.
template <class Vector, class Fold>
[[gnu::always_inline]] inline uint64_t folded(Vector a, Vector b, Fold fold) {
  constexpr unsigned kCount = kLanes<Vector>;
  // From here on the even lanes come from `a`, and the odd ones from `b`. Each fold halves the
  // lanes that are left to combine, until the first two hold the answers.
  Vector both =
      fold(shuffled<Interleaving<kCount, 0>>(a, b), shuffled<Interleaving<kCount, 1>>(a, b));
  if constexpr (kCount == 8) both = fold(both, shuffled<Exchange<4>>(both, both));
  both = fold(both, shuffled<Exchange<2>>(both, both));
  uint64_t word;
  std::memcpy(&word, &both, sizeof word);
  return word;
}

// Counts the set bits in each byte, by summing them in pairs, then fours, and then eights.
template <class Vector>
Vector counts_by_byte(Vector bits) {
  bits -= (bits >> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
  return (bits + (bits >> 4)) & 0x0F0F0F0F;
}

// Adds up the four bytes of each lane.
template <class Vector>
Vector sums_of_bytes(Vector bytes) {
  bytes = (bytes & 0x00FF00FF) + ((bytes >> 8) & 0x00FF00FF);
  return (bytes & 0xFFFF) + (bytes >> 16);
}

// Steps all the awake tiles from phase kFrom, and lists those that their changes wake. With
// kCounts, it also counts the cells that are born and that die in the phase that it overwrites.
//
//   Phase   The tile's rows   Its bits in a row   The neighbours that a step from it reads
//   0       0 to 27           0 to 27             East, south and south-east
//   1       2 to 29           4 to 31             West, north and north-west
template <class Vector, class Gates, int kFrom, bool kCounts>
void step_small_tiles(const Circuit& rule, SmallStep& step) {
  using Rows = Ring<Vector>;
  constexpr int kVectors = Rows::kVectors;
  constexpr int kRing = SmallTile::kRing;
  constexpr int kSide = SmallTile::kSide;
  constexpr int kRim = SmallTile::kRim;
  constexpr int kShift = kRim / 2;  // How far apart the two phases lie.
  constexpr int kTo = 1 - kFrom;

  // The tile above or below lends some rows to the input. The first of them is row kLentRow of the
  // input, and row kLenderRow of that tile.
  constexpr int kLentRow = kFrom == 0 ? kSide : kRing - kShift;
  constexpr int kLenderRow = kFrom == 0 ? 0 : kSide - kShift;

  // Where the tile lies in the phase that is written, and where its rim lies.
  constexpr int kFirstRow = kFrom == 0 ? kShift : 0;
  constexpr uint32_t kColumns = kFrom == 0 ? ~0u << kRim : ~0u >> kRim;
  constexpr int kFirstRimRow = kFrom == 0 ? kSide - kShift : 0;
  constexpr uint32_t kRimColumns = kFrom == 0 ? ~0u << kSide : ~0u >> kSide;

  // Fills the spare bits of a tile's rows with the nearest columns of the tile beside it.
  const auto joined = [](auto own, auto beside) {
    return own | (kFrom == 0 ? beside << kSide : beside >> kSide);
  };

  SmallTile** woken = step.woken + step.woken_count;
  const int generations = step.generations;
  unsigned absent = 0;  // Not zero once a change has reached a neighbour that does not exist yet.
  Vector born{}, died{};
  SmallTile* const* const end = step.awake + step.awake_count;
  for (SmallTile* const* next = step.awake; next != end;) {
    SmallTile& tile = **next++;
    // The neighbour `over` is the one above or below.
    const auto [beside, over, diagonal] = tile.neighbours[kFrom];

    // Gather the input. Adding a row to an empty vector copies it to every lane.
    Vector rows[kVectors];
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j)
      rows[j] = joined(Rows::load(tile.rows[kFrom], j), Rows::load(beside->rows[kFrom], j));
#pragma GCC unroll 4
    for (int i = 0; i < kRim; ++i) {
      const int row = (kLentRow + i) % kRing;
      const int place = Rows::place_of(kLenderRow + i);
      const Vector lent =
          joined(Vector{} + over->rows[kFrom][place], Vector{} + diagonal->rows[kFrom][place]);
      const int j = row % kVectors;
      rows[j] = Rows::mask(j, row, 1) ? lent : rows[j];  // This chooses lane by lane.
    }

    // A constant lets the compiler unroll the usual case.
    if (generations == SmallTile::kMostGenerations)
      Gates::template step<kVectors>(rule, rows, SmallTile::kMostGenerations);
    else
      Gates::template step<kVectors>(rule, rows, generations);

    // Write the middle of the stepped input as the other phase, and note what changes in that.
    Vector anywhere{}, in_rim_rows{};
    Vector births{}, deaths{};
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j) {
      const Vector before = Rows::load(tile.rows[kTo], j);
      const Vector shifted = kFrom == 0 ? rows[j] << kShift : rows[j] >> kShift;
      const Vector later = shifted & Rows::mask(j, kFirstRow, kSide, kColumns);
      std::memcpy(tile.rows[kTo] + j * kLanes<Vector>, &later, sizeof later);
      anywhere |= later ^ before;
      in_rim_rows |= (later ^ before) & Rows::mask(j, kFirstRimRow, kRim);
      if constexpr (kCounts) {
        births += counts_by_byte(later & ~before);
        deaths += counts_by_byte(before & ~later);
      }
    }
    if constexpr (kCounts) {
      born += sums_of_bytes(births);
      died += sums_of_bytes(deaths);
    }

    // Wake the tiles whose inputs have changed. A tile is always stored at the end of the list, but
    // the list grows only if that tile is due and was asleep.
    const auto wake = [&](SmallTile* other, bool is_due) {
      *woken = other;
      woken += is_due > other->is_awake[kTo];
      other->is_awake[kTo] |= is_due;
      return unsigned{is_due};
    };
    // Each half of this has a bit for each column that changed. The low half covers all the rows,
    // and the high half only those of the rim.
    const uint64_t changed =
        folded(anywhere, in_rim_rows, [](Vector a, Vector b) { return a | b; });
    const uint64_t changed_in_rim_rows = changed >> 32;
    tile.is_awake[kFrom] = false;
    wake(&tile, changed != 0);
    unsigned woke = wake(beside, changed & kRimColumns) << SmallTile::kBeside;
    woke |= wake(over, changed_in_rim_rows) << SmallTile::kOver;
    woke |= wake(diagonal, changed_in_rim_rows & kRimColumns) << SmallTile::kDiagonal;
    tile.woke = static_cast<uint8_t>(woke);
    absent |= woke & tile.absent[kFrom];
  }

  step.woken_count = static_cast<size_t>(woken - step.woken);
  step.wakes_absent = absent != 0;
  if constexpr (kCounts) {
    const uint64_t both = folded(born, died, [](Vector a, Vector b) { return a + b; });
    step.born = static_cast<uint32_t>(both);
    step.died = both >> 32;
  }
}

}  // namespace
}  // namespace hashlife
