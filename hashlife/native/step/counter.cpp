#include "step/counter.hpp"

#include "walks/algebra.hpp"
#include "walks/fold.hpp"

namespace hashlife {
namespace {

constexpr int kCountedLevel = kBaseLevel + 1, kLeastStepLog2 = 4, kMostStepLog2 = 12;
constexpr size_t kBlockLength = size_t{4} << kMostStepLog2;

// The nine half-sized squares of a square, in reading order.
std::array<Quad, 9> ninths_of(const Store& store, Id square) {
  const Quad four = store.children(square);
  const Quad nw = store.children(four.nw), ne = store.children(four.ne);
  const Quad sw = store.children(four.sw), se = store.children(four.se);
  const Quad north = between_columns(nw, ne), south = between_columns(sw, se);
  const auto middle = between_rows;
  return {nw, north, ne, middle(nw, sw), middle(north, south), middle(ne, se), sw, south, se};
}

std::array<Id, 4> quarters_of(Store& store, const std::array<Id, 9>& nine) {
  const auto from = [&](size_t i) {
    return store.join({nine[i], nine[i + 1], nine[i + 3], nine[i + 4]});
  };
  return {from(0), from(1), from(3), from(4)};
}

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
    if (const size_t bytes = counter_.bytes(); bytes > borrowed_) loan_.raise_to(borrowed_ = bytes);
    store_.interrupter.tick(80);
    return counted;
  }

 private:
  Counted step(Id square) {
    const Quad four = store_.children(square);
    const Quad quarters[4] = {store_.children(four.nw), store_.children(four.ne),
                              store_.children(four.sw), store_.children(four.se)};
    Cells centre[4];
    std::array<uint32_t, 2 * kBaseGenerations> counts;
    counter_.rule_.steps_on(counter_.path_)
        .counted(counter_.rule_.circuit(), store_.leaves.view().nodes, quarters, centre,
                 counts.data());
    const Id result = store_.join({store_.leaf(centre[0]), store_.leaf(centre[1]),
                                   store_.leaf(centre[2]), store_.leaf(centre[3])});
    if (counts == decltype(counts){}) return {result, nullptr};
    uint32_t* const populations = zeros(counts.size());
    std::copy(counts.begin(), counts.end(), populations);
    return {result, populations};
  }

  Counted divide(Id square, int level) {
    const size_t half = size_t{1} << (level - 3);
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
      if (i % 3 < 2 && i / 3 < 2) add(part, 0);
    }
    std::array<Id, 4> four = quarters_of(store_, halfway);
    for (Id& quarter : four) {
      const Counted part = solve(quarter, level - 1);
      quarter = part.result;
      add(part, half);
    }
    return {store_.join({four[0], four[1], four[2], four[3]}), populations};
  }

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

// Walks the squares above those, which divide only space. A series for each would take too much
// memory, so each only notes which series it is the sum of.
struct Counter::Spreading {
  using Key = Id;
  struct Value {
    Id result;
    uint32_t sum;
  };
  struct Sum {
    std::array<uint32_t, 4> terms;  // Earlier sums, of which the first is empty.
    const uint32_t* populations;
    uint64_t copies;
  };

  Store& store;
  Recursion& recursion;
  const int stride_level;
  std::vector<Sum> sums{1};
  FlatMap<Id, Value> strides{};
  Loan loan{store};

  Value noted(Id result, const Sum& sum) {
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
  Value leaf(Id) const { return {}; }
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

// A full map is about to need its own slots and twice as many.
size_t Counter::bytes() const {
  return (memo_.is_full() ? 3 : 1) * memo_.bytes() +
         blocks_.size() * kBlockLength * sizeof(uint32_t);
}

void Counter::forget() {
  memo_ = {};
  blocks_.clear();
  unused_ = {};
}

Square Counter::leap(Store& store, Square centred, std::span<uint64_t> populations) {
  const int step_log2 =
      std::clamp(std::countr_zero(populations.size()), kLeastStepLog2, kMostStepLog2);
  require(populations.size() == size_t{1} << step_log2, "no such step");
  // The cells lie in the central quarter of its width, which has four cells for each generation.
  const Square square = padded(store, centred, std::max(centred.level, step_log2 + 2) + 2);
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
  Spreading walk{store, recursion, step_log2 + 2};
  Memo<Spreading> memo;
  const Spreading::Value whole = fold(store, walk, square.id, square.level, memo);

  // Nothing from here on can fail or be interrupted, so a leap adds all of its counts or none.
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
