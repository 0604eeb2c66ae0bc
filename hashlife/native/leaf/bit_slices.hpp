// The steps of a vector path, which apply its gates to base squares, wide squares and tiles.
//
// The parameter `Base` is a type that holds a base square in 32-bit lanes. It has the members
// `Vector`, `kVectors`, `load` and `store`.
//
// A *wide square* is 64x64 cells, held in kVectors vectors of type `Wide`, with one row in each
// 64-bit lane. The gates need its rows to be *dealt*, as cards are: row y is in lane y / kVectors
// of vector y % kVectors. The rows above and below a vector's are then simply the vectors beside
// it.
#pragma once

#include "leaf/cube_step.hpp"
#include "leaf/gates.hpp"
#include "leaf/leaf_step.hpp"
#include "leaf/planes.hpp"
#include "leaf/small_step.hpp"

namespace hashlife {
namespace {

const Cells& cells_of(const Leaf* leaves, Id leaf) { return leaves[leaf & ~kLeafBit].key; }

template <class Base, class Gates>
void step_squares(const Circuit& rule, const Leaf* leaves, const Quad* squares, size_t count,
                  int generations, Cells* centres) {
  for (size_t i = 0; i < count; ++i) {
    const auto [nw, ne, sw, se] = squares[i];
    typename Base::Vector rows[Base::kVectors];
    Base::load(cells_of(leaves, nw), cells_of(leaves, ne), cells_of(leaves, sw),
               cells_of(leaves, se), rows);
    Gates::template step<Base::kVectors>(rule, rows, generations);
    Base::store(rows, centres[i]);
  }
}

// The two shuffles that exchange the odd blocks of kSize lanes in one vector with the even blocks
// in another. Each gives the source of a lane, where the lanes of the second input are numbered
// from kCount up. kOffset = 0 makes the first output, and kOffset = kSize makes the second.
template <unsigned kSize, unsigned kCount, unsigned kOffset>
struct BlockSwap {
  constexpr unsigned operator()(unsigned lane) const {
    const bool is_in_odd_block = lane & kSize;
    return kOffset + (is_in_odd_block ? kCount + lane - kSize : lane);
  }
};

// Transposes as many vectors as they have lanes, by swapping ever larger blocks.
template <unsigned kSize = 1, class Vector>
[[gnu::always_inline]] inline void transpose(Vector* square) {
  constexpr unsigned kCount = kLanes<Vector>;
  if constexpr (kSize < kCount) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < kCount; ++i) {
      if (i & kSize) continue;
      const Vector a = square[i], b = square[i + kSize];
      square[i] = shuffled<BlockSwap<kSize, kCount, 0>>(a, b);
      square[i + kSize] = shuffled<BlockSwap<kSize, kCount, kSize>>(a, b);
    }
    transpose<2 * kSize>(square);
  }
}

// The population of the central 32x32 cells of a wide square. The bits are summed within each byte,
// and the bytes are added up only at the end.
template <int kVectors, class Wide>
[[gnu::always_inline]] inline uint32_t central_population(const Wide (&dealt)[kVectors]) {
  constexpr uint64_t kEach = 0x0101010101010101;  // Multiplying a byte by this repeats it.
  uint64_t bytes = 0;
  // A lane holds kVectors consecutive rows. With only two lanes that is 32 rows, of which just 16
  // are central. So no more than 16 are summed at a time.
  constexpr int kAtOnce = kVectors < kLeafSide ? kVectors : kLeafSide;
  for (int first = 0; first < kVectors; first += kAtOnce) {
    Wide sums{};
    for (int j = first; j < first + kAtOnce; j += 2) {
      // The central halves of two rows make one word.
      Wide bits = ((dealt[j] << 16) >> 32) | ((dealt[j + 1] >> 16) << 32);
      // The bits are summed in pairs, then in fours, and then in bytes.
      bits -= (bits >> 1) & (kEach * 0x55);
      bits = (bits & (kEach * 0x33)) + ((bits >> 2) & (kEach * 0x33));
      sums += (bits + (bits >> 4)) & (kEach * 0x0F);
    }
    for (int lane = 0; lane < int{kLanes<Wide>}; ++lane) {
      const int y = lane * kVectors + first;
      if (y >= kLeafSide && y < 3 * kLeafSide) bytes += sums[lane];
    }
  }
  constexpr uint64_t kEachPair = 0x0001000100010001;
  const uint64_t pairs = (bytes & (kEachPair * 255)) + ((bytes >> 8) & (kEachPair * 255));
  // The product has the sum of the four pairs of bytes in its top 16 bits.
  return static_cast<uint32_t>((pairs * kEachPair) >> 48);
}

// Deals the rows of a wide square. `read(y)` gives a vector of its rows from y on.
template <class Wide, class Read>
[[gnu::always_inline]] inline void deal(Wide* dealt, Read read) {
  constexpr int kRows = kLanes<Wide>;
  constexpr int kVectors = kWideSide / kRows;
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; j += kRows) {
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) dealt[j + i] = read(kVectors * i + j);
    transpose(dealt + j);
  }
}

// Undoes `deal`, and drops a margin all round. `write(y, rows)` is given a vector of the rows from
// y on, where rows and columns are renumbered so that the cell (kMargin, kMargin) is (0, 0).
template <int kMargin, class Wide, class Write>
[[gnu::always_inline]] inline void gather(const Wide* dealt, Write write) {
  constexpr int kRows = kLanes<Wide>;
  constexpr int kVectors = kWideSide / kRows;
  constexpr int kInner = kWideSide - 2 * kMargin;
  // The top margin is dropped in two parts. kSkipped rows go by starting at a later vector, and
  // wrapping round into the next lane. The rest of it is whole lanes, which go by lowering y.
  constexpr int kSkipped = kMargin % kVectors;
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; j += kRows) {
    Wide square[kRows];
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
      const int from = j + i + kSkipped;
      square[i] = from < kVectors ? dealt[from] : lanes_up(dealt[from - kVectors]);
    }
    transpose(square);
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
      const int y = kVectors * i + j - (kMargin - kSkipped);
      if (y >= 0 && y < kInner) write(y, (square[i] >> kMargin) & ((uint64_t{1} << kInner) - 1));
    }
  }
}

template <class Wide>
Wide rows_at(const uint64_t* first) {
  Wide rows;
  std::memcpy(&rows, first, sizeof rows);
  return rows;
}

// Advances a wide square by 2 * kBaseGenerations. It writes the population of the centre before
// each generation, and at the end the centre itself, as four leaves.
template <class Wide, class Gates>
void count_wide_square(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre,
                       uint32_t* populations) {
  alignas(Wide) uint64_t rows[kWideSide];
  for (int band = 0; band < 4; ++band) {  // A band is a row of four leaves.
    const Quad& west = quarters[band / 2 * 2];
    const Quad& east = quarters[band / 2 * 2 + 1];
    const bool is_south = band % 2;
    const Cells* const across[4] = {&cells_of(leaves, is_south ? west.sw : west.nw),
                                    &cells_of(leaves, is_south ? west.se : west.ne),
                                    &cells_of(leaves, is_south ? east.sw : east.nw),
                                    &cells_of(leaves, is_south ? east.se : east.ne)};
    for (int y = 0; y < kLeafSide; ++y) {
      const uint32_t west_half = across[0]->rows[y] | (uint32_t{across[1]->rows[y]} << 16);
      const uint32_t east_half = across[2]->rows[y] | (uint32_t{across[3]->rows[y]} << 16);
      rows[band * kLeafSide + y] = west_half | (uint64_t{east_half} << 32);
    }
  }
  constexpr int kVectors = kWideSide / kLanes<Wide>;
  Wide dealt[kVectors];
  deal(dealt, [&](int y) { return rows_at<Wide>(rows + y); });
  for (int generation = 0; generation < 2 * kBaseGenerations; ++generation) {
    populations[generation] = central_population(dealt);
    Gates::template step<kVectors>(rule, dealt, 1);
  }
  gather<kLeafSide>(dealt, [&](int y, Wide later) { std::memcpy(rows + y, &later, sizeof later); });
  for (int i = 0; i < 4; ++i) {
    const int left = i % 2 * kLeafSide;
    const int top = i / 2 * kLeafSide;
    for (int y = 0; y < kLeafSide; ++y)
      centre[i].rows[y] = static_cast<uint16_t>(rows[top + y] >> left);
  }
}

template <class Wide>
uint64_t union_of_lanes(Wide v) {
  uint64_t bits = 0;
  for (unsigned lane = 0; lane < kLanes<Wide>; ++lane) bits |= v[lane];
  return bits;
}

// A TileStep from one phase. With kPlanes above 1, the rule must be a StateRule, which says how
// many of the planes are in use.
template <class Wide, class Gates, int kPhase, int kPlanes = 1>
TileChange step_tile(const Circuit& rule, const Tile* const* four, int generations, Tile& tile,
                     ChangedBlocks&) {
  using Input = TileInput<kPhase>;
  constexpr int kVectors = kWideSide / kLanes<Wide>;
  const Tile* const nw = four[0];
  const Tile* const ne = four[1];
  const Tile* const sw = four[2];
  const Tile* const se = four[3];
  const int planes = kPlanes > 1 ? static_cast<const StateRule&>(rule).planes : 1;
  // The planes of a tile are Tiles that lie kPlaneStride apart in memory. `at` steps through them.
  const int end = kPlaneStride * planes;

  Wide dealt[kPlanes][kVectors];
  for (int at = 0; at < end; at += kPlaneStride)
    deal(dealt[at / kPlaneStride], [&](int y) {
      const bool is_north = y < Input::kInFirstTile;
      const int row = is_north ? y + Input::kCorner : y - Input::kInFirstTile;
      return (rows_at<Wide>((is_north ? nw : sw)[at].rows + row) >> Input::kCorner) |
             (rows_at<Wide>((is_north ? ne : se)[at].rows + row) << Input::kInFirstTile);
    });

  if constexpr (kPlanes > 1) {
    while (generations-- > 0) step_planes<Gates>(static_cast<const StateRule&>(rule), dealt);
  } else {
    Gates::template step<kVectors>(rule, dealt[0], generations);
  }

  Wide changed_anywhere{};
  Wide changed_in_rim{};
  for (int at = 0; at < end; at += kPlaneStride)
    gather<kTileGenerations>(dealt[at / kPlaneStride], [&](int y, Wide later) {
      uint64_t* const rows = (&tile)[at].rows + y;
      const Wide changed = later ^ rows_at<Wide>(rows);
      std::memcpy(rows, &later, sizeof later);
      changed_anywhere |= changed;
      if (y >= Input::kRimBegin && y < Input::kRimBegin + kTileRim) changed_in_rim |= changed;
    });
  return {union_of_lanes(changed_anywhere), union_of_lanes(changed_in_rim)};
}

template <class Base, class Wide, class Gates, class Vector = typename Base::Vector>
constexpr VectorSteps kSteps = {
    .base = step_squares<Base, Gates>,
    .counted = count_wide_square<Wide, Gates>,
    .cube = step_cube<Vector, Base::kVectors, Gates>,
    .tile = {step_tile<Wide, Gates, 0>, step_tile<Wide, Gates, 1>},
    .small_tiles = kSmallSteps<Vector, TwoStates<Gates>>,
};

template <class Base, class Wide, class Logic>
constexpr VectorPath path_of(const char* name) {
  using Intricate = std::conditional_t<Logic::kHasLookUp, TableGates<Logic>, CircuitGates<Logic>>;
  return {
      .name = name,
      .lanes = kLanes<typename Base::Vector>,
      .life = kSteps<Base, Wide, LifeGates<Logic>>,
      .simple_rule = kSteps<Base, Wide, CircuitGates<Logic>>,
      .intricate_rule = kSteps<Base, Wide, Intricate>,
      .tile_of_planes = {step_tile<Wide, CircuitGates<Logic>, 0, kMostPlanes>,
                         step_tile<Wide, CircuitGates<Logic>, 1, kMostPlanes>},
      .small_generations = kSmallSteps<typename Base::Vector, Ageing<CircuitGates<Logic>>>,
      .small_states = kSmallSteps<typename Base::Vector, CellByCell>,
  };
}

}  // namespace
}  // namespace hashlife
