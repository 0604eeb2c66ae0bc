// Parts, which are cells that act together. A bi-block is two parts, but a beacon is one.
#pragma once

#include <optional>

#include "ash/clusters.hpp"
#include "ash/plane.hpp"

namespace hashlife {

// What a rule makes of each neighbourhood. The table is indexed by a neighbourhood's *number*,
// which has a bit for each of its nine cells that is alive.
struct Neighbourhoods {
  // In a rule of many states, `neighbours` must have the bit of each cell that can alter the fate
  // of the centre. In a rule of two, those are found from its table.
  Neighbourhoods(const Rule& rule, uint32_t neighbours);

  uint32_t cells_that_matter;  // The centre's bit, and that of each cell that can alter its fate.

  // Whether the centre is alive, or may be born from all of the live cells or from some of them. In
  // a rule of many states the number does not settle that, so this is true if there are any.
  bool may_matter[kNeighbourhoods] = {};
};

// Divides cells into parts, each of which runs alone just as it does among the others. If the cells
// repeat with a `cycle`, that holds through the whole cycle, and otherwise for one generation. Two
// cells belong together if they touch, if one descends from the other, or if one holds back a birth
// that the other would cause. The Division gives the number of each cell's part.
//
// The cells must be in reading order. They are run on `plane`, and the cost follows the tiles that
// change. It gives nothing if there are more than `most_changes` births and deaths, as the plane
// counts them, before the parts are known.
std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Rule& rule, const Neighbourhoods& neighbourhoods,
                                 Plane& plane, Meter& meter);

}  // namespace hashlife
