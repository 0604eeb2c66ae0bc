// A rule as a circuit, found for each rule when it is first used.
//
// Its inputs are the nine cells of a neighbourhood and the four bits of their count. A rule that
// only counts thus needs a handful of gates, and one with a few of Hensel's letters not many more.
//
// A *wire* is a numbered place that holds one bit for each cell. There is only one kind of gate, so
// that running a circuit takes no decisions. A gate turns a running value into
// `(value & mask) ^ flip`, where `mask` and `flip` are wires. A *chain* reads that value from a
// wire, keeps it in registers through some gates, and then writes it to a wire.
#pragma once

#include <bitset>
#include <cstdint>

namespace hashlife {

// From bit 8 down, a neighbourhood's number reads NW N NE W centre E SW S SE.
inline constexpr uint32_t kNeighbourhoods = 512;
using TruthTable = std::bitset<kNeighbourhoods>;  // A bit for each neighbourhood, by its number.

// This is plain data, as the code that reads it is compiled once for each width of vector.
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

  // A circuit is found by splitting the neighbourhoods by one input after another. Telling all 512
  // apart takes 511 splits, of up to two gates each. An input may also need a gate for its
  // complement.
  static constexpr int kMostGates = 2 * kNeighbourhoods + kInputs;

  struct Gate {
    Wire mask, flip;
  };

  // The chains run in order, and each takes the next `gate_count` of `gates`. That field is a plain
  // number, despite its type. The last chain writes the cell's next state to kCentre.
  struct Chain {
    Wire start, gate_count, output;
  };

  Gate gates[kMostGates];
  Chain chains[kMostGates];
  int chain_count;
  bool reads_count;       // Whether any bit of the count is used.
  bool reads_neighbours;  // Whether any of the eight neighbours is used by itself.
  int cost;               // About how many instructions a vector takes for a generation.

  // The same rule as 64 bytes to be looked up by shuffles, which is quicker than a large circuit. A
  // neighbourhood's upper two rows choose a byte, and its last row a bit of that byte. A shuffle
  // looks among only 16 bytes, so there are four tables. Each is held XORed with the one before, so
  // a byte is found as the XOR of the lookups in its own table and in all earlier ones.
  uint8_t tables[4][16];
  static constexpr int kTablesCost = 110;  // The `cost` of using those tables.
};

// `next` has the next state of the centre cell in each neighbourhood.
Circuit circuit_for(const TruthTable& next);

}  // namespace hashlife
