// Trees made from trees. Each costs in proportion to distinct macrocells, and may throw StoreFull.
#pragma once

#include <bitset>

#include "walks/fences.hpp"

namespace hashlife {

enum class SetOperation { kUnion, kIntersection, kDifference, kSymmetricDifference };

// The same cells about the same centre, in a square of at least `level`.
Square padded(Store& store, Square square, int level);

// The same cells about the same centre, in the smallest branch that holds them.
Square trimmed(Store& store, Square square);

// The square of `level` that holds only `square`, with its corner at (x, y). Those are multiples of
// its side, so this takes one new node a level.
Id embedded(Store& store, Square square, int level, const Bits& x, const Bits& y);

Id combined(Store& store, Id a, Id b, int level, SetOperation operation, bool has_states = false);

// The square of `level` whose corner is (x, y) of four squares of that level.
Id window(Store& store, const Quad& four, int level, const Bits& x, const Bits& y);

// Mirrors within the square, after exchanging the axes if `transpose`.
Id transformed(Store& store, Square square, bool transpose, bool mirror_x, bool mirror_y,
               bool has_states = false);

Id cropped(Store& store, Square square, const Edges& edges);

// The sum of every cell of one with every cell of the other, all measured from north-west corners.
Square convolved(Store& store, Square a, Square b);

// A square of many states is two levels above a square of as many plain cells. These give the plain
// cells wherever a state is chosen, and add bits to the state wherever a plain cell is alive.
Square selected(Store& store, Square states, const std::bitset<256>& chosen);
Id painted(Store& store, Id states, Square plain, uint8_t bits);

// A square in which every cell is alive.
Id full(Store& store, int level);

}  // namespace hashlife
