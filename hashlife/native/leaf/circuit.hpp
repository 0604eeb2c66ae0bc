// A rule as a circuit, found for each rule when it is first used.
//
// Its inputs are the nine cells of a neighbourhood and the four bits of their count. A rule that
// only counts thus needs a handful of gates, and one with a few of Hensel's letters not many more.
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
  using Wire = uint8_t;

  // The first nine wires are the cells, by their bit in a neighbourhood's number.
  static constexpr Wire kCentre = 4;
  static constexpr Wire kOnes = 9;     // The lowest of the count's four bits.
  static constexpr Wire kInputs = 13;  // How many wires are cells or bits of the count.
  static constexpr Wire kClear = 13;   // This wire is always 0.
  static constexpr Wire kSet = 14;     // This wire is always 1.
  static constexpr Wire kSpare = 15;   // The first wire that is free for a chain's output.
  static constexpr int kMostWires = 192;

  // Telling all 512 neighbourhoods apart takes 511 splits, of up to two gates each. An input may
  // also need a gate for its complement.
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
  bool reads_count;
  bool reads_neighbours;
  int cost;  // About how many instructions a vector takes for a generation.

  // The same rule for byte shuffles, which are quicker than a large circuit. A neighbourhood's
  // upper two rows choose one of 64 bytes, and its last row a bit. Each table of 16 is held as its
  // difference from the one before.
  uint8_t tables[4][16];
  static constexpr int kTablesCost = 110;  // The `cost` of using those tables.
};

Circuit circuit_for(const TruthTable& next);

}  // namespace hashlife
