// The AVX2 path. Only this file is compiled for AVX2, and it runs only where the processor has it,
// so it must not use an inline function that other files share.
#ifdef __x86_64__
#include "leaf/base_256.hpp"

namespace hashlife {
namespace {

using Wide256 = uint64_t __attribute__((vector_size(32)));

struct Avx2 {
  static constexpr bool kHasTernary = false;
  static constexpr bool kHasLookUp = true;

  template <class Bytes>
  static Bytes look_up(Bytes table, Bytes index) {
    return Bytes(_mm256_shuffle_epi8(__m256i(table), __m256i(index)));
  }
};

}  // namespace

constinit const VectorPath kAvx2Path = path_of<Base256, Wide256, Avx2>("avx2");

}  // namespace hashlife
#endif
