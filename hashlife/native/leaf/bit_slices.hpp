// The steps of a vector path: its gates, put to base squares, wide squares and tiles.
//
// `Base` lays out a base square in 32-bit lanes, with Vector, kVectors, load and store. A *window*
// is 64x64 cells, in the 64-bit lanes of a `Wide` vector.
#pragma once

#include "leaf/gates.hpp"
#include "leaf/leaf_step.hpp"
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

template <unsigned kSize, unsigned kCount, bool kIsSecond>
struct BlockSwap {
  constexpr unsigned operator()(unsigned lane) const {
    return (lane & kSize ? kCount + lane - kSize : lane) + kIsSecond * kSize;
  }
};

// Transposes as many vectors as they have lanes.
template <unsigned kSize = 1, class Vector>
[[gnu::always_inline]] inline void transpose(Vector* square) {
  constexpr unsigned kCount = kLanes<Vector>;
  if constexpr (kSize < kCount) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < kCount; ++i) {
      if (i & kSize) continue;
      const Vector a = square[i], b = square[i + kSize];
      square[i] = shuffled<BlockSwap<kSize, kCount, false>>(a, b);
      square[i + kSize] = shuffled<BlockSwap<kSize, kCount, true>>(a, b);
    }
    transpose<2 * kSize>(square);
  }
}

// The population of the central quarter of a window.
template <int kVectors, class Wide>
[[gnu::always_inline]] inline uint32_t central_population(const Wide (&dealt)[kVectors]) {
  constexpr uint64_t kEach = ~uint64_t{0} / 255;
  uint64_t bytes = 0;
  // A lane holds a band of rows. The lanes of the portable path are half in the centre.
  constexpr int kAtOnce = kVectors < kLeafSide ? kVectors : kLeafSide;
  for (int first = 0; first < kVectors; first += kAtOnce) {
    Wide sums{};
    for (int j = first; j < first + kAtOnce; j += 2) {
      Wide bits = dealt[j] << 16 >> 32 | dealt[j + 1] >> 16 << 32;
      bits -= bits >> 1 & kEach * 0x55;
      bits = (bits & kEach * 0x33) + (bits >> 2 & kEach * 0x33);
      sums += (bits + (bits >> 4)) & kEach * 0x0F;
    }
    for (int lane = 0; lane < int{kLanes<Wide>}; ++lane)
      if (const int y = lane * kVectors + first; y >= kLeafSide && y < 3 * kLeafSide)
        bytes += sums[lane];
  }
  constexpr uint64_t kEachPair = ~uint64_t{0} / 65535;
  const uint64_t pairs = (bytes & kEachPair * 255) + (bytes >> 8 & kEachPair * 255);
  return static_cast<uint32_t>(pairs * kEachPair >> 48);
}

// Lays out a window as the gates take it. `read(y)` gives a vector of its rows from y on.
template <class Wide, class Read>
[[gnu::always_inline]] inline void deal(Wide* dealt, Read read) {
  constexpr int kRows = kLanes<Wide>, kVectors = kWindowSide / kRows;
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; j += kRows) {
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) dealt[j + i] = read(kVectors * i + j);
    transpose(dealt + j);
  }
}

// `write(y, rows)` is given what lies within the margin, whose first row and column are now 0.
template <int kMargin, class Wide, class Write>
[[gnu::always_inline]] inline void gather(const Wide* dealt, Write write) {
  constexpr int kRows = kLanes<Wide>, kVectors = kWindowSide / kRows;
  constexpr int kInner = kWindowSide - 2 * kMargin, kSkipped = kMargin % kVectors;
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
    for (int i = 0; i < kRows; ++i)
      if (const int y = kVectors * i + j - (kMargin - kSkipped); y >= 0 && y < kInner)
        write(y, square[i] >> kMargin & ((uint64_t{1} << kInner) - 1));
  }
}

template <class Wide>
Wide rows_at(const uint64_t* first) {
  Wide rows;
  std::memcpy(&rows, first, sizeof rows);
  return rows;
}

template <class Wide, class Gates>
void count_wide_square(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre,
                       uint32_t* populations) {
  alignas(Wide) uint64_t rows[kWindowSide];
  for (int band = 0; band < 4; ++band) {
    const Quad &west = quarters[band / 2 * 2], &east = quarters[band / 2 * 2 + 1];
    const Cells* const across[4] = {&cells_of(leaves, band % 2 ? west.sw : west.nw),
                                    &cells_of(leaves, band % 2 ? west.se : west.ne),
                                    &cells_of(leaves, band % 2 ? east.sw : east.nw),
                                    &cells_of(leaves, band % 2 ? east.se : east.ne)};
    for (int y = 0; y < kLeafSide; ++y)
      rows[band * kLeafSide + y] = (across[0]->rows[y] | uint32_t{across[1]->rows[y]} << 16) |
                                   uint64_t{across[2]->rows[y] | uint32_t{across[3]->rows[y]} << 16}
                                       << 32;
  }
  constexpr int kVectors = kWindowSide / kLanes<Wide>;
  Wide dealt[kVectors];
  deal(dealt, [&](int y) { return rows_at<Wide>(rows + y); });
  for (int generation = 0; generation < 2 * kBaseGenerations; ++generation) {
    populations[generation] = central_population(dealt);
    Gates::template step<kVectors>(rule, dealt, 1);
  }
  gather<kLeafSide>(dealt, [&](int y, Wide later) { std::memcpy(rows + y, &later, sizeof later); });
  for (int i = 0; i < 4; ++i)
    for (int y = 0; y < kLeafSide; ++y)
      centre[i].rows[y] = static_cast<uint16_t>(rows[i / 2 * kLeafSide + y] >> i % 2 * kLeafSide);
}

template <class Wide>
uint64_t any_lane(Wide v) {
  uint64_t bits = 0;
  for (unsigned lane = 0; lane < kLanes<Wide>; ++lane) bits |= v[lane];
  return bits;
}

// One generation of a Generations rule. The first plane has the live cells, and the rest count, in
// binary, the generations since each of the dying was alive.
template <class Gates, int kPlanes = 2, class Wide, int kVectors>
void step_planes(const StateRule& rule, Wide (*planes)[kVectors]) {
  if constexpr (kPlanes < kMostPlanes)
    if (rule.planes > kPlanes) return step_planes<Gates, kPlanes + 1>(rule, planes);
  Wide before[kVectors];
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; ++j) before[j] = planes[0][j];
  Gates::template step<kVectors>(rule, planes[0], 1);
  const uint64_t last = uint64_t(rule.states - 2);
#pragma GCC unroll 1
  for (int j = 0; j < kVectors; ++j) {
    Wide dying{}, ending = ~Wide{};
    for (int plane = 1; plane < kPlanes; ++plane)
      dying |= planes[plane][j], ending &= planes[plane][j] | ((last >> (plane - 1) & 1) - 1);
    Wide carry = dying | (before[j] & ~planes[0][j]);
    planes[0][j] &= ~dying;
    for (int plane = 1; plane < kPlanes; ++plane) {
      const Wide bit = planes[plane][j];
      planes[plane][j] = (bit ^ carry) & ~ending, carry &= bit;
    }
  }
}

template <class Wide, class Gates, bool kIsBack, int kPlanes = 1>
TileChange step_tile(const Circuit& rule, const Tile* const* four, int generations, Tile& tile,
                     ChangedBlocks&) {
  constexpr int kRim = 2 * kTileGenerations, kCorner = kIsBack ? kTileSide - kRim : 0;
  constexpr int kNorthRows = kTileSide - kCorner, kVectors = kWindowSide / kLanes<Wide>;
  const Tile *const nw = four[0], *const ne = four[1], *const sw = four[2], *const se = four[3];
  const int end = kPlaneStride * (kPlanes > 1 ? static_cast<const StateRule&>(rule).planes : 1);
  Wide dealt[kPlanes][kVectors];
  for (int at = 0; at < end; at += kPlaneStride)
    deal(dealt[at / kPlaneStride], [&](int y) {
      const bool is_north = y < kNorthRows;
      const int row = is_north ? y + kCorner : y - kNorthRows;
      return rows_at<Wide>((is_north ? nw : sw)[at].rows + row) >> kCorner |
             rows_at<Wide>((is_north ? ne : se)[at].rows + row) << kNorthRows;
    });
  if constexpr (kPlanes > 1)
    while (generations-- > 0) step_planes<Gates>(static_cast<const StateRule&>(rule), dealt);
  else
    Gates::template step<kVectors>(rule, dealt[0], generations);
  Wide anywhere{}, in_rim{};
  for (int at = 0; at < end; at += kPlaneStride)
    gather<kTileGenerations>(dealt[at / kPlaneStride], [&](int y, Wide later) {
      uint64_t* const rows = (&tile)[at].rows + y;
      const Wide changed = later ^ rows_at<Wide>(rows);
      std::memcpy(rows, &later, sizeof later);
      anywhere |= changed;
      if (kIsBack ? y < kRim : y >= kTileSide - kRim) in_rim |= changed;
    });
  return {any_lane(anywhere), any_lane(in_rim)};
}

template <class Base, class Wide, class Gates, class Vector = typename Base::Vector>
constexpr VectorSteps kSteps = {
    step_squares<Base, Gates>,
    count_wide_square<Wide, Gates>,
    {step_tile<Wide, Gates, false>, step_tile<Wide, Gates, true>},
    {step_small_tiles<Vector, Gates, 0, false>, step_small_tiles<Vector, Gates, 1, false>,
     step_small_tiles<Vector, Gates, 1, true>}};

template <class Base, class Wide, class Logic>
constexpr VectorPath path_of(const char* name) {
  using Intricate = std::conditional_t<Logic::kHasLookUp, TableGates<Logic>, CircuitGates<Logic>>;
  return {name,
          kLanes<typename Base::Vector>,
          kSteps<Base, Wide, LifeGates<Logic>>,
          kSteps<Base, Wide, CircuitGates<Logic>>,
          kSteps<Base, Wide, Intricate>,
          {step_tile<Wide, CircuitGates<Logic>, false, kMostPlanes>,
           step_tile<Wide, CircuitGates<Logic>, true, kMostPlanes>}};
}

}  // namespace
}  // namespace hashlife
