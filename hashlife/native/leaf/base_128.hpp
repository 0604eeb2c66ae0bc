// A base square in eight of the compiler's generic 128-bit vectors.
#pragma once

#include "leaf/bit_slices.hpp"

namespace hashlife {
namespace {

struct Base128 {
  using Vector = uint32_t __attribute__((vector_size(16)));
  using HalfRows = uint16_t __attribute__((vector_size(16)));
  static constexpr int kVectors = 8;

  // Puts row 8i + j of the square in lane i of vector j, as the gates want it.
  static void load(const Cells& nw, const Cells& ne, const Cells& sw, const Cells& se,
                   Vector* rows) {
    for (int band = 0; band < 4; ++band) {
      const bool is_north = band < 2;
      const int first_row = band % 2 * 8;
      HalfRows west, east;
      std::memcpy(&west, (is_north ? nw : sw).rows + first_row, sizeof west);
      std::memcpy(&east, (is_north ? ne : se).rows + first_row, sizeof east);
      rows[band] = Vector(SHUFFLE(west, east, 0, 8, 1, 9, 2, 10, 3, 11));
      rows[4 + band] = Vector(SHUFFLE(west, east, 4, 12, 5, 13, 6, 14, 7, 15));
    }
    transpose(rows);
    transpose(rows + 4);
  }

  // Takes the central 16 bits of the central 16 rows.
  static void store(Vector* rows, Cells& centre) {
    Vector pairs[4];
    for (int j = 0; j < 4; ++j)
      pairs[j] = (rows[2 * j] >> 8 & 0xFFFF) | (rows[2 * j + 1] >> 8) << 16;
    transpose(pairs);
    std::memcpy(centre.rows, pairs + 1, sizeof centre.rows);
  }
};

}  // namespace
}  // namespace hashlife
