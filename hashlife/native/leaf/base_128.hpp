// A base square in eight of the compiler's generic 128-bit vectors. The base square is the one of
// 32x32 cells at which the recursion ends. Each of its rows fills one 32-bit lane, and a vector has
// four lanes.
#pragma once

#include "leaf/bit_slices.hpp"

namespace hashlife {
namespace {

struct Base128 {
  using Vector = uint32_t __attribute__((vector_size(16)));
  using HalfRows = uint16_t __attribute__((vector_size(16)));  // Eight rows of one leaf.
  static constexpr int kVectors = 8;

  // Joins four leaves into a square, with row 8i + j in lane i of vector j. The gates want it so,
  // because the rows above and below those of a vector are then in the vectors beside it.
  static void load(const Cells& nw, const Cells& ne, const Cells& sw, const Cells& se,
                   Vector* rows) {
    // A band is eight rows of the square. Its first four go to `rows[band]`, and the rest to
    // `rows[4 + band]`. Transposing each set of four vectors then moves band i into lane i.
    for (int band = 0; band < 4; ++band) {
      const bool is_north = band < 2;
      const int first_row = (band % 2) * 8;  // It is counted within the leaf.
      HalfRows west, east;
      std::memcpy(&west, (is_north ? nw : sw).rows + first_row, sizeof west);
      std::memcpy(&east, (is_north ? ne : se).rows + first_row, sizeof east);
      // Interleaving joins each western half row to its eastern half, whose indices begin at 8.
      rows[band] = Vector(SHUFFLE(west, east, 0, 8, 1, 9, 2, 10, 3, 11));
      rows[4 + band] = Vector(SHUFFLE(west, east, 4, 12, 5, 13, 6, 14, 7, 15));
    }
    transpose(rows);
    transpose(rows + 4);
  }

  // Makes a leaf of the central 16 bits of the central 16 rows.
  static void store(Vector* rows, Cells& centre) {
    // Each lane gets the central bits of two rows, with the upper row's in its low half.
    Vector pairs[4];
    for (int j = 0; j < 4; ++j)
      pairs[j] = ((rows[2 * j] >> 8) & 0xFFFF) | ((rows[2 * j + 1] >> 8) << 16);
    // After this, `pairs[i]` holds band i in order. The central rows are bands 1 and 2.
    transpose(pairs);
    std::memcpy(centre.rows, pairs + 1, sizeof centre.rows);
  }
};

}  // namespace
}  // namespace hashlife
