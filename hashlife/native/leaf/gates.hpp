// One generation on vectors, written once for every width: each bit of a vector is one cell, and
// logic gates count all their neighbours at once.
//
// A lane is one row of cells. With V vectors, lane i of vector j is row V*i + j, so the rows above
// and below a vector are simply the vectors before and after it. Only the first and the last need
// their lanes moved. Cells near the edge go wrong, but not fast enough to reach the centre.
//
// `Logic` describes an instruction set. If its `kHasTernary` is true, then `ternary<kTable>`
// computes any function of three vectors, given by its truth table. If its `kHasLookUp` is true,
// then `look_up(table, index)` is a byte shuffle. The low four bits of each byte of `index` choose
// a byte of `table`, within the same group of 16. A negative byte of `index` gives 0.
//
// Each instruction set compiles this for itself. Internal linkage keeps the linker from giving one
// of them another's copy.
#pragma once

#include <cstring>
#include <utility>

#include "leaf/circuit.hpp"
#include "platform/intrinsics.hpp"

namespace hashlife {
namespace {

template <class Vector>
constexpr unsigned kLanes = sizeof(Vector) / sizeof(Vector{}[0]);

// Lane i of the result is lane `Source{}(i)` of a and b, laid end to end.
template <class Source, class Vector>
[[gnu::always_inline]] inline Vector shuffled(Vector a, Vector b) {
  return [&]<unsigned... kLane>(std::integer_sequence<unsigned, kLane...>) {
    return SHUFFLE(a, b, Source{}(kLane)...);
  }(std::make_integer_sequence<unsigned, kLanes<Vector>>{});
}

template <unsigned kBy, unsigned kCount>
struct Rotation {
  constexpr unsigned operator()(unsigned lane) const { return (lane + kBy) % kCount; }
};

template <class Vector>
Vector lanes_up(Vector v) {
  return shuffled<Rotation<1, kLanes<Vector>>>(v, v);
}
template <class Vector>
Vector lanes_down(Vector v) {
  return shuffled<Rotation<kLanes<Vector> - 1, kLanes<Vector>>>(v, v);
}

// Applies a formula of three bits. The formula's value on the bytes 0xF0, 0xCC and 0xAA is its
// truth table.
template <class Logic, class Formula, class Vector>
[[gnu::always_inline]] inline Vector gate(Formula formula, Vector a, Vector b, Vector c) {
  if constexpr (Logic::kHasTernary)
    return Logic::template ternary<Formula{}(0xF0, 0xCC, 0xAA) & 0xFF>(a, b, c);
  else
    return formula(a, b, c);
}
#define GATE(formula, ...) gate<Logic>([](auto a, auto b, auto c) { return formula; }, __VA_ARGS__)

// Unrolled, an array of vectors can stay in registers, and a copy is not left to memcpy.
#define EACH_VECTOR _Pragma("GCC unroll 32") for (int j = 0; j < kVectors; ++j)

// A count from 0 to 3 for every cell.
template <class Vector>
struct Sum {
  Vector ones, twos;
};

template <class Logic, class Vector>
[[gnu::always_inline]] inline Sum<Vector> add(Vector x, Vector y, Vector z) {
  return {GATE(a ^ b ^ c, x, y, z), GATE((a & b) | ((a ^ b) & c), x, y, z)};
}

// Calls `visit` with each vector's number, and the sums of three cells above, in and below it.
template <class Logic, int kVectors, class Vector, class Visit>
[[gnu::always_inline]] inline void each_sum(const Vector* rows, Visit visit) {
  const auto sum_of = [&](int j) { return add<Logic>(rows[j] << 1, rows[j] >> 1, rows[j]); };
  const Sum<Vector> first = sum_of(0), last = sum_of(kVectors - 1);
  Sum<Vector> above{lanes_down(last.ones), lanes_down(last.twos)};
  Sum<Vector> own = first;
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; ++j) {
    Sum<Vector> below;
    if (j + 2 < kVectors)
      below = sum_of(j + 1);
    else if (j + 1 < kVectors)
      below = last;
    else
      below = {lanes_up(first.ones), lanes_up(first.twos)};
    visit(j, above, own, below);
    above = own;
    own = below;
  }
}

template <class Logic>
struct LifeGates {
  template <int kVectors, class Vector>
  [[gnu::always_inline]] static void step(const Circuit&, Vector* rows, int generations) {
    while (generations-- > 0)
      each_sum<Logic, kVectors>(rows, [&](int j, auto above, auto own, auto below) {
        rows[j] = next(above, own, below, rows[j]);
      });
  }

  template <class Vector>
  [[gnu::always_inline]] static Vector next(Sum<Vector> above, Sum<Vector> own, Sum<Vector> below,
                                            Vector row) {
    if constexpr (Logic::kHasTernary) {
      const Sum<Vector> ones = add<Logic>(above.ones, below.ones, own.ones);
      const Sum<Vector> twos = add<Logic>(above.twos, below.twos, own.twos);
      // The count includes the cell itself. Where it is odd, `mark` is set if it is 3. Where it is
      // even, `mark` is set if it is neither 4 nor 0.
      const Vector lone = GATE((a ^ b ^ c) & ~(a & b & c), ones.twos, twos.ones, twos.twos);
      const Vector mark = GATE((a & ~b) | (~a & b & ~c), lone, twos.twos, ones.ones);
      return GATE((a & b) | (~a & ~b & c), mark, ones.ones, row);
    } else {
      // With two or three neighbours, exactly one of the four twos is set.
      const Sum<Vector> beside{row << 1 ^ row >> 1, row << 1 & row >> 1};
      const Sum<Vector> ones = add<Logic>(above.ones, below.ones, beside.ones);
      const Vector odd = above.twos ^ below.twos ^ beside.twos ^ ones.twos;
      const Vector not_three = (above.twos | below.twos) ^ (beside.twos | ones.twos);
      return odd & not_three & (ones.ones | row);
    }
  }
};

// Runs any rule's circuit. Each gate goes over many vectors, which hides the cost of reading it.
template <class Logic>
struct CircuitGates {
  template <int kVectors, class Vector>
  static void step(const Circuit& circuit, Vector* rows, int generations) {
    // The nine cells take three arrays, one for each column: the cells to the north and south are
    // the same array, read one vector off. Every later wire has an array of its own.
    constexpr int kColumn = kVectors + 2;
    constexpr int kFirstOwn = 3 * kColumn - Circuit::kOnes * kVectors;
    Vector memory[kFirstOwn + Circuit::kMostWires * kVectors];
    static constexpr auto kOffsets = [] {
      struct {
        size_t of[Circuit::kMostWires];
      } offsets{};
      for (size_t number = 0; number < Circuit::kMostWires; ++number)
        offsets.of[number] =
            sizeof(Vector) * (number < Circuit::kOnes ? number % 3 * kColumn + 2 - number / 3
                                                      : kFirstOwn + number * kVectors);
      return offsets;
    }();
    const auto wire = [&](Circuit::Wire number) {
      char* place = reinterpret_cast<char*>(memory) + kOffsets.of[number];
      // Left to itself, the compiler would index each operand, which costs an extra instruction.
      asm("" : "+r"(place));
      return reinterpret_cast<Vector*>(place);
    };

    Vector* const centre = wire(Circuit::kCentre);
    EACH_VECTOR {
      wire(Circuit::kClear)[j] = Vector{};
      wire(Circuit::kSet)[j] = ~Vector{};
    }
    EACH_VECTOR centre[j] = rows[j];
    while (generations-- > 0) {
      if (circuit.reads_neighbours) {
        centre[-1] = lanes_down(centre[kVectors - 1]);
        centre[kVectors] = lanes_up(centre[0]);
        // Shifting left brings in the west neighbour.
#pragma GCC unroll 34
        for (int j = -1; j <= kVectors; ++j) {
          centre[j + kColumn] = centre[j] << 1;
          centre[j - kColumn] = centre[j] >> 1;
        }
      }
      if (circuit.reads_count) count<kVectors>(centre, wire(Circuit::kOnes));
      const Circuit::Gate* next = circuit.gates;
      for (int number = 0; number < circuit.chain_count; ++number) {
        const Circuit::Chain chain = circuit.chains[number];
        Vector value[kVectors];
        const Vector* const start = wire(chain.start);
        EACH_VECTOR value[j] = start[j];
        for (const Circuit::Gate* const end = next + chain.gate_count; next != end; ++next) {
          const Vector* const mask = wire(next->mask);
          const Vector* const flip = wire(next->flip);
          if constexpr (Logic::kHasTernary) {
            EACH_VECTOR value[j] = GATE((a & b) ^ c, value[j], mask[j], flip[j]);
          } else {
            // Loads are what a gate costs, so a half that would change nothing is left out.
            if (next->mask != Circuit::kSet) EACH_VECTOR value[j] &= mask[j];
            if (next->flip != Circuit::kClear) EACH_VECTOR value[j] ^= flip[j];
          }
        }
        Vector* const output = wire(chain.output);
        EACH_VECTOR output[j] = value[j];
      }
    }
    EACH_VECTOR rows[j] = centre[j];
  }

  template <int kVectors, class Vector>
  [[gnu::always_inline]] static void count(const Vector* rows, Vector* bits) {
    each_sum<Logic, kVectors>(rows, [&](int j, auto above, auto own, auto below) {
      const Sum<Vector> ones = add<Logic>(above.ones, below.ones, own.ones);
      const Sum<Vector> twos = add<Logic>(above.twos, below.twos, own.twos);
      bits[j] = ones.ones;
      bits[j + kVectors] = ones.twos ^ twos.ones;
      bits[j + 2 * kVectors] = GATE((a & b) ^ c, ones.twos, twos.ones, twos.twos);
      bits[j + 3 * kVectors] = GATE(a & b & c, ones.twos, twos.ones, twos.twos);
    });
  }
};

// Looks each neighbourhood up, one cell of every byte at a time.
template <class Logic>
struct TableGates {
  template <int kVectors, class Vector>
  static void step(const Circuit& circuit, Vector* rows, int generations) {
    typedef uint8_t Bytes __attribute__((vector_size(sizeof(Vector))));
    static constexpr uint8_t kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    Bytes tables[4], bits;
    for (size_t half = 0; half < sizeof(Bytes); half += 16) {
      std::memcpy(reinterpret_cast<char*>(&bits) + half, kBits, 16);
      for (int i = 0; i < 4; ++i)
        std::memcpy(reinterpret_cast<char*>(tables + i) + half, circuit.tables[i], 16);
    }
    while (generations-- > 0) {
      const Vector below_last = lanes_up(rows[0]);
      Vector above = lanes_down(rows[kVectors - 1]);
#pragma GCC unroll 1
      for (int j = 0; j < kVectors; ++j) {
        const Vector own = rows[j];
        const Vector below = j + 1 < kVectors ? rows[j + 1] : below_last;
        Bytes later{};
#pragma GCC unroll 8
        for (int west = 0; west < 8; ++west) {
          // The three cells above go to bits 0 to 2, and the three of this row to bits 3 to 5.
          const Vector middle = west < 3 ? own << (3 - west) : own >> (west - 3);
          const Bytes upper = (Bytes(above >> west) & 0b000'111) | (Bytes(middle) & 0b111'000);
          // The tables past the right one are given a negative index.
          const Bytes byte =
              Logic::look_up(tables[0], upper) ^ Logic::look_up(tables[1], upper - 16) ^
              Logic::look_up(tables[2], upper - 32) ^ Logic::look_up(tables[3], upper - 48);
          const Bytes bit = Logic::look_up(bits, Bytes(below >> west) & 7);
          later |= Bytes((byte & bit) == bit) & kBits[west];
        }
        above = own;
        rows[j] = Vector(later) << 1;
      }
    }
  }
};

#undef EACH_VECTOR
#undef GATE

}  // namespace
}  // namespace hashlife
