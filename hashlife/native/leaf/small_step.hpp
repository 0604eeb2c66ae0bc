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
#include "leaf/planes.hpp"
#include "leaf/small_states.hpp"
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

  static void store(uint32_t* rows, int j, Vector some) {
    std::memcpy(rows + j * kLanes<Vector>, &some, sizeof some);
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

// There are three *ways* to advance an input, which each have a `step`. This one is for a rule of
// two states, whose input is a single ring.
template <class Gates>
struct TwoStates {
  static constexpr bool kHasPlanes = false;

  template <int kVectors, class Vector>
  [[gnu::always_inline]] static void step(const Circuit& rule, Vector (&rows)[kVectors],
                                          int generations) {
    // A constant lets the compiler unroll the usual case.
    if (generations == SmallTile::kMostGenerations)
      Gates::template step<kVectors>(rule, rows, SmallTile::kMostGenerations);
    else
      Gates::template step<kVectors>(rule, rows, generations);
  }
};

// The way for Generations. Its planes are as `step_planes` takes them.
template <class Gates>
struct Ageing {
  static constexpr bool kHasPlanes = true;

  template <int kTopRow, int kVectors, class Vector>
  static void step(const StateRule& rule, Vector (*planes)[kVectors], SmallStep& step) {
    for (int i = 0; i < step.generations; ++i) step_planes<Gates>(rule, planes);
    step.extra_cost += step.planes;
  }
};

// The way for any other rule of many states. Its planes hold the states in binary. kTopRow is the
// row of the ring at which the input begins.
struct CellByCell {
  static constexpr bool kHasPlanes = true;

  template <int kTopRow, int kVectors, class Vector>
  static void step(const StateRule& rule, Vector (*planes)[kVectors], SmallStep& step) {
    if (step.generations == 0) return;
    uint8_t places[SmallTile::kRing];
    for (int y = 0; y < SmallTile::kRing; ++y)
      places[y] = uint8_t(Ring<Vector>::place_of((kTopRow + y) % SmallTile::kRing));
    uint32_t rings[kMostPlanes][SmallTile::kRing];
    const size_t bytes = step.planes * sizeof rings[0];
    std::memcpy(rings, planes, bytes);
    step.extra_cost += step_input(rule, {rings, step.planes, places}, step.generations);
    std::memcpy(planes, rings, bytes);
  }
};

// Steps all the awake tiles from phase kFrom, and lists those that their changes wake. With
// kCounts, it also counts the cells that are born and that die in the phase that it overwrites.
//
//   Phase   The tile's rows   Its bits in a row   The neighbours that a step from it reads
//   0       0 to 27           0 to 27             East, south and south-east
//   1       2 to 29           4 to 31             West, north and north-west
template <class Vector, class Way, int kFrom, bool kCounts>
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
  constexpr int kTopRow = kFrom == 0 ? 0 : kLentRow;  // The northmost row of the input.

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
    SmallTile* const beside = tile.neighbours[kFrom][SmallTile::kBeside];
    SmallTile* const over = tile.neighbours[kFrom][SmallTile::kOver];
    SmallTile* const diagonal = tile.neighbours[kFrom][SmallTile::kDiagonal];

    // Gathers an input from the rings that `rings_of` picks out of each tile.
    const auto gather = [&](auto rings_of, Vector* input) __attribute__((always_inline)) {
      const auto ring_of = [&](const SmallTile* any) { return rings_of(*any)[kFrom]; };
#pragma GCC unroll 8
      for (int j = 0; j < kVectors; ++j)
        input[j] = joined(Rows::load(ring_of(&tile), j), Rows::load(ring_of(beside), j));
#pragma GCC unroll 4
      for (int i = 0; i < kRim; ++i) {
        const int row = (kLentRow + i) % kRing;
        const int place = Rows::place_of(kLenderRow + i);
        // Adding a row to an empty vector copies it to every lane.
        const Vector lent =
            joined(Vector{} + ring_of(over)[place], Vector{} + ring_of(diagonal)[place]);
        const int j = row % kVectors;
        input[j] = Rows::mask(j, row, 1) ? lent : input[j];  // This chooses lane by lane.
      }
    };

    // These are the cells that are not empty after the step, and those whose states it changes.
    Vector later[kVectors]{};
    Vector differing[kVectors]{};
    const auto note_middle = [&](const Vector* input, const uint32_t* ring,
                                 int j) __attribute__((always_inline)) {
      const Vector shifted = kFrom == 0 ? input[j] << kShift : input[j] >> kShift;
      const Vector middle = shifted & Rows::mask(j, kFirstRow, kSide, kColumns);
      later[j] |= middle;
      differing[j] |= middle ^ Rows::load(ring, j);
      return middle;
    };

    if constexpr (Way::kHasPlanes) {
      Vector planes[kMostPlanes][kVectors];
      for (int i = 0; i < step.planes; ++i)
        gather([i](const SmallTile& any) { return any.planes[i]; }, planes[i]);
      Way::template step<kTopRow>(static_cast<const StateRule&>(rule), planes, step);
      for (int i = 0; i < step.planes; ++i) {
        uint32_t* const ring = tile.planes[i][kTo];
#pragma GCC unroll 8
        for (int j = 0; j < kVectors; ++j) Rows::store(ring, j, note_middle(planes[i], ring, j));
      }
    } else {
      Vector rows[kVectors];
      gather([](const SmallTile& any) { return any.rows; }, rows);
      Way::step(rule, rows, generations);
#pragma GCC unroll 8
      for (int j = 0; j < kVectors; ++j) note_middle(rows, tile.rows[kTo], j);
    }

    // Write the other phase, and note where it changes.
    Vector anywhere{}, in_rim_rows{};
    Vector births{}, deaths{};
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j) {
      if constexpr (kCounts) {
        births += counts_by_byte(differing[j] & later[j]);
        deaths += counts_by_byte(differing[j] & Rows::load(tile.rows[kTo], j));
      }
      Rows::store(tile.rows[kTo], j, later[j]);
      anywhere |= differing[j];
      in_rim_rows |= differing[j] & Rows::mask(j, kFirstRimRow, kRim);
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

template <class Vector, class Way>
constexpr SmallSteps kSmallSteps = {
    .from_phase = {step_small_tiles<Vector, Way, 0, false>,
                   step_small_tiles<Vector, Way, 1, false>},
    .counted = step_small_tiles<Vector, Way, 1, true>,
};

}  // namespace
}  // namespace hashlife
