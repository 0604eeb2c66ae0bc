#include "step/counter.hpp"

#include "walks/algebra.hpp"
#include "walks/fold.hpp"
#include "walks/overlaps.hpp"

namespace hashlife {
namespace {

// The recursion ends at squares of 64x64 cells. Their whole stride, of 16 generations, is the
// shortest leap that can be counted.
constexpr int kCountedLevel = kBaseLevel + 1;
constexpr int kLeastStepLog2 = kCountedLevel - 2;
constexpr int kMostStepLog2 = 12;

// A square's *series* is the population of its region at each generation of its stride, as
// counter.hpp explains. Series are allocated from blocks, which have room for four of the longest.
constexpr size_t kBlockLength = size_t{4} << kMostStepLog2;

// What solving one square costs, in the interrupter's measure of time.
constexpr size_t kTicksPerSquare = 80;

}  // namespace

// Solves the squares that take a whole stride, which are those of a few low levels.
class Counter::Recursion {
 public:
  Recursion(Counter& counter, Store& store) : counter_(counter), store_(store), loan_(store) {
    loan_.raise_to(counter.bytes());
  }

  Counted solve(Id square, int level) {
    if (square == kEmpty) return {};
    if (const Counted* known = counter_.memo_.find(square)) return *known;
    const Counted counted = level == kCountedLevel ? step(square) : divide(square, level);
    counter_.memo_.at(square, store_.interrupter) = counted;
    if (counter_.bytes() > borrowed_) {
      borrowed_ = counter_.bytes();
      loan_.raise_to(borrowed_);
    }
    store_.interrupter.tick(kTicksPerSquare);
    return counted;
  }

 private:
  // Solves a square of kCountedLevel, by running its cells.
  Counted step(Id square) {
    const Quad four = store_.children(square);
    const Quad quarters[4] = {store_.children(four.nw), store_.children(four.ne),
                              store_.children(four.sw), store_.children(four.se)};
    Cells centre[4];
    std::array<uint32_t, 2 * kBaseGenerations> counts;  // One for each generation of the stride.
    const Rule& rule = counter_.rule_;
    const VectorSteps& steps = rule.steps_on(counter_.path_);
    steps.counted(rule.circuit(), store_.leaves.view().nodes, quarters, centre, counts.data());
    const Id result = store_.join({store_.leaf(centre[0]), store_.leaf(centre[1]),
                                   store_.leaf(centre[2]), store_.leaf(centre[3])});
    const bool is_always_empty = counts == decltype(counts){};
    if (is_always_empty) return {result, nullptr};
    uint32_t* const populations = zeros(counts.size());
    std::copy(counts.begin(), counts.end(), populations);
    return {result, populations};
  }

  // Solves a larger square in the usual two rounds. Each round gives half of the series, as the sum
  // of the series of four squares whose regions make up this square's region.
  Counted divide(Id square, int level) {
    const size_t half = size_t{1} << (level - 3);  // The generations of each round.
    uint32_t* populations = nullptr;
    const auto add = [&](const Counted& part, size_t first) {
      if (!part.populations) return;
      if (!populations) populations = zeros(2 * half);
      for (size_t i = 0; i < half; ++i) populations[first + i] += part.populations[i];
    };
    const std::array<Quad, 9> ninths = ninths_of(store_, square);
    std::array<Id, 9> halfway;
    for (size_t i = 0; i < 9; ++i) {
      const Counted part = solve(store_.join(ninths[i]), level - 1);
      halfway[i] = part.result;
      const bool is_north_western = i % 3 < 2 && i / 3 < 2;
      if (is_north_western) add(part, 0);
    }
    std::array<Id, 4> four = quarters_of(store_, halfway);
    for (Id& quarter : four) {
      const Counted part = solve(quarter, level - 1);
      quarter = part.result;
      add(part, half);
    }
    return {store_.join({four[0], four[1], four[2], four[3]}), populations};
  }

  // Allocates a series, all zero, from the counter's blocks.
  uint32_t* zeros(size_t length) {
    if (counter_.unused_.size() < length) {
      counter_.blocks_.push_back(std::make_unique<uint32_t[]>(kBlockLength));
      counter_.unused_ = {counter_.blocks_.back().get(), kBlockLength};
    }
    uint32_t* const first = counter_.unused_.data();
    counter_.unused_ = counter_.unused_.subspan(length);
    return first;
  }

  Counter& counter_;
  Store& store_;
  Loan loan_;
  size_t borrowed_ = counter_.bytes();
};

// A walk for `fold` (walks/fold.hpp) over the larger squares, for which the leap is less than a
// whole stride. Each is divided in space but not in time. A series for each would take too much
// memory, so each only notes which four series it is the sum of.
struct Counter::Spreading {
  using Key = Id;
  struct Value {
    Id result;
    uint32_t sum;  // Its number in `sums`.
  };

  // The series of a square: its own `populations` if it takes a whole stride, and otherwise the sum
  // of four earlier ones. Sum 0 is that of empty space.
  struct Sum {
    std::array<uint32_t, 4> terms;
    const uint32_t* populations;
    uint64_t copies;  // How often the square occurs in the whole. It is filled in last.
  };

  Store& store;
  Recursion& recursion;
  const int stride_level;  // The level whose whole stride is the leap.
  std::vector<Sum> sums{1};
  FlatMap<Id, Value> strides{};  // The squares of that level, which the fold does not remember.
  Loan loan{store};

  // Adds a sum to `sums`, and returns the value of its square.
  Value noted(Id result, const Sum& sum) {
    // A container that grows needs both its old room and twice as much new room.
    if (sums.size() == sums.capacity() || strides.is_full())
      loan.raise_to(3 * (sums.capacity() * sizeof(Sum) + strides.bytes()));
    sums.push_back(sum);
    return {result, static_cast<uint32_t>(sums.size() - 1)};
  }
  std::optional<Value> shortcut(Id square, int level) {
    if (square == kEmpty) return Value{};
    if (level > stride_level) return std::nullopt;
    if (const Value* known = strides.find(square)) return *known;
    const Counted counted = recursion.solve(square, level);
    const Value value = noted(counted.result, {{}, counted.populations, 0});
    strides.at(square, store.interrupter) = value;
    return value;
  }
  Value leaf(Id) const { return {}; }  // The walk never goes down so far.
  // The four overlapping squares whose results are the quarters of this square's result.
  std::array<Id, 4> split(Id square, int) const {
    const std::array<Quad, 9> ninths = ninths_of(store, square);
    std::array<Id, 9> centres;
    for (size_t i = 0; i < 9; ++i) centres[i] = store.join(store.middle(ninths[i]));
    store.interrupter.tick(16);
    return quarters_of(store, centres);
  }
  Value join(const std::array<Value, 4>& quarters, int) {
    const auto& [nw, ne, sw, se] = quarters;
    return noted(store.join({nw.result, ne.result, sw.result, se.result}),
                 {{nw.sum, ne.sum, sw.sum, se.sum}, nullptr, 0});
  }
};

size_t Counter::bytes() const {
  // A full map is about to grow, and then needs both its old slots and twice as many new ones.
  const size_t memo_bytes = memo_.is_full() ? 3 * memo_.bytes() : memo_.bytes();
  return memo_bytes + blocks_.size() * kBlockLength * sizeof(uint32_t);
}

void Counter::forget() {
  memo_ = {};
  blocks_.clear();
  unused_ = {};
}

Square Counter::leap(Store& store, Square centred, std::span<uint64_t> populations) {
  // The clamp makes a length that is out of range fail the check, as one that is no power of two
  // does.
  const int step_log2 =
      std::clamp(std::countr_zero(populations.size()), kLeastStepLog2, kMostStepLog2);
  require(populations.size() == size_t{1} << step_log2, "no such step");
  const int stride_level = step_log2 + 2;  // The level whose whole stride is the leap.
  // After padding, the cells lie in the central quarter of the square's width. That quarter is at
  // least four cells wide for each generation, so nothing can leave the regions that are counted.
  const Square square = padded(store, centred, std::max(centred.level, stride_level) + 2);
  if (collections_ != store.collections()) forget();
  collections_ = store.collections();
  // Between leaps the memo is not counted against the limit, so it is kept only while it is small.
  const struct Trimming {
    Counter& counter;
    size_t most_bytes;
    ~Trimming() {
      if (counter.bytes() > most_bytes) counter.forget();
    }
  } afterwards{*this, store.limit_bytes() / 8};

  Recursion recursion(*this, store);
  Spreading walk{store, recursion, stride_level};
  Memo<Spreading> memo;
  const Spreading::Value whole = fold(store, walk, square.id, square.level, memo);

  // Nothing from here on can fail or be interrupted, so a leap adds all of its counts or none.
  // Each sum comes after its terms. So going back from the whole, a sum's count of copies is
  // complete by the time that it is handed on to the terms.
  walk.sums[whole.sum].copies = 1;
  for (size_t number = whole.sum; number > 0; --number) {
    const auto [terms, series, copies] = walk.sums[number];
    for (const uint32_t term : terms) walk.sums[term].copies += copies;
    if (series)
      for (size_t i = 0; i < populations.size(); ++i) populations[i] += copies * series[i];
  }
  return {whole.result, square.level - 1};
}

}  // namespace hashlife
