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

// In instructions, as for Circuit::cost. A gate takes one for each wire that is not idle.
constexpr int kChainCost = 3, kCountCost = 26, kNeighboursCost = 5;

// The search for a better order ends once it has compared this many signals, in a few milliseconds.
constexpr size_t kMostComparisons = 800'000;

// Later signals are not searched, so each level of the splitting holds only two and a complement.
constexpr size_t kMostSharedSignals = Circuit::kMostWires - 3 * Circuit::kInputs;

struct Split {
  Wire input;
  bool is_inverted = false;
};
using Order = std::array<Split, Circuit::kInputs>;

// A wire's value in every neighbourhood, and the gate that makes it unless it is an input.
struct Signal {
  TruthTable value;
  size_t start = 0, mask = 0, flip = 0;
};

const std::vector<Signal>& inputs() {
  static const std::vector<Signal> signals = [] {
    std::vector<Signal> made(Circuit::kSpare);
    for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
      const uint32_t count = static_cast<uint32_t>(std::popcount(cells));
      const uint32_t wires = cells | count << Circuit::kOnes | 1u << Circuit::kSet;
      for (size_t wire = 0; wire < made.size(); ++wire) made[wire].value[cells] = wires >> wire & 1;
    }
    return made;
  }();
  return signals;
}

// Splits the neighbourhoods by one input after another, until some signal is right for all that
// are left. The cells alone tell them all apart, so that always ends. What is right for one side of
// a split is then corrected on the other.
class Diagram {
 public:
  Diagram(const TruthTable& next, const Order& order)
      : signals_(inputs()), order_(order), output_(right_for(next, ~TruthTable{}, 0)) {}

  size_t comparisons() const { return comparisons_; }
  Circuit circuit() const;

 private:
  size_t right_for(const TruthTable& wanted, const TruthTable& cases, size_t depth) {
    if (const auto known = find(wanted, cases)) return *known;
    TruthTable corrected;
    for (;; ++depth) {
      const TruthTable& input = inputs()[order_[depth].input].value;
      corrected = cases & (order_[depth].is_inverted ? ~input : input);
      if (corrected.any() && corrected != cases) break;
    }
    const size_t flip = right_for(wanted, cases & ~corrected, depth + 1);
    const TruthTable wrong = wanted ^ signals_[flip].value;
    if ((wrong & corrected).none()) return flip;
    const size_t mask = signal_of(order_[depth]);
    const auto other = find(wrong, corrected) ? std::nullopt : find(wanted, corrected);
    return add(other ? add(*other, Circuit::kSet, flip) : right_for(wrong, corrected, depth + 1),
               mask, flip);
  }

  std::optional<size_t> find(const TruthTable& wanted, const TruthTable& cases) {
    comparisons_ += signals_.size();
    for (size_t known = std::min(signals_.size(), kMostSharedSignals); known-- > 0;)
      if (((signals_[known].value ^ wanted) & cases).none()) return known;
    return std::nullopt;
  }

  size_t signal_of(Split split) {
    if (!split.is_inverted) return split.input;
    size_t& complement = complements_[split.input];
    if (!complement) complement = add(split.input, Circuit::kSet, Circuit::kSet);
    return complement;
  }

  size_t add(size_t start, size_t mask, size_t flip) {
    if (start == Circuit::kSet) std::swap(start, mask);  // An idle mask costs nothing.
    const TruthTable value = (signals_[start].value & signals_[mask].value) ^ signals_[flip].value;
    signals_.push_back({value, start, mask, flip});
    return signals_.size() - 1;
  }

  std::vector<Signal> signals_;
  std::array<size_t, Circuit::kInputs> complements_{};
  size_t comparisons_ = 0;
  Order order_;
  size_t output_;
};

// A wire is used again once its last reader has run, so that all stay in the first-level cache.
Circuit Diagram::circuit() const {
  std::vector<int> readers(signals_.size());
  ++readers[output_];
  for (size_t number = output_; number >= Circuit::kSpare; --number)
    if (const Signal& signal = signals_[number]; readers[number])
      ++readers[signal.start], ++readers[signal.mask], ++readers[signal.flip];

  Circuit made{};
  for (Wire wire = 0; wire < Circuit::kInputs; ++wire)
    if (readers[wire] && wire != Circuit::kCentre)
      (wire < Circuit::kOnes ? made.reads_neighbours : made.reads_count) = true;

  std::vector<Wire> wires(signals_.size()), free;
  for (Wire wire = 0; wire < Circuit::kSpare; ++wire) wires[wire] = wire;
  for (Wire wire = Circuit::kMostWires; wire-- > Circuit::kSpare;) free.push_back(wire);
  const auto read = [&](size_t signal) {
    if (--readers[signal] == 0 && signal >= Circuit::kSpare) free.push_back(wires[signal]);
    return wires[signal];
  };
  int gate_count = 0;
  for (size_t number = Circuit::kSpare, latest = 0; number <= output_; ++number) {
    if (!readers[number]) continue;
    const Signal& signal = signals_[number];
    const bool goes_on = latest && signal.start == latest && readers[latest] == 1;
    const Wire start = read(signal.start);
    if (!goes_on) made.chains[made.chain_count++] = {start, 0, 0};
    made.gates[gate_count++] = {read(signal.mask), read(signal.flip)};
    made.cost += (signal.mask != Circuit::kSet) + (signal.flip != Circuit::kClear);
    Circuit::Chain& chain = made.chains[made.chain_count - 1];
    ++chain.gate_count;
    chain.output = wires[latest = number] = free.back();
    free.pop_back();
  }
  if (!made.chain_count) made.chains[made.chain_count++] = {wires[output_], 0, 0};
  made.chains[made.chain_count - 1].output = Circuit::kCentre;
  made.cost += made.chain_count * kChainCost + made.reads_count * kCountCost +
               made.reads_neighbours * kNeighboursCost;
  return made;
}

// Tries the count first and the cells first, and then changes the order a little at a time. A
// change that makes no difference is kept too, as it may lead to one that helps.
Circuit smallest_circuit(const TruthTable& next) {
  Order best_order{{{12}, {11}, {10}, {9}, {4}, {7}, {5}, {1}, {3}, {8}, {6}, {0}, {2}}};
  Circuit best = Diagram(next, best_order).circuit();
  size_t comparisons = 0;
  const auto attempt = [&](const Order& order) {
    const Diagram diagram(next, order);
    comparisons += diagram.comparisons();
    if (const Circuit other = diagram.circuit(); other.cost <= best.cost)
      best = other, best_order = order;
  };
  Order cells_first = best_order;
  std::rotate(cells_first.begin(), cells_first.begin() + 4, cells_first.end());
  attempt(cells_first);
  std::minstd_rand random;  // Its sequence is fixed, so a rule always gets the same circuit.
  // No change of order would bring a circuit of thrice their cost down to that of the tables.
  while (comparisons < kMostComparisons && best.cost < 3 * Circuit::kTablesCost) {
    Order order = best_order;
    do {
      Split& split = order[random() % Circuit::kInputs];
      if (random() % 3)
        std::swap(split, order[random() % Circuit::kInputs]);
      else
        split.is_inverted ^= true;
    } while (random() % 2);
    attempt(order);
  }
  return best;
}

}  // namespace

Circuit circuit_for(const TruthTable& next) {
  Circuit circuit = smallest_circuit(next);
  const auto west_first = [](uint32_t row) { return (row & 1) << 2 | (row & 2) | (row & 4) >> 2; };
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    const uint32_t upper = west_first(cells >> 6) | west_first(cells >> 3) << 3;
    const auto bit = static_cast<uint8_t>(next[cells] << west_first(cells));
    circuit.tables[upper / 16][upper % 16] ^= bit;
    if (upper < 48) circuit.tables[upper / 16 + 1][upper % 16] ^= bit;
  }
  return circuit;
}

}  // namespace hashlife
