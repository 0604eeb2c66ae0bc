// What a tree holds: how many cells, and how far out.
#pragma once

#include "walks/fences.hpp"

namespace hashlife {

inline constexpr uint64_t kUncountable = UINT64_MAX;

// These two return kUncountable if the population needs more than 64 bits.
uint64_t population(Store& store, Square square);
uint64_t population_within(Store& store, Square square, const Edges& kept);

uint64_t distinct_nodes(Store& store, Square square);

// The outermost rows and columns that have a live cell. The square must not be empty.
Edges edges(Store& store, Square square);

}  // namespace hashlife
