// Parts, which are cells that act together. A bi-block is two parts, but a beacon is one.
#pragma once

#include <optional>

#include "ash/clusters.hpp"
#include "leaf/leaf_step.hpp"

namespace hashlife {

// What a rule makes of each neighbourhood, by its number.
struct Neighbourhoods {
  explicit Neighbourhoods(const Rule& rule);

  uint32_t cells_that_matter;  // The centre's bit, and that of each cell that can alter its fate.
  bool lives[kNeighbourhoods];

  // Whether a live cell would result if some of the neighbourhood's live cells were taken away.
  bool some_give_birth[kNeighbourhoods] = {};
};

// Divides cells into parts that each run alone just as they do together: through a cycle that the
// cells have, or else for one generation. Cells belong together if they touch, if one descends from
// the other, or if one holds back a birth that the other would cause.
//
// Its cost follows the cells that change. It gives nothing if there are too many births and deaths.
// The cells span less than 2^30.
std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Neighbourhoods& rule, Meter& meter);

}  // namespace hashlife
