// The AVX-512 path, under the same restriction as path_avx2.cpp. It has only two instructions of
// its own, so the kernel's test can run all the rest on any processor.
//
// Base squares stay in 256 bits. They come a few at a time among lookups, which the lower clock
// rate that some processors take for 512 bits would slow.
#ifdef __x86_64__
#include "leaf/base_256.hpp"

namespace hashlife {
namespace {

using Wide512 = uint64_t __attribute__((vector_size(64)));

struct Avx512 {
  static constexpr bool kHasTernary = true;
  static constexpr bool kHasLookUp = true;

  template <class Bytes>
  static Bytes look_up(Bytes table, Bytes index) {
    if constexpr (sizeof(Bytes) == sizeof(__m512i))
      return Bytes(_mm512_shuffle_epi8(__m512i(table), __m512i(index)));
    else
      return Bytes(_mm256_shuffle_epi8(__m256i(table), __m256i(index)));
  }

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
