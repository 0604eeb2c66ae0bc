// From the densities of a picture to its shades, which are 0 for an empty pixel and below 128.
#pragma once

#include <span>

#include "walks/painting.hpp"

namespace hashlife {

// Looks up each density by the top half of its bits. The table's last entry serves all beyond it.
void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades);

// Spreads a lonely pixel over the empty ones around it. It is lonely if no more than `most_company`
// are lit in the 11x11 square about it.
void thicken(Grid<uint8_t> shades, int most_company);

}  // namespace hashlife
