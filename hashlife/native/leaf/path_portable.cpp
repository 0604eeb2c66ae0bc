// The portable path: the compiler's generic 128-bit vectors, which are SSE2 or NEON.
#include "leaf/base_128.hpp"

namespace hashlife {
namespace {

using Wide128 = uint64_t __attribute__((vector_size(16)));

struct Portable {
  static constexpr bool kHasTernary = false;
  static constexpr bool kHasLookUp = false;
};

}  // namespace

constinit const VectorPath kPortablePath = path_of<Base128, Wide128, Portable>("portable");

}  // namespace hashlife
