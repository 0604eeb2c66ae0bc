// How full each pixel of a picture is. The walk only reads the tree.
//
// It goes down to *units*: squares of the tree that are as large as a pixel, but no smaller than a
// leaf and no larger than the root. Pixels need not line up with them. Every unit is then cut in
// the same place, and shares out its cells between neighbouring pixels.
#pragma once

#include <span>

#include "store/bits.hpp"
#include "store/store.hpp"

namespace hashlife {

// The columns, or the rows, that a picture shows of a square.
struct Stretch {
  Bits first, last;  // The first and last cells shown, counted from the square's edge.
  int64_t units;     // How many units those cells lie in.
  Bits cut;          // The first cell of a unit at which a pixel begins.
  int64_t pixel;     // The pixel that begins at the first unit's cut. It may be just off the grid.
};

template <class Pixel>
struct Grid {
  Pixel* pixels;
  int64_t width, height;
};

// Adds to each pixel the share of its 2^pixel_level square that is alive, which is above zero if
// any cell is. Cells of many states count by their 256 `weights`, if those are given. It may throw
// StoreFull, for the memory of its counts.
template <class Pixel>
void paint(Store& store, Square square, int pixel_level, const Stretch& across, const Stretch& down,
           Grid<Pixel> grid, const float* weights = nullptr);

// A picture's shades are 0 for an empty pixel, and below 128.
// Looks up each density by the top half of its bits. The table's last entry serves all beyond it.
void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades);

// Spreads a lonely pixel over the empty ones around it. It is lonely if no more than `most_company`
// are lit in the 11x11 square about it.
void thicken(Grid<uint8_t> shades, int most_company);

}  // namespace hashlife
