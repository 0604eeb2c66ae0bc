// What a tree holds: how many cells, how far out, and how densely.
#pragma once

#include "walks/algebra.hpp"

namespace hashlife {

inline constexpr uint64_t kUncountable = UINT64_MAX;

// kUncountable if it needs more than 64 bits.
uint64_t population(Store& store, Square square);

uint64_t distinct_nodes(Store& store, Square square);

// The square must not be empty.
Edges edges(Store& store, Square square);

template <class Pixel>
struct Grid {
  Pixel* pixels;
  int64_t width, height;
};

// Adds to each pixel the share of its 2^pixel_level square that is alive, which is above zero if
// any cell is. The square's centre is at the grid's corner, and only its south-east quarter is
// drawn. It must be from 1 to 62 levels above a pixel.
template <class Pixel>
void paint(Store& store, Square square, int pixel_level, Grid<Pixel> grid);

}  // namespace hashlife
