// The Hashlife recursion, as one thread runs it. The threads of a leap are its *crew*.
//
// It recurses on batches of squares of one level rather than on single squares, so that their
// table lookups overlap (store/interner.hpp). A square whose result is unknown is first *claimed*,
// by writing kClaimed where the result will go. That keeps it from being computed twice, whether
// within a batch or by another thread. A claimed square is a *task*, and to *solve* it is to
// compute and store its result.
//
// The *trail* lists the squares that a thread has in progress. To stop, every function returns
// false and leaves its squares there. Only finished results are ever stored, so the leap can start
// again from the top and find its place through the memo. The tables grow and are collected only
// during such a stop, when no thread is using them.
#pragma once

#include <functional>

#include "leaf/leaf_step.hpp"
#include "step/crew.hpp"
#include "store/interner.hpp"
#include "store/store.hpp"
#include "streams/motion.hpp"
#include "streams/traffic.hpp"

namespace hashlife {

// What the threads are to do, fixed while they run.
//
// A leap may be of any length, so each level has a stride for it, which is called the leap's *part*
// there. The root's part is all of the leap. A square advances by its part in one or two *rounds*
// on the level below: first by that lower level's part, and then, if need be, by its whole stride.
//
// A branch has room for one result: its whole stride, under the store's resident rule. Every other
// question about a square, be it another rule or fewer generations, is put as a *query*. That is a
// branch whose first child is the square and whose second is a *label*, and the answer is kept as
// the query's own result. One short stride may do without queries (store/short_results.hpp).
//
// A label is a macrocell that spells the question. At the base level, where squares are 32x32, it
// holds the rule's table and a number of generations. The label of each higher level wraps the one
// below, with a bit that says whether there are two rounds. Hash-consing makes the same question
// the same query, in any leap.
//
// No real branch holds a label, so a query is never mistaken for a square. Queries can therefore
// share the table, the claims and the collector with everything else.
struct Plan {
  struct Level {
    bool two_rounds;  // Whether the leap's part here is more than half of a whole stride.
    Id label;         // Asks for a square to be advanced by that part.
    Id layers_label;  // Asks the same for a pair of layers.
  };

  const Rule* rule;
  const VectorPath* path;
  std::vector<Level> levels;
  int whole_up_to;       // Up to this level the leap's part is a whole stride.
  int base_generations;  // The leap's part at the base level.
  Id whole_label;        // Asks for a whole stride. It is empty if the rule is resident.
  Id* short_results;     // If set, the parts that are not whole have their results here, by branch.
  uint64_t slice;        // The first thread to have solved this many squares stops them all.

  // Whether the leap is in two layers. Only then are `layers_label` and the labels below made.
  bool is_layered;
  Id whole_layers_label;       // Asks for a pair of layers to be advanced by a whole stride.
  Id union_label;              // Asks for the union of a pair of layers.
  Id flow_labels[kAxisCount];  // Each asks for a square's flow along one axis.
};

// How many squares have been solved, and in how many batches.
struct Solved {
  uint64_t squares = 0;
  uint64_t batches = 0;

  void operator+=(const Solved& more) {
    squares += more.squares;
    batches += more.batches;
  }
};

class Worker {
 public:
  // `number` is the thread's place in the crew. The worker has room for squares whose level is at
  // most `levels`, in batches of up to `batch` squares.
  Worker(Store& store, Crew& crew, size_t number, const Plan& plan, int levels, size_t batch);

  // If set, this is called after every two thousand or so squares, and so never in a brief leap.
  // It is told how many were solved since the last call, and how many new leaves they made.
  std::function<void(uint64_t solved, uint64_t new_leaves)> on_lasting;

  // If set, this is shown samples of the work. If they are mostly streams of ships, the crew stops
  // so that the leap can change to layers. One thread at most has it.
  Traffic* traffic = nullptr;

  // Finds the result of the root. Returns false if the crew stopped first.
  bool lead(Square root, Id& result);

  // Takes work that others offer, until the crew stops.
  void help();

  // These two may be called only once all threads have stopped. The first gives up this worker's
  // claims, and the second lists the squares that it had in progress.
  void release();
  void list_unfinished(std::vector<Id>& squares) const;

  int levels() const { return levels_; }
  Solved solved() const { return {solved_, batches_}; }

 private:
  // From kHighLevel up, a batch has at most kHighBatch squares. Those levels have little work each,
  // and there may be very many of them, so each must take little room on the stacks.
  static constexpr int kHighLevel = 64;
  static constexpr size_t kHighBatch = 8;

  // Room for the recursion's local arrays, whose lengths depend on the batch. `push` reserves some
  // ids, and returns the first.
  class Stack {
   public:
    explicit Stack(size_t size) : ids_(new Id[size]), top_(ids_.get()) {}
    Id* push(size_t count) { return std::exchange(top_, top_ + count); }
    void pop_to(Id* top) { top_ = top; }
    Id* begin() const { return ids_.get(); }
    Id* end() const { return top_; }

   private:
    std::unique_ptr<Id[]> ids_;
    Id* top_;
  };

  bool advance(Id* squares, size_t count, Stride stride, Id* results);
  bool look_up(const Id* squares, size_t count, Stride stride, Id* results);
  bool look_up(const Id* squares, size_t count, Stride stride, Id* results, auto place_of);
  bool solve(Tasks tasks);
  bool solve_batch(Tasks tasks);
  bool answer(Tasks tasks, Id* results);
  bool solve_results(Tasks tasks, Id* results);
  bool solve_branches(const Quad* squares, size_t count, Stride stride, Id* results);
  bool solve_leaves(const Quad* squares, size_t count, Stride stride, Id* results);
  bool overlap(const Quad* squares, size_t count, Id* nine_each);
  bool join_quarters(const Id* four_each, size_t count, Id* squares);
  bool take_centres(const Id* nine_each, size_t count, int level, Id* four_each);
  bool await(const Id& place, int rank, Id& result);
  bool help_until(int highest_rank, auto done);
  void begin_slice();
  void count_solved(size_t count, Tasks latest);
  uint64_t take_new_leaves();
  void watch_traffic(Tasks latest);

  // A square of kSortingLevel has its result *sorted*, which divides its cells between two layers.
  // Such a result is kSortedSide leaves wide, and its two layers have kSortedLeaves in all.
  static constexpr size_t kSortedSide = LeafGrid<kSortingLevel - 1>::kSide;
  static constexpr size_t kSortedLeaves = 2 * kSortedSide * kSortedSide;

  // These are the recursion on two layers, in layers.cpp.
  bool advance_layers(const Id* layers, size_t count, Stride stride, Id* results);
  bool ask_of_pairs(const Id* layers, size_t count, Stride stride, Id* results);
  bool pack(const Id* layers, size_t count, const Id* places, Id* results);
  bool solve_layers(Tasks tasks, Id* results);
  bool advance_entangled(const Id* layers, size_t count, Stride stride, Id* results);
  bool bring_independent_forward(Tasks tasks, Id*& begin, Id* end);
  bool solve_flows(Tasks tasks, Id* results);
  bool unite(const Id* layers, size_t count, int level, Id* united);
  bool solve_unions(Tasks tasks, Id* results);
  bool advance_and_sort(const Id* layers, size_t count, Stride plain, Id* results);
  bool sort(Id square, Id& first, Id& second);
  Motion motion() const { return {store_, *plan_.rule, *plan_.path}; }

  // Finds or makes the nodes of an interner's batch. It stops the crew if the table is full.
  bool finish(auto& batch) {
    if (batch.finish()) return true;
    crew_.stop(Stop::kStoreFull);
    return false;
  }
  // Whether a stride's results are kept in `Plan::short_results`.
  bool is_short(Stride stride) const {
    return !stride.whole && plan_.short_results && stride.question == Question::kResult;
  }
  // The label of a stride's queries, or kEmpty if it needs none.
  Id label_of(Stride stride) const {
    const auto level = static_cast<size_t>(stride.level);
    if (stride.question == Question::kResult) {
      if (stride.whole) return plan_.whole_label;
      return plan_.short_results ? kEmpty : plan_.levels[level].label;
    }
    if (stride.question == Question::kLayers)
      return stride.whole ? plan_.whole_layers_label : plan_.levels[level].layers_label;
    if (stride.question == Question::kFlow) return plan_.flow_labels[stride.axis];
    return plan_.union_label;
  }
  float& cost_of(Stride stride) {
    return cost_[static_cast<size_t>(stride.question)][std::min(stride.level, kHighLevel)];
  }
  size_t batch_at(int level) const {
    return level < kHighLevel ? batch_ : std::min(batch_, kHighBatch);
  }
  static size_t squares_in_progress(int levels, size_t batch);

  Store& store_;
  Crew& crew_;
  const size_t number_;
  const Plan& plan_;
  const int levels_;
  const size_t batch_;
  Interner<Branch> branches_;
  Interner<Leaf> leaves_;
  Stack trail_;
  Stack scratch_;                  // For the arrays that need not be on the trail.
  std::unique_ptr<Quad[]> quads_;  // The quarters of each square in the batch that is being begun.
  std::unique_ptr<Cells[]> centres_;  // The results of a batch of base squares, as cells.
  uint64_t solved_ = 0;
  uint64_t batches_ = 0;
  uint64_t base_solved_ = 0;  // The base squares solved since `take_new_leaves`.
  uint64_t next_check_ = 0;   // The `solved_` at which the next checks are due.
  uint64_t slice_end_ = 0;    // The `solved_` at which the slice ends.
  uint8_t likely_axis_ = 0;   // The axis along which ships were last seen to go.

  // By level, a task lately begun that takes a whole stride. `traffic` is shown these as samples.
  Id in_hand_[kHighLevel] = {};

  // By question and level, how many squares this thread has lately had to solve for each task,
  // counting those below it. The levels from kHighLevel up share one entry.
  float cost_[kQuestionCount][kHighLevel + 1] = {};
};

}  // namespace hashlife
