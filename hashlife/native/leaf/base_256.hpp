// Moving a base square, which is four leaves of 16x16 cells, into and out of four 256-bit vectors.
//
// A vector has eight *lanes* of 32 bits. A row of a leaf has 16 bits, so a leaf fills one vector,
// with a pair of rows in each lane: an even row in the low 16 bits, and the next in the high 16. A
// row of the square takes a whole lane, with its west half in the low 16 bits.
#pragma once

#include <immintrin.h>

#include "leaf/bit_slices.hpp"

namespace hashlife {
namespace {

struct Base256 {
  using Vector = uint32_t __attribute__((vector_size(32)));
  static constexpr int kVectors = 4;

  // A blend with this mask takes its odd elements from the second vector.
  static constexpr int kOddFromSecond = 0xAA;

  // Lane i of the result is lane `lanes[i]` of `v`.
  static Vector permute(Vector v, Vector lanes) {
    return Vector(_mm256_permutevar8x32_epi32(__m256i(v), __m256i(lanes)));
  }

  // Reorders a leaf, so that rows 0 and 1 of every four are in the low half of the vector, and rows
  // 2 and 3 in the high half.
  static __m256i dealt(const Cells& leaf) {
    const Vector pairs = Vector(_mm256_load_si256(reinterpret_cast<const __m256i*>(leaf.rows)));
    return __m256i(permute(pairs, Vector{0, 2, 4, 6, 1, 3, 5, 7}));
  }

  // Puts row 4i + j of the square in lane i of vector j, as the gates want it.
  static void load(const Cells& nw, const Cells& ne, const Cells& sw, const Cells& se,
                   Vector* rows) {
    // Each of these joins one row of every pair in a west leaf to the same row in an east leaf.
    const auto even_rows = [](__m256i west, __m256i east) {
      return _mm256_blend_epi16(west, _mm256_slli_epi32(east, 16), kOddFromSecond);
    };
    const auto odd_rows = [](__m256i west, __m256i east) {
      return _mm256_blend_epi16(_mm256_srli_epi32(west, 16), east, kOddFromSecond);
    };
    const __m256i a = dealt(nw), b = dealt(ne), c = dealt(sw), d = dealt(se);
    // Each vector takes four rows from the north leaves, and then four from the south ones. These
    // codes choose the low 128 bits of both inputs, or the high 128 bits of both.
    constexpr int kLowHalves = 0x20;
    constexpr int kHighHalves = 0x31;
    rows[0] = Vector(_mm256_permute2x128_si256(even_rows(a, b), even_rows(c, d), kLowHalves));
    rows[1] = Vector(_mm256_permute2x128_si256(odd_rows(a, b), odd_rows(c, d), kLowHalves));
    rows[2] = Vector(_mm256_permute2x128_si256(even_rows(a, b), even_rows(c, d), kHighHalves));
    rows[3] = Vector(_mm256_permute2x128_si256(odd_rows(a, b), odd_rows(c, d), kHighHalves));
  }

  // Makes a leaf of the central 16 bits of the central 16 rows, which are in lanes 2 to 5.
  static void store(Vector* rows, Cells& centre) {
    // This packs the central bits of two vectors into pairs of rows. It gives each of the four
    // central pairs twice, so that the last blend can take lanes from two such vectors by turns.
    const auto pairs = [](Vector even, Vector odd) {
      const __m256i both =
          _mm256_blend_epi16(__m256i(even >> 8), __m256i(odd << 8), kOddFromSecond);
      return __m256i(permute(Vector(both), Vector{2, 2, 3, 3, 4, 4, 5, 5}));
    };
    _mm256_store_si256(
        reinterpret_cast<__m256i*>(centre.rows),
        _mm256_blend_epi32(pairs(rows[0], rows[1]), pairs(rows[2], rows[3]), kOddFromSecond));
  }
};

}  // namespace
}  // namespace hashlife
