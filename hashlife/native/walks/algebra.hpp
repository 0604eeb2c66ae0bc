// Trees made from trees. Each costs in proportion to distinct macrocells, and may throw StoreFull.
//
// Coordinates are measured from a square's north-west corner. They are `Bits`, which are
// non-negative numbers of any size. In a square *of many states*, each cell is a block of 4x4 bits,
// and `has_states` tells a function that its squares are of that kind.
#pragma once

#include <vector>

#include "walks/fences.hpp"

namespace hashlife {

enum class SetOperation { kUnion, kIntersection, kDifference, kSymmetricDifference };

// Four squares of one level, laid out two by two.
struct Four {
  Quad ids;
  int level;
};

inline Square empty(Store&, int level) { return {kEmpty, std::max(level, kLeafLevel)}; }

inline Square joined(Store& store, const Four& four) {
  return {store.join(four.ids), four.level + 1};
}

// The same cells about the same centre, in a square of at least `level`.
Square padded(Store& store, Square square, int level);

// The same cells about the same centre, in the smallest branch that holds them.
Square trimmed(Store& store, Square square);

// The square of `level` that holds only `square`, at (x, y). Both x and y are multiples of the side
// of `square`, so this takes one new node for each level.
Square embedded(Store& store, Square square, int level, const Bits& x, const Bits& y);

// A set operation on two squares, which are taken to have the same centre.
Square combined(Store& store, Square a, Square b, SetOperation operation, bool has_states = false);

// Cuts a square out of four of its own level. Its north-west corner is (x, y), which lies in the
// north-west one of the four.
Square cutout(Store& store, const Four& four, const Bits& x, const Bits& y);

// Mirrors within the square, after exchanging the axes if `transpose`.
Square transformed(Store& store, Square square, bool transpose, bool mirror_x, bool mirror_y,
                   bool has_states = false);

// Keeps only the cells within the edges, which are left, top, right and bottom, all included.
Square cropped(Store& store, Square square, const Edges& edges);

// The cells at p + q, for every live cell p of one square and q of the other. All are measured from
// north-west corners.
Square convolved(Store& store, Square a, Square b);

// The two-state cells that are alive wherever a square of many states has one of the chosen states.
// A square of many states is two levels above a square of as many two-state cells.
Square selected(Store& store, Square states, const std::vector<uint8_t>& chosen);

// The square `states`, with `bits` set in the state of each cell that is alive in `plain`, which is
// a square of two-state cells.
Square painted(Store& store, Square states, Square plain, uint8_t bits);

// A square in which every cell is alive.
Square full(Store& store, int level);

}  // namespace hashlife
