// From a picture's densities to its shades. A pixel's *density* is the share of its cells that are
// alive. Its *shade* is a level of brightness below 128, which is 0 if the pixel is empty. Any
// other pixel is *lit*.
#pragma once

#include <span>

#include "walks/painting.hpp"

namespace hashlife {

// Writes a shade for each density. The table is indexed by the top 16 bits of the float, which rise
// with its value. The table's last entry also serves for any greater density.
void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades);

// Spreads each isolated pixel over the empty ones next to it, so that it can be seen. A lit pixel
// is isolated if the 11x11 square about it has at most `most_lit` lit pixels, counting itself.
void thicken(Grid<uint8_t> shades, int most_lit);

}  // namespace hashlife
