// Trees made from trees. Each costs in proportion to distinct macrocells, and may throw StoreFull.
#pragma once

#include <vector>

#include "walks/fences.hpp"

namespace hashlife {

enum class SetOperation { kUnion, kIntersection, kDifference, kSymmetricDifference };

// Four squares of one level, side by side.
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

// Cuts a square out of four of its own level. Its corner is (x, y).
Square cutout(Store& store, const Four& four, const Bits& x, const Bits& y);

// Mirrors within the square, after exchanging the axes if `transpose`.
Square transformed(Store& store, Square square, bool transpose, bool mirror_x, bool mirror_y,
                   bool has_states = false);

Square cropped(Store& store, Square square, const Edges& edges);

// The cells at p + q, for every live cell p of one square and q of the other. All are measured from
// north-west corners.
Square convolved(Store& store, Square a, Square b);

// The two-state cells that are alive wherever a square of many states has one of the chosen states.
// A square of many states is two levels above a square of as many two-state cells.
Square selected(Store& store, Square states, const std::vector<uint8_t>& chosen);

// A square of many states, with `bits` added to the state wherever a two-state cell is alive.
Square painted(Store& store, Square states, Square plain, uint8_t bits);

// A square in which every cell is alive.
Square full(Store& store, int level);

}  // namespace hashlife
