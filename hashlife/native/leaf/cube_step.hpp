// The step of a base cube in a rule of two states, which is compiled for each instruction set.
//
// Each generation begins as a *window* of 18x18 cells: the leaf, with the two columns of the west
// face and the two rows of the north face beside it. The gates step the window, and its middle,
// moved one cell to the south-east, is the leaf of the next generation.
//
// Word y of a west face is for row y of the leaf. It has two bits for each generation, with the
// earliest lowest. Word t of a north face is for generation t, and has one row in each half. Its
// last two words are for the rows of the corner, laid out as those of a west face are.
#pragma once

#include "leaf/base_cube.hpp"
#include "leaf/gates.hpp"

namespace hashlife {
namespace {

// If the rule *strobes*, empty space is alive in odd generations. The faces then hold the dead
// cells of those generations, so that the faces of empty space are still empty.
template <class Vector, int kVectors, class Gates>
void step_cube(const Circuit& rule, bool strobes, BaseCube& cube) {
  constexpr uint32_t kFaceColumns = (1 << kFaceThickness) - 1;
  constexpr uint32_t kLeafColumns = (1 << kLeafSide) - 1;
  // Each array has row y of the window in lane y / kVectors of vector y % kVectors.
  Vector window[kVectors] = {};
  Vector west[kVectors] = {};
  Vector east[kVectors] = {};
  const auto set_row = [](Vector* rows, int y, uint32_t bits) {
    rows[y % kVectors][y / kVectors] = bits;
  };
  const auto row = [](const Vector* rows, int y) { return rows[y % kVectors][y / kVectors]; };
  const auto leaf_row = [&](int y) { return (row(window, y) >> kFaceThickness) & kLeafColumns; };
  const auto invert = [&] {
    for (Vector& rows : window) rows = ~rows;
  };

  for (int y = 0; y < kLeafSide; ++y) {
    set_row(window, kFaceThickness + y, cube.bottom.words[y] << kFaceThickness);
    set_row(west, kFaceThickness + y, cube.west.words[y]);
  }
  // The corner goes in above the west face, whose own last rows are the south face's corner.
  for (int y = 0; y < kFaceThickness; ++y) {
    uint32_t& corner = cube.north.words[kLeafSide + y];
    set_row(west, y, corner);
    corner = row(west, kLeafSide + y);
  }

  for (int generation = 0; generation < kLeafSide; ++generation) {
    uint32_t& north_rows = cube.north.words[generation];
    set_row(window, 0, (north_rows & kLeafColumns) << kFaceThickness);
    set_row(window, 1, (north_rows >> kLeafSide) << kFaceThickness);
    north_rows = leaf_row(kLeafSide) | (leaf_row(kLeafSide + 1) << kLeafSide);
    for (int j = 0; j < kVectors; ++j) {
      // The west face's words lose two bits at their low end, as the east's gain two at the top.
      window[j] = (window[j] & ~kFaceColumns) | (west[j] & kFaceColumns);
      west[j] >>= kFaceThickness;
      east[j] = (east[j] >> kFaceThickness) | ((window[j] >> kLeafSide) << (32 - kFaceThickness));
    }

    const bool is_odd = generation % 2 == 1;
    if (strobes && is_odd) invert();
    Gates::template step<kVectors>(rule, window, 1);
    if (strobes && !is_odd) invert();

    const Vector wrapped = lanes_down(window[kVectors - 1]);
    for (int j = kVectors - 1; j > 0; --j) window[j] = window[j - 1] << 1;
    window[0] = wrapped << 1;
  }

  for (int y = 0; y < kLeafSide; ++y) {
    cube.bottom.words[y] = leaf_row(kFaceThickness + y);
    cube.west.words[y] = row(east, kFaceThickness + y);
  }
}

}  // namespace
}  // namespace hashlife
