// The recursion on batches of squares. A *task* is a square or query that a thread has *claimed*,
// by writing kClaimed where its result will go. The *trail* lists the squares that a thread has in
// progress. A function that returns false does so because the *crew* of threads has stopped.
#include "step/worker.hpp"

namespace hashlife {
namespace {

// Squares solved between looks at whether the slice has ended, and at what the work consists of.
constexpr uint64_t kCheckInterval = 2048;

// Handing work to another core costs about as much as solving this many squares.
constexpr float kLeastSharedWork = 64;

// A task's *rank* rises with its level, and solving it needs only tasks of lower rank. This is
// above every real rank. It is the limit for a helper with no work of its own, which may take any.
constexpr int kAnyRank = INT_MAX - 1;

// In a 3x3 grid that is stored row by row, the north-west corners of its four 2x2 blocks.
constexpr size_t kBlockCorners[4] = {0, 1, 3, 4};

// For each square in progress, the trail holds the nine squares of its first round and the four of
// its second. The scratch stack holds the results of those, the square's own result, the two lists
// that `look_up` makes of the nine, and a task that is taken from another thread.
constexpr size_t kTrailPerSquare = 9 + 4;
constexpr size_t kScratchPerSquare = kTrailPerSquare + 1 + 2 * 9 + 1;

// A level may also have a pair of layers in progress, which needs under four times as much again.
// Room that is not used is never touched, and so costs no memory.
constexpr size_t kRoomWithLayers = 5;

// The 2x2 block of a 3x3 grid that has this north-west corner.
Quad block_at(const Id* corner) {
  return std::bit_cast<Quad>(Quad::Rows{Quad::row_at(corner), Quad::row_at(corner + 3)});
}

}  // namespace

// An upper bound on the squares that are in progress at once, which is one batch at each level.
size_t Worker::squares_in_progress(int levels, size_t batch) {
  return static_cast<size_t>(kHighLevel) * batch + static_cast<size_t>(levels) * kHighBatch;
}

// An interner needs room for the most nodes that are made at once. For each square of a batch, that
// is nine branches in each of two layers, or four leaves. Sorting a result into layers may make
// more: kSortedLeaves leaves, and a quarter as many branches.
Worker::Worker(Store& store, Crew& crew, size_t number, const Plan& plan, int levels, size_t batch)
    : store_(store),
      crew_(crew),
      number_(number),
      plan_(plan),
      levels_(levels),
      batch_(batch),
      branches_(store.branches, std::max(2 * 9 * batch, kSortedLeaves / 4)),
      leaves_(store.leaves, std::max(4 * batch, kSortedLeaves)),
      trail_(kRoomWithLayers * kTrailPerSquare * squares_in_progress(levels, batch)),
      scratch_(kRoomWithLayers * kScratchPerSquare * squares_in_progress(levels, batch)),
      quads_(new Quad[2 * batch]),
      centres_(new Cells[batch]) {}

// Finds each square's result. If the stride needs queries, they replace the squares in the array.
// If it asks about layers, the array holds pairs, and `count` is twice the number of those.
bool Worker::advance(Id* squares, size_t count, Stride stride, Id* results) {
  if (stride.question == Question::kLayers)
    return advance_layers(squares, count / 2, stride, results);
  if (const Id label = label_of(stride); label != kEmpty) {
    Interner<Branch>::Batch queries(branches_);
    for (size_t i = 0; i < count; ++i)
      if (squares[i] != kEmpty) queries.add({squares[i], label, kEmpty, kEmpty}, squares[i]);
    if (!finish(queries)) return false;
  }
  return look_up(squares, count, stride, results);
}

// Reads the stored result of each square or query, and solves those that have none. They must all
// be on the trail, which is where `release` finds the claims to give up.
bool Worker::look_up(const Id* squares, size_t count, Stride stride, Id* results) {
  Branch* const nodes = store_.branches.view().nodes;
  Id* const shorts = plan_.short_results;
  if (is_short(stride))
    return look_up(squares, count, stride, results, [=](Id id) { return shorts + id; });
  return look_up(squares, count, stride, results, [=](Id id) { return &nodes[id].result; });
}

// Does the same, given that `place_of(square)` points to where a square's result is kept.
bool Worker::look_up(const Id* squares, size_t count, Stride stride, Id* results, auto place_of) {
  store_.reuse.note(squares, count, store_.branches);  // This tells the collector what to keep.

  // There is room here for two lists. `pending` has the indices of the squares whose results are
  // not known, and `claimed` has those of the squares that this thread is to solve.
  Id* const pending = scratch_.push(2 * count);
  size_t pending_count = 0;
  for (size_t i = 0; i < count; ++i) {
    const Id result = load_acquire(*place_of(squares[i]));
    results[i] = result;
    pending[pending_count] = Id(i);
    pending_count += !is_known(result);  // This lists the unknown ones without a branch.
  }

  // Two threads that come at the same instant may both claim a square, and the later claim may even
  // overwrite the other's result. Each thread then stores the right result, so this is harmless,
  // and it costs less than locking every claim.
  Id* const claimed = pending + count;
  size_t claimed_count = 0;
  for (size_t i = 0; i < pending_count; ++i) {
    const Id square = squares[pending[i]];
    if (load_relaxed(*place_of(square)) != kUnknown) continue;
    store_relaxed(*place_of(square), kClaimed);
    claimed[claimed_count++] = square;
  }
  if (claimed_count && !solve({claimed, claimed + claimed_count, stride})) return false;

  // Whatever is still unknown is being solved by another thread.
  for (size_t i = 0; i < pending_count; ++i) {
    Id& result = results[pending[i]];
    const Id& place = *place_of(squares[pending[i]]);
    result = load_acquire(place);
    if (!is_known(result) && !await(place, stride.rank(), result)) return false;
  }
  scratch_.pop_to(pending);
  return true;
}

// Solves claimed squares a batch at a time, while other threads may take some of them.
bool Worker::solve(Tasks tasks) {
  const size_t count = tasks.size();
  size_t most = batch_at(tasks.stride.level);
  const float work = cost_of(tasks.stride) * static_cast<float>(count);
  const bool worth_sharing = work >= kLeastSharedWork;
  // If a thread is idle, the first batch is cut to half of the tasks, to leave the rest for it.
  if (worth_sharing && count < 2 * most && crew_.anyone_idle()) most = (count + 1) / 2;
  if (count <= most) return solve_batch(tasks);

  Tasks batch = tasks.take_front(most);
  Offers& offers = crew_.offers_of(number_);
  const bool offered = worth_sharing && offers.offer(tasks);
  while (batch.size() && solve_batch(batch))
    batch = offered ? offers.take_front(tasks, most) : tasks.take_front(most);
  if (offered) offers.withdraw();
  return batch.size() == 0;  // A batch is left over only if the crew has stopped.
}

// Computes and stores the results of one batch of tasks, and notes what they cost.
bool Worker::solve_batch(Tasks tasks) {
  if (crew_.stopped()) return false;
  Branch* const nodes = store_.branches.view().nodes;
  const size_t count = tasks.size();
  const Question question = tasks.stride.question;
  if (tasks.stride.whole && tasks.stride.level < kHighLevel)
    in_hand_[tasks.stride.level] = tasks.begin[count / 2];
  const uint64_t solved_before = solved_;
  Id* const results = scratch_.push(count);
  if (!answer(tasks, results)) return false;
  Id* const shorts = is_short(tasks.stride) ? plan_.short_results : nullptr;
  for (size_t i = 0; i < count; ++i)
    store_release(shorts ? shorts[tasks.begin[i]] : nodes[tasks.begin[i]].result, results[i]);
  scratch_.pop_to(results);

  // A pair of layers counts as two squares.
  count_solved(question == Question::kLayers ? 2 * count : count, tasks);
  // The cost of a square is a running mean, to which each batch contributes a quarter.
  const float latest_cost = static_cast<float>(solved_ - solved_before) / static_cast<float>(count);
  float& cost = cost_of(tasks.stride);
  cost += (latest_cost - cost) / 4;
  return true;
}

inline bool Worker::answer(Tasks tasks, Id* results) {
  const Question question = tasks.stride.question;
  if (question == Question::kResult) return solve_results(tasks, results);
  if (question == Question::kLayers) return solve_layers(tasks, results);
  if (question == Question::kFlow) return solve_flows(tasks, results);
  return solve_unions(tasks, results);
}

// Computes the results of tasks that ask for plain squares to be advanced.
bool Worker::solve_results(Tasks tasks, Id* results) {
  const Branch* const nodes = store_.branches.view().nodes;
  const size_t count = tasks.size();
  const bool queried = label_of(tasks.stride) != kEmpty;
  for (size_t i = 0; i < count; ++i) {
    const Quad& task = nodes[tasks.begin[i]].key;
    quads_[i] = queried ? nodes[task.nw].key : task;  // A query's first child is its square.
    if (tasks.stride.level > kBaseLevel)
      for (Id quarter : quads_[i].ids()) prefetch(nodes + quarter);
  }
  if (tasks.stride.level == kBaseLevel)
    return solve_leaves(quads_.get(), count, tasks.stride, results);
  return solve_branches(quads_.get(), count, tasks.stride, results);
}

// For each square, makes the nine overlapping squares of half its width, as a 3x3 grid row by row.
bool Worker::overlap(const Quad* squares, size_t count, Id* nine_each) {
  const Branch* const nodes = store_.branches.view().nodes;
  Interner<Branch>::Batch overlaps(branches_);
  for (size_t i = 0; i < count; ++i) {
    const Quad square = squares[i];
    const Quad nw = nodes[square.nw].key, ne = nodes[square.ne].key;
    const Quad sw = nodes[square.sw].key, se = nodes[square.se].key;
    Id* const grid = nine_each + 9 * i;
    grid[0] = square.nw;
    grid[2] = square.ne;
    grid[6] = square.sw;
    grid[8] = square.se;
    overlaps.add(between_columns(nw, ne), grid[1]);
    overlaps.add(between_rows(nw, sw), grid[3]);
    overlaps.add(middle_of(nw, ne, sw, se), grid[4]);
    overlaps.add(between_rows(ne, se), grid[5]);
    overlaps.add(between_columns(sw, se), grid[7]);
  }
  return finish(overlaps);
}

// Computes the results of squares above the base level, each of which is given as its quarters.
// The room that this takes on the scratch stack is given back by its callers.
bool Worker::solve_branches(const Quad* squares, size_t count, Stride stride, Id* results) {
  const int level = stride.level;
  const bool whole = stride.whole;
  Id* const nine = trail_.push(9 * count);
  if (!overlap(squares, count, nine)) return false;

  // First round: the nine results cover the middle three quarters of the square's width. This round
  // takes all the generations that the second does not.
  Id* const midway = scratch_.push((9 + 4) * count);  // The last 4 * count are `quarters`, below.
  const bool first_is_whole = whole || level - 1 <= plan_.whole_up_to;
  const Stride first{level - 1, first_is_whole, stride.question};
  if (!advance(nine, 9 * count, first, midway)) return false;

  // Second round: the nine results make four squares. Each goes a whole stride further, or is only
  // cut down to its centre if no generations are left.
  Id* const quarters = midway + 9 * count;
  if (whole || plan_.levels[static_cast<size_t>(level)].two_rounds) {
    Id* const four = trail_.push(4 * count);
    Interner<Branch>::Batch blocks(branches_);
    for (size_t i = 0; i < count; ++i)
      for (size_t j = 0; j < 4; ++j)
        blocks.add(block_at(midway + 9 * i + kBlockCorners[j]), four[4 * i + j]);
    const Stride second{level - 1, /*whole=*/true, stride.question};
    if (!finish(blocks) || !advance(four, 4 * count, second, quarters)) return false;
  } else if (!take_centres(midway, count, level - 2, quarters)) {
    return false;
  }

  if (!join_quarters(quarters, count, results)) return false;
  trail_.pop_to(nine);
  return true;
}

// Computes the results of base squares, each of which is four leaves, by running their cells.
bool Worker::solve_leaves(const Quad* squares, size_t count, Stride stride, Id* results) {
  const Leaf* const leaves = store_.leaves.view().nodes;
  for (size_t i = 0; i < count; ++i)
    for (Id leaf : squares[i].ids()) prefetch(leaves + index_of(leaf));
  const int generations = stride.whole ? kBaseGenerations : plan_.base_generations;
  plan_.rule->step(*plan_.path, leaves, squares, count, generations, centres_.get());
  base_solved_ += count;
  Interner<Leaf>::Batch centres(leaves_);
  for (size_t i = 0; i < count; ++i) centres.add(centres_[i], results[i]);
  return finish(centres);
}

bool Worker::join_quarters(const Id* four_each, size_t count, Id* squares) {
  Interner<Branch>::Batch joined(branches_);
  for (size_t i = 0; i < count; ++i, four_each += 4)
    joined.add({four_each[0], four_each[1], four_each[2], four_each[3]}, squares[i]);
  return finish(joined);
}

// The centres of the four 2x2 blocks in each 3x3 grid of squares of `level`.
bool Worker::take_centres(const Id* nine_each, size_t count, int level, Id* four_each) {
  const auto each_block = [&](auto batch, auto centre_of) {
    for (size_t i = 0; i < count; ++i)
      for (size_t j = 0; j < 4; ++j)
        batch.add(centre_of(block_at(nine_each + 9 * i + kBlockCorners[j])), four_each[4 * i + j]);
    return finish(batch);
  };
  if (level == kLeafLevel)
    return each_block(Interner<Leaf>::Batch(leaves_), [&](const Quad& block) {
      return store_.cutout(block, kLeafSide / 2, kLeafSide / 2);
    });
  return each_block(Interner<Branch>::Batch(branches_),
                    [&](const Quad& block) { return store_.middle(block); });
}

// Waits for the result of a square that another thread has claimed, and helps meanwhile.
//
// This cannot deadlock. The tasks that this thread has claimed but not begun all rank above the
// square, and a task needs only tasks of lower rank, so a chain of waits always descends. For the
// same reason it is safe to take on tasks up to the square's rank, as none needs those claims.
bool Worker::await(const Id& place, int rank, Id& result) {
  return help_until(rank, [&] {
    result = load_acquire(place);
    return is_known(result);
  });
}

// Solves what others offer, up to a rank, until `done()`. Returns false if the crew stops first.
bool Worker::help_until(int highest_rank, auto done) {
  for (;;) {
    Offers* offers;
    {
      const Crew::Idle idle(crew_);  // The thread counts as idle until this block ends.
      for (Backoff backoff;; backoff.wait()) {
        if (done()) return true;
        if (crew_.stopped()) return false;
        // A helper with no work of its own holds nobody up. So it spends the time on having the
        // system supply the pages of memory that the tables will need next.
        if (highest_rank == kAnyRank) {
          store_.branches.prepare();
          store_.leaves.prepare();
        }
        offers = crew_.best_offers(number_, highest_rank);
        if (offers) break;
      }
    }
    // `steal` copies the tasks to the top of the scratch stack, and their room is reserved after.
    Id* const place = scratch_.end();
    const Tasks stolen =
        offers->steal(highest_rank, [&](int level) { return batch_at(level); }, place);
    scratch_.push(stolen.size());
    if (stolen.size() && !solve(stolen)) return false;
    scratch_.pop_to(place);
  }
}

void Worker::begin_slice() {
  slice_end_ = solved_ + plan_.slice;
  // In a very long table, a whole slice is shorter than the usual interval.
  next_check_ = std::min(solved_ + kCheckInterval, slice_end_);
  take_new_leaves();  // This only resets the counts.
  std::fill_n(in_hand_, kHighLevel, kEmpty);
  trail_.pop_to(trail_.begin());
  scratch_.pop_to(scratch_.begin());
}

// Counts the squares of the `latest` batch as solved, and makes any checks that are due.
void Worker::count_solved(size_t count, Tasks latest) {
  solved_ += count;
  ++batches_;
  if (solved_ < next_check_) return;
  const uint64_t last_check = next_check_ - kCheckInterval;
  const uint64_t lately = solved_ - last_check;
  next_check_ = solved_ + kCheckInterval;
  if (traffic) watch_traffic(latest);
  if (solved_ >= slice_end_)
    crew_.stop(Stop::kSliceEnded);
  else if (on_lasting)
    on_lasting(lately, take_new_leaves());
}

// How many new leaves this worker has made since it was last asked. A high count is a sign of
// chaos. In a rule of many states, a leaf holds so few cells that even chaos soon stops making new
// leaves. There the base squares that were solved count instead, each as three quarters of a leaf.
uint64_t Worker::take_new_leaves() {
  const uint64_t leaves = leaves_.take_made();
  const uint64_t squares = std::exchange(base_solved_, 0);
  return plan_.rule->has_states() ? squares * 3 / 4 : leaves;
}

// Shows `traffic` a sample, if one is due, and stops the crew if the leap should change to layers.
// A sample is any one square of the `latest` batch, and a larger square that is in progress.
void Worker::watch_traffic(Tasks latest) {
  if (!traffic->is_sample_due()) return;
  const auto square_of = [&](Id task, Stride stride) {
    const bool is_query = label_of(stride) != kEmpty;
    return Square{is_query ? store_.children(task).nw : task, stride.level};
  };
  const Id some_task = latest.begin[solved_ % latest.size()];
  const int above = std::max(latest.stride.level + Traffic::kLevelsAbove, Traffic::kLowestLevel);
  const Id larger_task = above < kHighLevel ? in_hand_[above] : kEmpty;
  const Square solved = square_of(some_task, latest.stride);
  const Square larger = square_of(larger_task, {above, /*whole=*/true});
  if (traffic->prevails_after(store_, motion(), solved, larger)) crew_.stop(Stop::kStreamsSeen);
}

bool Worker::lead(Square root, Id& result) {
  begin_slice();
  // The root begins as the first layer of a pair. A leap that has no layers ignores the second.
  Id* const layers = trail_.push(2);
  layers[0] = root.id;
  layers[1] = kEmpty;
  Stride stride{root.level, /*whole=*/root.level <= plan_.whole_up_to};
  if (plan_.is_layered) {
    stride.question = Question::kLayers;
    Id later[2];
    if (!advance(layers, 2, stride, later) || !unite(later, 1, root.level - 1, &result))
      return false;
  } else if (!advance(layers, 1, stride, &result)) {
    return false;
  }
  trail_.pop_to(layers);
  crew_.stop(Stop::kFinished);
  return true;
}

void Worker::help() {
  begin_slice();
  help_until(kAnyRank, [] { return false; });
}

// Gives up this worker's claims, which are in the branches or the short results of the squares on
// its trail. The interners then give back the ids that they had set aside.
void Worker::release() {
  for (Id square : trail_) {
    if (Id& result = store_.branches[square].result; result == kClaimed) result = kUnknown;
    if (store_.short_results.of(square) == kClaimed) plan_.short_results[square] = kUnknown;
  }
  branches_.release();
  leaves_.release();
}

void Worker::list_unfinished(std::vector<Id>& squares) const {
  std::copy_if(trail_.begin(), trail_.end(), std::back_inserter(squares),
               [](Id square) { return square != kEmpty; });
}

}  // namespace hashlife
