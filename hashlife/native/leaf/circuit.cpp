// The search for a small circuit that computes a rule.
//
// A *signal* is a function of the neighbourhood: an input, a constant, or the output of a gate
// `(start & mask) ^ flip` on three earlier signals. A Diagram makes signals until one is the rule,
// by splitting the neighbourhoods by the inputs in some *order*. It then gives each signal a wire
// to be held in. Many orders are tried, and the cheapest circuit is kept.
#include "leaf/circuit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <random>
#include <vector>

namespace hashlife {
namespace {

using Wire = Circuit::Wire;

// These costs are in instructions, as Circuit::cost is. A gate takes one for its mask and one for
// its flip, unless that would change nothing.
constexpr int kChainCost = 3;       // For each chain of gates, besides the gates themselves.
constexpr int kCountCost = 26;      // For counting the nine cells, if the count is read.
constexpr int kNeighboursCost = 5;  // For putting the neighbours on wires, if any is read.

// The search for a better order ends once it has compared this many signals, in a few milliseconds.
constexpr size_t kMostComparisons = 800'000;

// Only the first so many signals may be reused, so that the wires cannot run out. Each of those may
// keep a wire to the end. The later ones need just three wires for each level of the splitting: two
// for the sides of the split, and one for the complement of its input.
constexpr size_t kMostSharedSignals = Circuit::kMostWires - 3 * Circuit::kInputs;

// An input that splits the neighbourhoods into two sides. Diagram finds a signal for one side, and
// then corrects it on the other. The *corrected* side is where the input is set, or where it is
// clear if `is_inverted`.
struct Split {
  Wire input;
  bool is_inverted = false;
};
using Order = std::array<Split, Circuit::kInputs>;

// The first order to be tried: the count from its highest bit, the centre, the edges, the corners.
constexpr Order kCountFirst{{{12}, {11}, {10}, {9}, {4}, {7}, {5}, {1}, {3}, {8}, {6}, {0}, {2}}};
constexpr int kCountBits = Circuit::kInputs - Circuit::kOnes;

// A signal's value in every neighbourhood. If a gate makes it, the other fields are the numbers of
// the three signals that the gate reads.
struct Signal {
  TruthTable value;
  size_t start = 0, mask = 0, flip = 0;
};

// The signals that every circuit begins with, each at the number of its wire.
const std::vector<Signal>& inputs() {
  static const std::vector<Signal> signals = [] {
    std::vector<Signal> made(Circuit::kSpare);
    for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
      const uint32_t count = static_cast<uint32_t>(std::popcount(cells));
      // Bit i is the value of wire i in this neighbourhood.
      const uint32_t wires = cells | (count << Circuit::kOnes) | (1u << Circuit::kSet);
      for (size_t wire = 0; wire < made.size(); ++wire)
        made[wire].value[cells] = (wires >> wire) & 1;
    }
    return made;
  }();
  return signals;
}

// Builds a circuit by splitting the neighbourhoods by one input after another, until some signal is
// right for all that are left. This always ends, as the nine cells alone tell all neighbourhoods
// apart. The signal that is right for one side of a split is then corrected on the other side.
class Diagram {
 public:
  Diagram(const TruthTable& next, const Order& order)
      : signals_(inputs()), order_(order), output_(right_for(next, ~TruthTable{}, 0)) {}

  size_t comparisons() const { return comparisons_; }
  Circuit circuit() const;

 private:
  // Returns a signal that equals `wanted` in all of the `cases`, adding gates if it must. The cases
  // are a set of neighbourhoods, which the inputs before `depth` in the order no longer divide.
  size_t right_for(const TruthTable& wanted, const TruthTable& cases, size_t depth) {
    if (const auto known = find(wanted, cases)) return *known;

    // The split is by the next input that really divides the cases.
    TruthTable corrected;
    for (;; ++depth) {
      const TruthTable& input = inputs()[order_[depth].input].value;
      corrected = cases & (order_[depth].is_inverted ? ~input : input);
      if (corrected.any() && corrected != cases) break;
    }
    // The answer will be `(correction & mask) ^ flip`. `flip` is right on the uncorrected side,
    // `mask` is set only on the corrected side, and there `correction` says where `flip` is wrong.
    const size_t flip = right_for(wanted, cases & ~corrected, depth + 1);
    const TruthTable wrong = wanted ^ signals_[flip].value;
    if ((wrong & corrected).none()) return flip;

    const size_t mask = signal_of(order_[depth]);
    // On the corrected side, some signal may equal `wanted` although none equals `wrong`. One gate
    // then makes the correction, as that signal XOR `flip`.
    if (!find(wrong, corrected)) {
      if (const auto known = find(wanted, corrected)) {
        const size_t correction = add(*known, Circuit::kSet, flip);
        return add(correction, mask, flip);
      }
    }
    const size_t correction = right_for(wrong, corrected, depth + 1);
    return add(correction, mask, flip);
  }

  // The latest signal that equals `wanted` in all of the `cases`, if there is one.
  std::optional<size_t> find(const TruthTable& wanted, const TruthTable& cases) {
    comparisons_ += signals_.size();
    for (size_t known = std::min(signals_.size(), kMostSharedSignals); known-- > 0;)
      if (((signals_[known].value ^ wanted) & cases).none()) return known;
    return std::nullopt;
  }

  // The signal that is set on the corrected side of a split: its input, or that input's complement.
  size_t signal_of(Split split) {
    if (!split.is_inverted) return split.input;
    size_t& complement = complements_[split.input];
    if (!complement) complement = add(split.input, Circuit::kSet, Circuit::kSet);
    return complement;
  }

  // Adds the signal `(start & mask) ^ flip`.
  size_t add(size_t start, size_t mask, size_t flip) {
    if (start == Circuit::kSet) std::swap(start, mask);  // A mask of all ones costs nothing.
    const TruthTable value = (signals_[start].value & signals_[mask].value) ^ signals_[flip].value;
    signals_.push_back({value, start, mask, flip});
    return signals_.size() - 1;
  }

  std::vector<int> reader_counts() const;

  std::vector<Signal> signals_;
  std::array<size_t, Circuit::kInputs> complements_{};  // By input, or 0 if not yet made.
  size_t comparisons_ = 0;
  Order order_;
  size_t output_;  // The rule's signal. It must come last, as finding it uses the fields above.
};

// How many gates read each signal, counting only those that the output needs.
std::vector<int> Diagram::reader_counts() const {
  std::vector<int> readers(signals_.size());
  ++readers[output_];
  for (size_t number = output_; number >= Circuit::kSpare; --number) {
    if (readers[number] == 0) continue;
    const Signal& signal = signals_[number];
    ++readers[signal.start];
    ++readers[signal.mask];
    ++readers[signal.flip];
  }
  return readers;
}

// Lays out the gates that the output needs in chains, and gives each signal a wire. A wire is used
// again once the last reader of its signal has run, so that all stay in the first-level cache.
Circuit Diagram::circuit() const {
  std::vector<int> readers = reader_counts();
  Circuit made{};
  for (Wire wire = 0; wire < Circuit::kInputs; ++wire) {
    if (readers[wire] == 0 || wire == Circuit::kCentre) continue;
    if (wire < Circuit::kOnes)
      made.reads_neighbours = true;
    else
      made.reads_count = true;
  }

  std::vector<Wire> wire_of(signals_.size());
  std::vector<Wire> free_wires;
  for (Wire wire = 0; wire < Circuit::kSpare; ++wire) wire_of[wire] = wire;
  for (Wire wire = Circuit::kMostWires; wire-- > Circuit::kSpare;) free_wires.push_back(wire);
  // Gives a signal's wire to one of its readers, and frees the wire if that reader is the last.
  const auto read = [&](size_t signal) {
    --readers[signal];
    if (readers[signal] == 0 && signal >= Circuit::kSpare) free_wires.push_back(wire_of[signal]);
    return wire_of[signal];
  };

  int gate_count = 0;
  std::optional<size_t> latest;  // The signal that the last gate made.
  for (size_t number = Circuit::kSpare; number <= output_; ++number) {
    if (readers[number] == 0) continue;
    const Signal& signal = signals_[number];
    // Within a chain a value is never written to its wire, so no other gate may need it.
    const bool continues_chain = signal.start == latest && readers[signal.start] == 1;
    const Wire start = read(signal.start);
    if (!continues_chain) made.chains[made.chain_count++] = {start, 0, 0};
    made.gates[gate_count++] = {read(signal.mask), read(signal.flip)};
    if (signal.mask != Circuit::kSet) ++made.cost;
    if (signal.flip != Circuit::kClear) ++made.cost;

    wire_of[number] = free_wires.back();
    free_wires.pop_back();
    Circuit::Chain& chain = made.chains[made.chain_count - 1];
    ++chain.gate_count;
    chain.output = wire_of[number];
    latest = number;
  }
  // A rule that is just an input or a constant has no gates, but needs a chain to copy that wire.
  if (made.chain_count == 0) made.chains[made.chain_count++] = {wire_of[output_], 0, 0};
  made.chains[made.chain_count - 1].output = Circuit::kCentre;

  made.cost += made.chain_count * kChainCost;
  if (made.reads_count) made.cost += kCountCost;
  if (made.reads_neighbours) made.cost += kNeighboursCost;
  return made;
}

// An order with one or a few small changes: two inputs exchanged, or one inverted.
Order mutated(Order order, std::minstd_rand& random) {
  do {
    Split& split = order[random() % Circuit::kInputs];
    if (random() % 3 == 0)
      split.is_inverted = !split.is_inverted;
    else
      std::swap(split, order[random() % Circuit::kInputs]);
  } while (random() % 2 == 1);
  return order;
}

// Tries two orders, one with the count first and one with the cells first. It then changes the best
// order a little at a time. A change that makes no difference is kept too, as it may lead to one
// that helps.
Circuit smallest_circuit(const TruthTable& next) {
  Order best_order = kCountFirst;
  Circuit best = Diagram(next, best_order).circuit();
  size_t comparisons = 0;
  const auto attempt = [&](const Order& order) {
    const Diagram diagram(next, order);
    comparisons += diagram.comparisons();
    const Circuit other = diagram.circuit();
    if (other.cost > best.cost) return;
    best = other;
    best_order = order;
  };
  Order cells_first = kCountFirst;
  std::rotate(cells_first.begin(), cells_first.begin() + kCountBits, cells_first.end());
  attempt(cells_first);
  std::minstd_rand random;  // Its sequence is fixed, so a rule always gets the same circuit.
  // If a circuit costs three times as much as the tables, no change of order would make up for it.
  while (comparisons < kMostComparisons && best.cost < 3 * Circuit::kTablesCost)
    attempt(mutated(best_order, random));
  return best;
}

// Reverses the lowest three bits, and drops the rest. A neighbourhood's number has the east cell of
// each row lowest, but a vector has the west one.
uint32_t west_first(uint32_t row) { return ((row & 1) << 2) | (row & 2) | ((row & 4) >> 2); }

// The tables hold the rule as 64 bytes, in four tables of 16. A neighbourhood's upper two rows
// choose a byte, and its last row a bit. Each table is held XORed with the one before, so a bit is
// flipped both in its own table and in the next.
void fill_tables(Circuit& circuit, const TruthTable& next) {
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    if (!next[cells]) continue;
    const uint32_t upper_rows = west_first(cells >> 6) | (west_first(cells >> 3) << 3);
    const uint32_t table = upper_rows / 16;
    const uint32_t byte = upper_rows % 16;
    const auto bit = static_cast<uint8_t>(1 << west_first(cells));
    circuit.tables[table][byte] ^= bit;
    if (table + 1 < std::size(circuit.tables)) circuit.tables[table + 1][byte] ^= bit;
  }
}

}  // namespace

Circuit circuit_for(const TruthTable& next) {
  Circuit circuit = smallest_circuit(next);
  fill_tables(circuit, next);
  return circuit;
}

}  // namespace hashlife
