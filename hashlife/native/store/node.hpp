// The macrocell, and the idea that rests on it.
//
// A macrocell of level k is a square 2^k cells wide. A leaf (level 4) holds its 16x16 cells as
// bits; a branch holds four macrocells of the level below. Only the store makes them, and it never
// makes the same one twice, so equal content means equal id, and a pattern that repeats itself in
// space is small however large its area.
//
// Nothing travels faster than one cell a generation, so a level-k square alone decides its central
// half for the next 2^(k-2) generations. That future centre is its *result*. It is built from
// thirteen results of the level below, in two rounds that each cover half of the time, and is then
// remembered in the branch. A pattern that repeats itself in time is therefore cheap too, and the
// time covered doubles with every level.
//
//        x ->                 bit 0 of a row is its west end
//     y  +----+----+
//     |  | nw | ne |          rows[0] is the north edge
//     v  +----+----+
//        | sw | se |
//        +----+----+
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "platform/intrinsics.hpp"

namespace hashlife {

static_assert(std::endian::native == std::endian::little, "rows are packed low byte first");

inline void require(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(what);
}

// The top bit of an id tells a leaf from a branch. So the level of a non-empty macrocell follows
// from its id: it is that of a leaf, or one more than that of its children.
enum Id : uint32_t {};
inline constexpr uint32_t kLeafBit = 1u << 31;
inline constexpr Id kEmpty{0};             // Empty space, at every level.
inline constexpr Id kUnknown{0xFFFFFFFF};  // A result that nobody has computed.
inline constexpr Id kClaimed{0xFFFFFFFE};  // A result that some thread is computing.

inline constexpr int kLeafLevel = 4;
inline constexpr int kLeafSide = 16;

constexpr bool is_leaf(Id id) { return (id & kLeafBit) != 0; }
constexpr bool is_known(Id result) { return result < kClaimed; }  // Neither claimed nor unknown.
constexpr uint32_t index_of(Id id) { return id & ~kLeafBit; }     // The node's number in its table.

// Two ids make one word, which may serve as a key.
inline uint64_t pack(Id low, uint32_t high) { return low | (uint64_t{high} << 32); }
inline Id low_of(uint64_t pair) { return Id(pair); }
inline Id high_of(uint64_t pair) { return Id(pair >> 32); }

// This stands in for std::popcount, which on plain x86-64 is a call into a library. It counts the
// set bits in each pair, then each four, then each byte, and the product sums the bytes in its top
// byte.
constexpr uint32_t count_bits(uint64_t word) {
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F;
  return static_cast<uint32_t>((word * 0x0101010101010101) >> 56);
}

// Calls `visit` with the place of each bit that is set, lowest first.
void each_bit(auto bits, auto visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Calls `visit(begin, end)` for each run of set bits, lowest first. Bit 31 must be clear.
void each_run_of_bits(uint32_t bits, auto visit) {
  while (bits) {
    // Adding the lowest bit of a run carries through it, and sets the bit just beyond.
    const int begin = std::countr_zero(bits);
    const uint32_t carried = bits + (1u << begin);
    visit(begin, std::countr_zero(carried));
    bits &= carried;
  }
}

// The divisor must be positive.
inline int64_t floor_divided(int64_t a, int64_t divisor) {
  return (a < 0 ? a - (divisor - 1) : a) / divisor;
}

inline uint64_t hash_words(uint64_t a, uint64_t b) {
  return fold_multiply(a ^ 0x9E3779B97F4A7C15, b ^ 0xD1B54A32D192ED03);
}

// The four quarters of a square, which are the children of a branch.
struct Quad {
  Id nw, ne, sw, se;

  // The hot loops move ids two or four at a time, which the compiler does not find for itself.
  // A *lane* is one id, in the order above. A *row* is two ids side by side, read as one word.
  using Lanes = uint32_t __attribute__((vector_size(16)));
  using Rows = uint64_t __attribute__((vector_size(16)));
  Lanes lanes() const { return std::bit_cast<Lanes>(*this); }
  uint64_t north() const { return row_at(&nw); }
  uint64_t south() const { return row_at(&sw); }
  static uint64_t row_at(const Id* west) {
    uint64_t row;
    std::memcpy(&row, west, sizeof row);
    return row;
  }

  std::array<Id, 4> ids() const { return {nw, ne, sw, se}; }
  bool empty() const { return (north() | south()) == 0; }
  uint64_t hash() const { return hash_words(north(), south()); }
  bool operator==(const Quad& other) const {
    return ((north() ^ other.north()) | (south() ^ other.south())) == 0;
  }
};

// The squares that straddle neighbouring squares: `between_columns` is the east half of `west`
// beside the west half of `east`. SHUFFLE numbers the lanes of its first input 0 to 3, and those of
// its second 4 to 7.
inline Quad between_columns(const Quad& west, const Quad& east) {
  return std::bit_cast<Quad>(SHUFFLE(west.lanes(), east.lanes(), 1, 4, 3, 6));
}
inline Quad between_rows(const Quad& north, const Quad& south) {
  return std::bit_cast<Quad>(SHUFFLE(north.lanes(), south.lanes(), 2, 3, 4, 5));
}
inline Quad middle_of(const Quad& nw, const Quad& ne, const Quad& sw, const Quad& se) {
  return between_rows(between_columns(nw, ne), between_columns(sw, se));
}

// The cells of a leaf.
struct alignas(32) Cells {
  uint16_t rows[kLeafSide];

  // The four rows that begin with row 4i.
  uint64_t word(int i) const {
    uint64_t four_rows;
    std::memcpy(&four_rows, rows + 4 * i, sizeof four_rows);
    return four_rows;
  }
  bool empty() const { return (word(0) | word(1) | word(2) | word(3)) == 0; }
  uint64_t population() const {
    return count_bits(word(0)) + count_bits(word(1)) + count_bits(word(2)) + count_bits(word(3));
  }
  void each_live(auto visit) const {
    for (int y = 0; y < kLeafSide; ++y) each_bit(rows[y], [&](int x) { visit(x, y); });
  }
  uint64_t hash() const {
    // Live cells are sparse and local, so one round of mixing leaves too many collisions.
    return hash_words(hash_words(word(0), word(1)), hash_words(word(2), word(3)));
  }
  bool operator==(const Cells& other) const {
    return ((word(0) ^ other.word(0)) | (word(1) ^ other.word(1)) | (word(2) ^ other.word(2)) |
            (word(3) ^ other.word(3))) == 0;
  }
};

// Cuts a leaf-sized square out of four leaves. Its north-west corner is (x, y), each from 0 to
// kLeafSide.
inline Cells cutout_of(const Cells& nw, const Cells& ne, const Cells& sw, const Cells& se, int x,
                       int y) {
  uint16_t shifted[2 * kLeafSide];
  for (int row = 0; row < kLeafSide; ++row) {
    shifted[row] = static_cast<uint16_t>((nw.rows[row] | (uint32_t{ne.rows[row]} << 16)) >> x);
    shifted[kLeafSide + row] =
        static_cast<uint16_t>((sw.rows[row] | (uint32_t{se.rows[row]} << 16)) >> x);
  }
  Cells cutout;
  std::memcpy(cutout.rows, shifted + y, sizeof cutout.rows);
  return cutout;
}

// The two kinds of node, as the store's tables hold them. A node's *key* is its content, by which
// it is looked up. Its id is its number in its table, with kIdBit added.
struct Leaf {
  using Key = Cells;
  static constexpr uint32_t kIdBit = kLeafBit;
  static Leaf made_of(const Cells& cells) { return {cells}; }

  Cells key;
};

struct Branch {
  using Key = Quad;
  static constexpr uint32_t kIdBit = 0;
  static Branch made_of(const Quad& children) { return {children, kUnknown}; }

  Quad key;
  Id result;
};

// A macrocell with its level. The id alone is not enough, as kEmpty stands for every level.
struct Square {
  Id id;
  int level;
};

}  // namespace hashlife
