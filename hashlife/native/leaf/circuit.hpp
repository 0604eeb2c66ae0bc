// A rule as a circuit, found for each rule when it is first used.
//
// Its inputs are the nine cells of a neighbourhood and the four bits of their count. A rule that
// only counts thus needs a handful of gates, and one with a few letters not many more.
//
// There is one kind of gate, so that running a circuit takes no decisions: it turns a running value
// into `(value & mask) ^ flip`. A chain of them keeps that value in registers.
#pragma once

#include <bitset>
#include <cstdint>

namespace hashlife {

// From bit 8 down, a neighbourhood's number reads NW N NE W centre E SW S SE.
inline constexpr uint32_t kNeighbourhoods = 512;
using TruthTable = std::bitset<kNeighbourhoods>;

// The vector paths read this, so it is plain data.
struct Circuit {
  // The first nine wires are the cells, by their bit in a neighbourhood's number.
  using Wire = uint8_t;
  static constexpr Wire kCentre = 4, kOnes = 9, kInputs = 13, kClear = 13, kSet = 14, kSpare = 15;
  static constexpr int kMostWires = 192;

  // Telling all neighbourhoods apart takes one split less than there are, of up to two gates each.
  // An input may also need a gate for its complement.
  static constexpr int kMostGates = 2 * kNeighbourhoods + kInputs;

  struct Gate {
    Wire mask, flip;
  };

  // The last chain's output is the centre cell itself.
  struct Chain {
    Wire start, gate_count, output;
  };

  Gate gates[kMostGates];
  Chain chains[kMostGates];
  int chain_count;
  bool reads_count, reads_neighbours;
  int cost;  // About how many instructions a vector takes for a generation.

  // The same rule for byte shuffles, which are quicker than a large circuit. A neighbourhood's
  // upper two rows choose one of 64 bytes, and its last row a bit. Each table of 16 is held as its
  // difference from the one before.
  uint8_t tables[4][16];
  static constexpr int kTablesCost = 110;
};

Circuit circuit_for(const TruthTable& next);

}  // namespace hashlife
