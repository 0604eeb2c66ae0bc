// Parts, which are cells that act together. A bi-block is two parts, but a beacon is one.
#pragma once

#include <optional>

#include "ash/clusters.hpp"
#include "leaf/leaf_step.hpp"

namespace hashlife {

// What a rule makes of each neighbourhood. The tables are indexed by a neighbourhood's *number*,
// which has a bit for each of its nine cells.
struct Neighbourhoods {
  explicit Neighbourhoods(const Rule& rule);

  uint32_t cells_that_matter;   // The centre's bit, and that of each cell that can alter its fate.
  bool lives[kNeighbourhoods];  // Whether the centre is alive in the next generation.

  // Whether a live cell would result if some of the neighbourhood's live cells were taken away.
  bool some_give_birth[kNeighbourhoods] = {};
};

// Divides cells into parts, each of which runs alone just as it does among the others. If the cells
// repeat with a `cycle`, that holds through the whole cycle, and otherwise for one generation. Two
// cells belong together if they touch, if one descends from the other, or if one holds back a birth
// that the other would cause. The Division gives the number of each cell's part.
//
// Its cost follows the cells that change. It gives nothing if the cycle has more than
// `most_changes` births and deaths. The cells must span less than 2^30.
std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Neighbourhoods& rule, Meter& meter);

}  // namespace hashlife
