// One generation on vectors, written once for every width: each bit of a vector is one cell, and
// logic gates count all their neighbours at once.
//
// A *lane* is one element of a vector. It holds one row of cells, with the westmost in its lowest
// bit. A square is an array of V vectors, in which lane i of vector j is row V*i + j. So the rows
// above and below a vector are simply the vectors before and after it. The array wraps round: above
// the first vector is the last, moved by one lane, and likewise below the last is the first. Cells
// near the square's edge get wrong neighbours, but the error spreads by only one cell in a
// generation, and callers keep only the centre.
//
// There are three ways to step: LifeGates, CircuitGates and TableGates. Each has a `step`, which
// advances the `kVectors` vectors of `rows` in place.
//
// `Logic` describes an instruction set. If its `kHasTernary` is true, then `ternary<kTable>`
// computes any function of three vectors, given by its truth table. If its `kHasLookUp` is true,
// then `look_up(table, index)` is a byte shuffle. The low four bits of each byte of `index` choose
// a byte of `table`, within the same group of 16. A negative byte of `index` gives 0.
//
// This file is compiled once for each instruction set. Its namespace is unnamed, so that the linker
// cannot give one of them the code that was compiled for another.
#pragma once

#include <cstring>
#include <utility>

#include "leaf/circuit.hpp"
#include "platform/intrinsics.hpp"

namespace hashlife {
namespace {

template <class Vector>
constexpr unsigned kLanes = sizeof(Vector) / sizeof(Vector{}[0]);

// Picks lanes from `a` and `b`, which are numbered through `a` and then on through `b`. Lane i of
// the result is the one whose number is `Source{}(i)`.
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

// `lanes_up` gives each lane the row of the next lane, and `lanes_down` that of the previous one.
// The row that falls off one end comes in at the other.
template <class Vector>
Vector lanes_up(Vector v) {
  return shuffled<Rotation<1, kLanes<Vector>>>(v, v);
}
template <class Vector>
Vector lanes_down(Vector v) {
  return shuffled<Rotation<kLanes<Vector> - 1, kLanes<Vector>>>(v, v);
}

// Applies a bitwise formula to three vectors, in one instruction if there is one. The eight bit
// positions of 0xF0, 0xCC and 0xAA hold every combination of three bits, so the formula's value on
// those bytes is its truth table.
template <class Logic, class Formula, class Vector>
[[gnu::always_inline]] inline Vector gate(Formula formula, Vector a, Vector b, Vector c) {
  if constexpr (Logic::kHasTernary)
    return Logic::template ternary<Formula{}(0xF0, 0xCC, 0xAA) & 0xFF>(a, b, c);
  else
    return formula(a, b, c);
}

// In GATE(formula, x, y, z), the formula refers to x, y and z as a, b and c.
#define GATE(formula, ...) gate<Logic>([](auto a, auto b, auto c) { return formula; }, __VA_ARGS__)

// Repeats a statement for each vector's number, j. The loop is unrolled, so that an array of
// vectors can stay in registers, and so that the compiler does not turn a copy into a call of
// memcpy.
#define EACH_VECTOR _Pragma("GCC unroll 32") for (int j = 0; j < kVectors; ++j)

// A count from 0 to 3 for every cell, as its two binary digits.
template <class Vector>
struct Sum {
  Vector ones, twos;
};

template <class Logic, class Vector>
[[gnu::always_inline]] inline Sum<Vector> add(Vector x, Vector y, Vector z) {
  return {GATE(a ^ b ^ c, x, y, z), GATE((a & b) | ((a ^ b) & c), x, y, z)};
}

// Calls `visit(j, above, own, below)` for each vector j. `own` counts each cell with its west and
// east neighbours, and `above` and `below` count the three cells above it and the three below.
// `visit` may overwrite vector j, as that vector has already been summed.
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

// The rule B3/S23, with gates chosen for it alone.
template <class Logic>
struct LifeGates {
  template <int kVectors, class Vector>
  [[gnu::always_inline]] static void step(const Circuit&, Vector* rows, int generations) {
    while (generations-- > 0)
      each_sum<Logic, kVectors>(rows, [&](int j, auto above, auto own, auto below) {
        // The rule treats the two sides alike. Exchanging them for an odd vector gives it the same
        // pair of rows as the even one before, so the compiler adds that pair only once.
        if (j % 2 == 1) std::swap(above, below);
        rows[j] = next(above, own, below, rows[j]);
      });
  }

  // The next generation of `row`, given its sums from `each_sum`.
  template <class Vector>
  [[gnu::always_inline]] static Vector next(Sum<Vector> above, Sum<Vector> own, Sum<Vector> below,
                                            Vector row) {
    if constexpr (Logic::kHasTernary) {
      const Sum<Vector> ones = add<Logic>(above.ones, below.ones, own.ones);
      const Sum<Vector> twos = add<Logic>(above.twos, below.twos, own.twos);
      // The count of all nine cells is ones.ones + 2 * (ones.twos + twos.ones) + 4 * twos.twos. A
      // cell will be alive if that count is 3, or if it is 4 and the cell is alive now.
      //
      // `lone` is set where exactly one of the last three bits is. For an odd count, `mark` is set
      // only at 3. For an even count, it is clear only at 4 and 0, and no live cell counts 0.
      const Vector lone = GATE((a ^ b ^ c) & ~(a & b & c), ones.twos, twos.ones, twos.twos);
      const Vector mark = GATE((a & ~b) | (~a & b & ~c), lone, twos.twos, ones.ones);
      return GATE((a & b) | (~a & ~b & c), mark, ones.ones, row);
    } else {
      // The count of the six cells in `own` and `below` is pair_odd + 2 * pair.ones + 4 *
      // pair.twos.
      const Vector pair_odd = own.ones ^ below.ones;
      const Sum<Vector> pair = add<Logic>(own.twos, below.twos, own.ones & below.ones);
      // A cell will be alive if the count of all nine is 3, or if it is 4 and the cell is alive
      // now. So that count must be odd or the cell alive, and then it is enough that it be 3 or 4.
      //
      // If either `pair_odd` or `above.ones` is set, they add 1 or 2, and the rest must add 2: just
      // one of `pair.ones` and `above.twos` is set, and `pair.twos` is not. If neither is set, the
      // rest must add 4: either both of those two are set, or only `pair.twos` is.
      const Vector either_odd = pair_odd | above.ones;
      const Vector twos_fit = ~(either_odd ^ pair.ones ^ above.twos);
      const Vector fours_fit = pair.twos ^ (either_odd | above.twos);
      return ((pair_odd ^ above.ones) | row) & twos_fit & fours_fit;
    }
  }
};

// Runs any rule's circuit (see circuit.hpp). A *wire* holds one bit for each cell, and so is an
// array of vectors. A *chain* reads a wire, passes that value through some gates, and writes it to
// a wire. Each gate is applied to all the vectors in turn, which spreads the cost of fetching it.
template <class Logic>
struct CircuitGates {
  template <int kVectors, class Vector>
  static void step(const Circuit& circuit, Vector* rows, int generations) {
    // Wires 0 to 8 are the nine cells of the neighbourhood, from SE back to NW. They share three
    // arrays, for the east, middle and west columns. Each of those has an extra vector at each end,
    // so a column's north, middle and south cells are its array read from place 0, 1 and 2. Every
    // later wire has an array of its own.
    constexpr int kCellWires = Circuit::kOnes;
    constexpr int kColumn = kVectors + 2;
    constexpr int kAllColumns = 3 * kColumn;
    Vector memory[kAllColumns + (Circuit::kMostWires - kCellWires) * kVectors];
    // Where each wire begins in `memory`, in bytes.
    static constexpr auto kOffsets = [] {
      struct {
        size_t of[Circuit::kMostWires];
      } offsets{};
      for (size_t number = 0; number < Circuit::kMostWires; ++number)
        offsets.of[number] =
            sizeof(Vector) * (number < kCellWires ? (number % 3) * kColumn + (2 - number / 3)
                                                  : kAllColumns + (number - kCellWires) * kVectors);
      return offsets;
    }();
    const auto wire = [&](Circuit::Wire number) {
      char* place = reinterpret_cast<char*>(memory) + kOffsets.of[number];
      // The empty `asm` makes the compiler hold the finished address in a register. Otherwise it
      // would add the offset to `memory` at each use, which costs an extra instruction.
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
        // Fill in the two ends of the middle column, and then make the other columns from it.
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

  // Counts the live cells among each cell's nine. The count's four binary digits, lowest first, go
  // to the four wires that begin at `bits`.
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

// Looks each neighbourhood up in the rule's 64 bytes. Its upper six cells choose a byte, and its
// lower three choose the bit of that byte which is the next state. A lookup serves one cell in each
// byte of a vector, so eight passes cover all the cells.
template <class Logic>
struct TableGates {
  template <int kVectors, class Vector>
  static void step(const Circuit& circuit, Vector* rows, int generations) {
    typedef uint8_t Bytes __attribute__((vector_size(sizeof(Vector))));
    static constexpr uint8_t kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    // A lookup stays within a group of 16 bytes, so every group gets a copy of each table.
    Bytes tables[4], bits;
    for (size_t group = 0; group < sizeof(Bytes); group += 16) {
      std::memcpy(reinterpret_cast<char*>(&bits) + group, kBits, 16);
      for (int i = 0; i < 4; ++i)
        std::memcpy(reinterpret_cast<char*>(tables + i) + group, circuit.tables[i], 16);
    }
    while (generations-- > 0) {
      const Vector below_last = lanes_up(rows[0]);
      Vector above = lanes_down(rows[kVectors - 1]);
#pragma GCC unroll 1
      for (int j = 0; j < kVectors; ++j) {
        const Vector own = rows[j];
        const Vector below = j + 1 < kVectors ? rows[j + 1] : below_last;
        // Each pass takes the neighbourhoods whose west column is at bit `west` of a byte. It puts
        // their next states at that same bit of `later`, which is one place west of their cells.
        Bytes later{};
#pragma GCC unroll 8
        for (int west = 0; west < 8; ++west) {
          // The three cells above go to bits 0 to 2, and the three of this row to bits 3 to 5.
          const Vector middle = west < 3 ? own << (3 - west) : own >> (west - 3);
          const Bytes upper = (Bytes(above >> west) & 0b000'111) | (Bytes(middle) & 0b111'000);
          // Each table of 16 bytes is held XORed with the one before. So the byte is the XOR of the
          // lookups in its own table and all earlier ones. Later tables get a negative index, and
          // give 0.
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
