#include "walks/shading.hpp"

#include <vector>

namespace hashlife {
namespace {

// A pixel is *lit* if it has a shade of its own, from 1 to 127. A lit pixel is *isolated* if few
// are lit within this many rows and columns of it.
constexpr int64_t kRadius = 5;

// This bit marks a pixel that was empty before a shade was spread to it, so that it is not taken
// for a lit one.
constexpr uint8_t kSpread = 0x80;

// Returns 1 for a lit pixel and 0 for any other, to be summed in loops that are vectorised. As a
// signed byte, a shade with kSpread is negative.
uint8_t lit_count(uint8_t shade) { return static_cast<int8_t>(shade) > 0; }

// Gives the shade at (x, y) to its empty neighbours, unless they have been given a brighter one.
void spread(Grid<uint8_t> shades, int64_t x, int64_t y) {
  const uint8_t shade = shades.pixels[y * shades.width + x] | kSpread;
  // These bound the 3x3 block within the picture. `right` and `bottom` are just beyond it.
  const int64_t left = std::max<int64_t>(x - 1, 0);
  const int64_t top = std::max<int64_t>(y - 1, 0);
  const int64_t right = std::min(x + 2, shades.width);
  const int64_t bottom = std::min(y + 2, shades.height);
  for (int64_t row = top; row < bottom; ++row)
    for (int64_t column = left; column < right; ++column) {
      uint8_t& pixel = shades.pixels[row * shades.width + column];
      if (pixel == 0 || (pixel & kSpread)) pixel = std::max(pixel, shade);
    }
}

}  // namespace

void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades) {
  for (const float density : densities) {
    const size_t entry = std::bit_cast<uint32_t>(density) >> 16;
    *shades++ = table[std::min(entry, table.size() - 1)];
  }
}

// Spreads the isolated pixels, a row at a time from the top. For each column it keeps a running
// count of the lit pixels within kRadius rows of row y. It starts above the picture, so that those
// counts are complete when y reaches 0.
void thicken(Grid<uint8_t> shades, int most_lit) {
  const auto [pixels, width, height] = shades;
  // Both arrays are padded, so that the loops over them need no checks at their ends.
  std::vector<uint8_t> padded_counts(static_cast<size_t>(width + 2 * kRadius));
  std::vector<uint8_t> padded_flags(padded_counts.size());
  uint8_t* const lit_in_column = padded_counts.data() + kRadius;
  uint8_t* const is_isolated = padded_flags.data();
  const auto most = static_cast<uint8_t>(most_lit);

  for (int64_t y = -kRadius; y < height; ++y) {
    const int64_t entering = y + kRadius;
    const int64_t leaving = y - kRadius - 1;
    if (entering < height)
      for (int64_t x = 0; x < width; ++x)
        lit_in_column[x] += lit_count(pixels[entering * width + x]);
    if (leaving >= 0)
      for (int64_t x = 0; x < width; ++x)
        lit_in_column[x] -= lit_count(pixels[leaving * width + x]);
    if (y < 0) continue;

    for (int64_t x = 0; x < width; ++x) {
      uint8_t lit_nearby = 0;
      for (int64_t dx = -kRadius; dx <= kRadius; ++dx) lit_nearby += lit_in_column[x + dx];
      is_isolated[x] = lit_nearby <= most;
    }
    for (int64_t x = 0; x < width; ++x) is_isolated[x] &= lit_count(pixels[y * width + x]);

    // Few pixels are isolated, so the flags are read eight at a time. Each is a byte that holds 0
    // or 1, so it sets at most one bit of the word.
    for (int64_t x = 0; x < width; x += 8) {
      uint64_t eight;
      std::memcpy(&eight, is_isolated + x, sizeof eight);
      each_bit(eight, [&](int bit) { spread(shades, x + bit / 8, y); });
    }
  }
  for (int64_t i = 0; i < width * height; ++i) pixels[i] &= ~kSpread;
}

}  // namespace hashlife
