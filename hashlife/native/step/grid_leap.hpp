// A bounded grid, a generation at a time on flat tiles. Before each generation, the cells along its
// edges are copied to where they are seen from the other side. Afterwards all that is outside goes.
#pragma once

#include "tiles/field.hpp"

namespace hashlife {

// The cell (x, y) of a rectangle shows at (ax + by + u, cx + dy + v). Places are counted in
// cells, from the centre of the root.
struct Seam {
  Field::Rectangle cells;
  std::array<int64_t, 6> map;  // a, b, u, c, d, v
};

// The two rules take turns.
Square stepped_on_grid(Store& store, Square centred, const VectorPath& path,
                       std::array<const Rule*, 2> rules, Field::Rectangle grid,
                       std::span<const Seam> seams, uint64_t generations);

}  // namespace hashlife
