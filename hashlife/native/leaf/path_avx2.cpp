// The AVX2 *path*, which is the functions that step cells, compiled for that instruction set. It is
// used only where the processor has AVX2. This file must not use an inline function that other
// files share, as the linker might give them its copy, which other processors cannot run.
#ifdef __x86_64__
#include "leaf/base_256.hpp"

namespace hashlife {
namespace {

// Four rows of 64 cells.
using Wide256 = uint64_t __attribute__((vector_size(32)));

// What the gates may ask of AVX2. It has no *ternary* instruction, which would compute any function
// of three vectors. It does have a *look-up*, in which each byte of `index` chooses a byte of
// `table`, within the same group of 16.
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
