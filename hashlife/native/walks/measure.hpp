// What a tree holds: how many cells, and how far out.
#pragma once

#include "walks/fences.hpp"

namespace hashlife {

inline constexpr uint64_t kUncountable = UINT64_MAX;

// These two return kUncountable if the population needs more than 64 bits. The second counts only
// the cells in a rectangle. An `Edges` has a rectangle's left, top, right and bottom, which are all
// included, and are measured from the square's north-west corner.
uint64_t population(Store& store, Square square);
uint64_t population_within(Store& store, Square square, const Edges& kept);

// How many different macrocells the square is made of, counting itself but not empty space.
uint64_t distinct_nodes(Store& store, Square square);

// The outermost rows and columns that have a live cell. The square must not be empty.
Edges edges(Store& store, Square square);

}  // namespace hashlife
