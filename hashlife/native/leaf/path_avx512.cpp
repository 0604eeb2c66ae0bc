// The AVX-512 *path*, which is the functions that step cells, compiled for that instruction set. It
// is used only where the processor has AVX-512. This file must not use an inline function that
// other files share, as the linker might give them its copy, which other processors cannot run.
//
// Base squares, the 32x32 squares at which the recursion ends, are still stepped in vectors of 256
// bits. Some processors lower their clock rate after using 512 bits. Base squares come a few at a
// time between lookups of macrocells, so that would slow the lookups too.
#ifdef __x86_64__
#include "leaf/base_256.hpp"

namespace hashlife {
namespace {

// Eight rows of 64 cells.
using Wide512 = uint64_t __attribute__((vector_size(64)));

// The two instructions that the gates ask of AVX-512, each for vectors of 512 or 256 bits. The
// kernel's test emulates just these two, and so can run the same gates on any processor.
struct Avx512 {
  static constexpr bool kHasTernary = true;
  static constexpr bool kHasLookUp = true;

  // Each byte of `index` chooses a byte of `table`, within the same group of 16.
  template <class Bytes>
  static Bytes look_up(Bytes table, Bytes index) {
    if constexpr (sizeof(Bytes) == sizeof(__m512i))
      return Bytes(_mm512_shuffle_epi8(__m512i(table), __m512i(index)));
    else
      return Bytes(_mm256_shuffle_epi8(__m256i(table), __m256i(index)));
  }

  // Computes any function of three vectors, bit by bit. kTable is the function's truth table.
  template <int kTable, class Vector>
  static Vector ternary(Vector a, Vector b, Vector c) {
    if constexpr (sizeof(Vector) == sizeof(__m512i))
      return Vector(_mm512_ternarylogic_epi64(__m512i(a), __m512i(b), __m512i(c), kTable));
    else
      return Vector(_mm256_ternarylogic_epi64(__m256i(a), __m256i(b), __m256i(c), kTable));
  }
};

}  // namespace

constinit const VectorPath kAvx512Path = path_of<Base256, Wide512, Avx512>("avx512");

}  // namespace hashlife
#endif
