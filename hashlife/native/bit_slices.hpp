// The base case on vectors, written once for every width: each bit of a vector is one cell, and
// logic gates count all their neighbours at once.
//
// A lane is one 32-cell row. With V vectors, lane i of vector j is row V*i + j, so the rows above
// and below a vector are simply the vectors before and after it. Only the first and the last need
// their lanes moved. Cells near the edge go wrong, but not fast enough to reach the centre.
//
// `Layout` supplies the Vector type, kVectors, and load, store, lanes_down and lanes_up.
//
// Each instruction set compiles this for itself. Internal linkage keeps the linker from giving one
// of them another's copy.
#pragma once

#include "leaf_step.hpp"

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

template <class Layout, template <class> class Gates>
void step_squares(const Counting& rule, const Leaf* leaves, const Quad* squares, size_t count,
                  int generations, Cells* centres) {
  using Vector = typename Layout::Vector;
  constexpr int kLast = Layout::kVectors - 1;
  const Gates<Vector> gates(rule);
  for (size_t i = 0; i < count; ++i) {
    const auto cells = [&](Id leaf) -> const Cells& { return leaves[leaf & ~kLeafBit].key; };
    const Quad& square = squares[i];
    Vector rows[Layout::kVectors];
    Layout::load(cells(square.nw), cells(square.ne), cells(square.sw), cells(square.se), rows);
    for (int generation = 0; generation < generations; ++generation) {
      const Sum<Vector> last = gates.seen_from_below(rows[kLast]);
      const Sum<Vector> first = gates.seen_from_above(rows[0]);
      Sum<Vector> above{Layout::lanes_down(last.ones), Layout::lanes_down(last.twos)};
#pragma GCC unroll 8
      for (int j = 0; j <= kLast; ++j) {
        const Sum<Vector> below =
            j < kLast ? gates.seen_from_above(rows[j + 1])
                      : Sum<Vector>{Layout::lanes_up(first.ones), Layout::lanes_up(first.twos)};
        const Vector row = rows[j];
        rows[j] = gates.next(above, row, below);
        above = gates.seen_from_below(row);
      }
    }
    Layout::store(rows, centres[i]);
  }
}

}  // namespace
}  // namespace hashlife
