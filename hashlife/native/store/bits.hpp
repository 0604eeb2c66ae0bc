// A non-negative number of any size, which the kernel only ever reads or writes a bit at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace hashlife {

struct Bits {
  std::string bytes;  // Lowest first.

  // This copies the number's own bytes, which are lowest first on a little-endian processor.
  static Bits of(uint64_t number) { return {{reinterpret_cast<char*>(&number), sizeof number}}; }

  bool operator[](int bit) const {
    const size_t byte = static_cast<size_t>(bit) / 8;
    return byte < bytes.size() && ((bytes[byte] >> (bit % 8)) & 1);
  }

  // The lowest `count` bits, for a count of at most 8.
  int low(int count) const { return bytes.empty() ? 0 : bytes[0] & ((1 << count) - 1); }

  // The number itself, or `most` if that is less.
  uint64_t at_most(uint64_t most) const {
    uint64_t number = 0;
    for (size_t byte = bytes.size(); byte-- > 0;) {
      // The test comes before the shift, which might otherwise overflow.
      if (number > (most >> 8)) return most;
      number = (number << 8) | static_cast<uint8_t>(bytes[byte]);
    }
    return number < most ? number : most;
  }

  // If the number is 2^n - 1, this is n.
  std::optional<int> length_if_all_ones() const {
    int length = 0;
    while ((*this)[length]) ++length;
    for (int bit = length; bit < 8 * static_cast<int>(bytes.size()); ++bit)
      if ((*this)[bit]) return std::nullopt;
    return length;
  }

  void set(int bit) {
    const size_t byte = static_cast<size_t>(bit) / 8;
    if (byte >= bytes.size()) bytes.resize(byte + 1);
    bytes[byte] = static_cast<char>(bytes[byte] | (1 << (bit % 8)));
  }
};

}  // namespace hashlife
