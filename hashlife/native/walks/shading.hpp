// From a picture's densities to its shades. A shade is 0 for an empty pixel, and always below 128.
#pragma once

#include <span>

#include "walks/painting.hpp"

namespace hashlife {

// Looks up each density in a table, by the top 16 of its bits. The table's last entry serves for
// all that lie beyond it.
void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades);

// Spreads each isolated pixel over the empty ones next to it, so that it can be seen. A pixel is
// isolated if no more than `most_lit` are lit in the 11x11 square about it.
void thicken(Grid<uint8_t> shades, int most_lit);

}  // namespace hashlife
