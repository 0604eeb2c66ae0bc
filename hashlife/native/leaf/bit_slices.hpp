// The base case on vectors, written once for every width: each bit of a vector is one cell, and
// logic gates count all their neighbours at once.
//
// A lane is one row, of 32 cells or in the wide step 64. With V vectors, lane i of vector j is row
// V*i + j, so the rows above and below a vector are simply the vectors before and after it. Only
// the first and the last need their lanes moved. Cells near the edge go wrong, but not fast enough
// to reach the centre.
//
// `Layout` supplies Vector and WideVector, lanes_down and lanes_up for both, and for the first
// kVectors, load and store.
//
// Each instruction set compiles this for itself. Internal linkage keeps the linker from giving one
// of them another's copy.
#pragma once

#include "leaf/leaf_step.hpp"

namespace hashlife {
namespace {

// A count from 0 to 3 for every cell.
template <class Vector>
struct Sum {
  Vector ones, twos;
};

template <class Vector>
Sum<Vector> add(Vector a, Vector b) {
  return {a ^ b, a & b};
}

template <class Vector>
Sum<Vector> add(Vector a, Vector b, Vector c) {
  const Sum<Vector> pair = add(a, b);
  return {pair.ones ^ c, pair.twos | (pair.ones & c)};
}

template <class Vector>
struct LifeGates {
  explicit LifeGates(const Counting&) {}

  Sum<Vector> seen_from_below(Vector row) const { return add(row << 1, row >> 1, row); }
  Sum<Vector> seen_from_above(Vector row) const { return seen_from_below(row); }

  // With two or three neighbours, exactly one of the four twos is set.
  Vector next(Sum<Vector> above, Vector row, Sum<Vector> below) const {
    const Sum<Vector> beside = add(row << 1, row >> 1);
    const Sum<Vector> ones = add(above.ones, below.ones, beside.ones);
    const Vector odd = above.twos ^ below.twos ^ beside.twos ^ ones.twos;
    const Vector not_three = (above.twos | below.twos) ^ (beside.twos | ones.twos);
    return odd & not_three & (ones.ones | row);
  }
};

template <class Vector>
struct CountingGates {
  explicit CountingGates(const Counting& rule)
      : nw_se(everywhere(rule.counts_nw_se)), ne_sw(everywhere(rule.counts_ne_sw)) {
    for (int count = 0; count <= 8; ++count) {
      born[count] = everywhere(rule.birth >> count & 1);
      differs_if_live[count] = everywhere((rule.birth ^ rule.survival) >> count & 1);
    }
  }

  // Shifting left brings in the west neighbour.
  Sum<Vector> seen_from_below(Vector row) const {
    return add(row << 1 & nw_se, row >> 1 & ne_sw, row);
  }
  Sum<Vector> seen_from_above(Vector row) const {
    return add(row << 1 & ne_sw, row >> 1 & nw_se, row);
  }

  Vector next(Sum<Vector> above, Vector row, Sum<Vector> below) const {
    const Sum<Vector> beside = add(row << 1, row >> 1);
    const auto [ones, carry] = add(above.ones, below.ones, beside.ones);
    const Sum<Vector> upper = add(above.twos, below.twos, beside.twos);
    const auto [twos, second_carry] = add(upper.ones, carry);
    const auto [fours, eights] = add(upper.twos, second_carry);
    const auto fate = [&](int count) { return born[count] ^ (differs_if_live[count] & row); };
    const auto by_ones = [&](int count) { return choose(ones, fate(count), fate(count + 1)); };
    const auto by_twos = [&](int count) {
      return choose(twos, by_ones(count), by_ones(count + 2));
    };
    return choose(eights, choose(fours, by_twos(0), by_twos(4)), fate(8));
  }

  static Vector everywhere(bool set) { return set ? ~Vector{} : Vector{}; }
  static Vector choose(Vector bit, Vector if_clear, Vector if_set) {
    return if_clear ^ ((if_clear ^ if_set) & bit);
  }

  Vector nw_se, ne_sw, born[9], differs_if_live[9];
};

template <class Layout, int kVectors, class Gates, class Vector>
[[gnu::always_inline]] inline void step_rows(const Gates& gates, Vector* rows, int generations) {
  constexpr int kLast = kVectors - 1;
  for (int generation = 0; generation < generations; ++generation) {
    const Sum<Vector> last = gates.seen_from_below(rows[kLast]);
    const Sum<Vector> first = gates.seen_from_above(rows[0]);
    Sum<Vector> above{Layout::lanes_down(last.ones), Layout::lanes_down(last.twos)};
#pragma GCC unroll 32
    for (int j = 0; j <= kLast; ++j) {
      const Sum<Vector> below =
          j < kLast ? gates.seen_from_above(rows[j + 1])
                    : Sum<Vector>{Layout::lanes_up(first.ones), Layout::lanes_up(first.twos)};
      const Vector row = rows[j];
      rows[j] = gates.next(above, row, below);
      above = gates.seen_from_below(row);
    }
  }
}

const Cells& cells_of(const Leaf* leaves, Id leaf) { return leaves[leaf & ~kLeafBit].key; }

template <class Layout, template <class> class Gates>
void step_squares(const Counting& rule, const Leaf* leaves, const Quad* squares, size_t count,
                  int generations, Cells* centres) {
  const Gates<typename Layout::Vector> gates(rule);
  for (size_t i = 0; i < count; ++i) {
    const auto [nw, ne, sw, se] = squares[i];
    typename Layout::Vector rows[Layout::kVectors];
    Layout::load(cells_of(leaves, nw), cells_of(leaves, ne), cells_of(leaves, sw),
                 cells_of(leaves, se), rows);
    step_rows<Layout, Layout::kVectors>(gates, rows, generations);
    Layout::store(rows, centres[i]);
  }
}

template <class Layout, int kRows, class Gates>
void step_wide_rows(const Gates& gates, uint64_t* rows) {
  using Vector = typename Layout::WideVector;
  constexpr int kLanes = sizeof(Vector) / sizeof *rows, kVectors = kRows / kLanes;
  Vector dealt[kVectors];
  for (int j = 0; j < kVectors; ++j) {
    Vector lanes{};
    for (int i = 0; i < kLanes; ++i) lanes[i] = rows[kVectors * i + j];
    dealt[j] = lanes;
  }
  step_rows<Layout, kVectors>(gates, dealt, kBaseGenerations);
  for (int j = 0; j < kVectors; ++j)
    for (int i = 0; i < kLanes; ++i) rows[kVectors * i + j] = dealt[j][i];
}

template <class Layout, template <class> class Gates>
void step_wide_square(const Counting& rule, const Leaf* leaves, const Quad* quarters,
                      Cells* centre) {
  constexpr int kSide = 4 * kLeafSide;
  uint64_t rows[kSide];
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

  // Halfway, the rows that have gone wrong are dropped.
  const Gates<typename Layout::WideVector> gates(rule);
  step_wide_rows<Layout, kSide>(gates, rows);
  step_wide_rows<Layout, kSide - 2 * kBaseGenerations>(gates, rows + kBaseGenerations);
  for (int i = 0; i < 4; ++i)
    for (int y = 0; y < kLeafSide; ++y)
      centre[i].rows[y] =
          static_cast<uint16_t>(rows[(1 + i / 2) * kLeafSide + y] >> (1 + i % 2) * kLeafSide);
}

template <class Layout>
constexpr VectorPath path_of(const char* name) {
  return {name,
          {step_squares<Layout, LifeGates>, step_wide_square<Layout, LifeGates>},
          {step_squares<Layout, CountingGates>, step_wide_square<Layout, CountingGates>}};
}

}  // namespace
}  // namespace hashlife
