#include <vector>

#include "walks/painting.hpp"

namespace hashlife {
namespace {

constexpr int64_t kReach = 5;

// Marks a pixel that was empty, so that it is not taken for a lit one.
constexpr uint8_t kSpread = 0x80;

void spread(Grid<uint8_t> shades, int64_t x, int64_t y) {
  const uint8_t shade = shades.pixels[y * shades.width + x] | kSpread;
  for (int64_t row = std::max<int64_t>(y - 1, 0); row < std::min(y + 2, shades.height); ++row)
    for (int64_t column = std::max<int64_t>(x - 1, 0); column < std::min(x + 2, shades.width);
         ++column) {
      uint8_t& pixel = shades.pixels[row * shades.width + column];
      if (!pixel || pixel & kSpread) pixel = std::max(pixel, shade);
    }
}

uint8_t is_lit(uint8_t shade) { return static_cast<int8_t>(shade) > 0; }

}  // namespace

void shade(std::span<const float> densities, std::span<const uint8_t> table, uint8_t* shades) {
  for (const float density : densities)
    *shades++ = table[std::min<size_t>(std::bit_cast<uint32_t>(density) >> 16, table.size() - 1)];
}

void thicken(Grid<uint8_t> shades, int most_company) {
  const auto [pixels, width, height] = shades;
  std::vector<uint8_t> padded(static_cast<size_t>(width + 2 * kReach)), marks(padded.size());
  uint8_t* const in_column = padded.data() + kReach;  // Lit pixels within reach of the row.
  uint8_t* const lonely = marks.data();
  const auto most = static_cast<uint8_t>(most_company);
  for (int64_t y = -kReach; y < height; ++y) {
    if (y + kReach < height)
      for (int64_t x = 0; x < width; ++x) in_column[x] += is_lit(pixels[(y + kReach) * width + x]);
    if (y > kReach)
      for (int64_t x = 0; x < width; ++x)
        in_column[x] -= is_lit(pixels[(y - kReach - 1) * width + x]);
    if (y < 0) continue;
    for (int64_t x = 0; x < width; ++x) {
      uint8_t company = 0;
      for (int64_t dx = -kReach; dx <= kReach; ++dx) company += in_column[x + dx];
      lonely[x] = company <= most;
    }
    for (int64_t x = 0; x < width; ++x) lonely[x] &= is_lit(pixels[y * width + x]);
    for (int64_t x = 0; x < width; x += 8) {
      uint64_t eight;
      std::memcpy(&eight, lonely + x, sizeof eight);
      for (; eight; eight &= eight - 1) spread(shades, x + std::countr_zero(eight) / 8, y);
    }
  }
  for (int64_t i = 0; i < width * height; ++i) pixels[i] &= kSpread - 1;
}

}  // namespace hashlife
