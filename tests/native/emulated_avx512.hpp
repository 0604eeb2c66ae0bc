// The AVX-512 path for any processor: the same gates on vectors as wide, with its two instructions
// spelled out.
#pragma once

#include "leaf/base_128.hpp"

namespace hashlife {
namespace {

struct EmulatedAvx512 {
  static constexpr bool kHasTernary = true;
  static constexpr bool kHasLookUp = true;

  template <int kTable, class Vector>
  [[gnu::noinline]] static Vector ternary(const Vector& a, const Vector& b, const Vector& c) {
    Vector result{};
    for (int row = 0; row < 8; ++row) {  // Each row of the truth table is one value of a, b and c.
      const Vector matches = ((row & 4) ? a : ~a) & ((row & 2) ? b : ~b) & ((row & 1) ? c : ~c);
      if (kTable >> row & 1) result |= matches;
    }
    return result;
  }

  template <class Bytes>
  [[gnu::noinline]] static Bytes look_up(const Bytes& table, const Bytes& index) {
    Bytes found{};
    for (unsigned i = 0; i < sizeof(Bytes); ++i)
      if (index[i] < 128) found[i] = table[i / 16 * 16 + index[i] % 16];
    return found;
  }
};

using Wide512 = uint64_t __attribute__((vector_size(64)));

constexpr VectorPath kEmulatedAvx512Path = path_of<Base128, Wide512, EmulatedAvx512>("emulated");

}  // namespace
}  // namespace hashlife
