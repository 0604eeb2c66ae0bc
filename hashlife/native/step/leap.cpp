#include "step/leap.hpp"

#include "walks/algebra.hpp"

namespace hashlife {
namespace {

// A leap of up to this many levels runs on the caller's own stack. A *deep* leap has more, and gets
// a thread with a stack of its own.
constexpr int kShallowLevels = 128;

// A new thread's stack has this much for each level. A level takes under 1 kB, or 4 kB with a
// sanitizer, and may be on the stack twice: once in layers and once plainly.
#ifdef __SANITIZE_ADDRESS__
constexpr size_t kStackBytesPerLevel = 16384;
#else
constexpr size_t kStackBytesPerLevel = 4096;
#endif

// The stack is sized for this many more levels than the leap has. That leaves room for its other
// uses, such as the 100 kB that it takes to step leaves by a rule's circuit.
constexpr int kSpareStackLevels = 128;

// What a thread really touches for each level, on its stack and in its worker's arrays. A leap in
// layers is reckoned to touch kLayersMemoryFactor times as much.
constexpr size_t kUsedBytesPerLevel = 1536;
constexpr size_t kLayersMemoryFactor = 3;

// The stacks of a deep leap's helpers may take up to the memory limit divided by this.
constexpr size_t kLimitPerHelperStacks = 8;

// How many threads a leap of this level may use. One is the *leader*, and the rest are its helpers.
size_t threads_for(const Store& store, int level) {
  if (level <= kShallowLevels) return store.threads();
  const size_t each = static_cast<size_t>(level) * kUsedBytesPerLevel;
  return std::min(store.threads(), 1 + store.limit_bytes() / kLimitPerHelperStacks / each);
}

// Each slice starts from the root, and finds its place again through the memo. That costs about
// this much work for each level.
constexpr uint64_t kResumeWorkPerLevel = 8;

// Work outside the recursion is reported to the store's interrupter in *ticks*. One result costs
// about as much as kTicksPerResult of those, or as passing over kNodesPassedPerResult stored nodes.
constexpr uint64_t kTicksPerResult = 12;
constexpr uint64_t kNodesPassedPerResult = 8;

// Turning a patch into tiles and back costs about this much work.
constexpr uint64_t kWorkPerPatch = 32;

// Finding that tiles do not pay costs about this much work for each patch.
constexpr uint64_t kTrialWorkPerPatch = 128;

// A step of all the tiles cannot be interrupted. So that it ends within seconds in a slow table,
// its tiles may take only this much memory, divided by the table's slowness.
constexpr size_t kSlowTileBytes = 128 << 20;

// Tiles take time for every generation, so a longer leap than this is not forced onto them.
constexpr uint64_t kMostForcedGenerations = 1 << 20;

// In a leap that is longer than this, nearly all results are for whole strides. Such a leap has no
// use for the short results.
constexpr uint64_t kLongStride = 1024;

// Setting up the short results costs at least about this much work.
constexpr uint64_t kLeastShortWork = 1024;

// The most squares in a batch, which is one for each 256 kB of the memory limit. Squares in
// progress cannot be collected, so a small store must take small batches.
size_t batch_for(size_t limit_bytes) { return std::clamp<size_t>(limit_bytes >> 18, 1, 128); }

// The method that a leap begins with, which is the one that was asked for if it can be used.
Method possible_method(Method wanted, int level, const Rule& rule, const Bits& less_one) {
  if (wanted == Method::kTiles) {
    const bool is_too_long = less_one.at_most(kMostForcedGenerations) == kMostForcedGenerations;
    return is_too_long ? Method::kAuto : Method::kTiles;
  }
  if (wanted == Method::kCubes) {
    const std::optional<int> height_log2 = less_one.length_if_all_ones();
    const bool is_one_cube =
        height_log2 && *height_log2 >= kLeafLevel && level <= kHighestCubeLevel;
    return is_one_cube ? Method::kCubes : Method::kPlain;
  }
  // Ships are sorted into layers in squares of kSortingLevel, so a smaller root cannot have layers.
  if (level < kSortingLevel) return Method::kPlain;
  if (wanted == Method::kLayers && !rule.is_plain()) return Method::kPlain;
  return wanted;
}

// The label that asks for a base square, of 32x32 cells, to be advanced by some generations. With 0
// generations, it asks for a whole stride at any level. The label has both a branch and a leaf as
// children, which no real macrocell has. So neither it nor any node that holds it can be mistaken
// for cells.
Id base_label(Store& store, const Rule& rule, int generations) {
  // This leaf's second row holds the number. Its first row is 1, so that the leaf is never empty.
  const Id count = store.leaf({{1, static_cast<uint16_t>(generations)}});
  const Id table =
      store.join({store.leaf(rule.table()[0]), store.leaf(rule.table()[1]), count, kEmpty});
  return store.join({table, count, kEmpty, kEmpty});
}

}  // namespace

Leap::Leap(Store& store, Square centred, int padded_level, const Rule& leap_rule, Bits less_one,
           Method wanted_method)
    : unpadded(store.roots.pin(centred.id)),
      unpadded_level(centred.level),
      level(std::max(padded_level, centred.level)),
      rule(&leap_rule),
      generations_less_one(std::move(less_one)),
      method(possible_method(wanted_method, level, leap_rule, generations_less_one)),
      unfinished(store.roots.new_list()) {
  require(level >= kBaseLevel, "a leaf is too small to advance");
  root = store.roots.pin(store.with_room([&] { return padded(store, start(), level); }).id);
}

Leaper::Leaper(Store& store, const VectorPath& path) : store_(store), crew_(store.threads()) {
  plan_.path = &path;
  store.give_up_cache = [this] { return give_up_cubes(); };
}

Leaper::LeapKey Leaper::key_of(const Leap& leap) {
  return {leap.rule->table(), leap.generations_less_one.at_most(kLongStride)};
}

std::optional<Landing> Leaper::resume(Leap& leap, uint64_t slice) {
  store_.finish_upkeep();
  slice /= leap.rule->slowness();  // The caller must still be able to stop it soon.
  if (leap.method == Method::kCubes) return run_cubes(leap, slice);
  if (leap.method == Method::kTiles && !leap.tiles) lay_tiles(leap);
  if (leap.tiles) return run_tiles(leap, slice);
  try {
    if (const std::optional<Id> centre = run_slice(leap, slice))
      return Landing{{*centre, leap.level - 1}, std::nullopt};
  } catch (const OutOfMemory&) {
    // Two layers hold more squares in progress than one, so the plain recursion may yet fit.
    const bool was_layered = leap.method == Method::kLayers;
    leap.method = Method::kPlain;
    if (!was_layered) throw;
    leap.unfinished->clear();
  }
  return std::nullopt;
}

// Runs the recursion for one slice. It returns the centre of the root if that finishes the leap.
std::optional<Id> Leaper::run_slice(Leap& leap, uint64_t slice) {
  store_.trim_populations();
  Loan stacks(store_);
  if (leap.level > kShallowLevels) {
    const size_t levels = threads_for(store_, leap.level) * static_cast<size_t>(leap.level);
    const size_t frames = leap.method == Method::kLayers ? kLayersMemoryFactor * levels : levels;
    store_.with_room([&] { stacks.raise_to(frames * kUsedBytesPerLevel); });
  }
  plan_.rule = &runnable(*leap.rule);
  choose_resident(leap);
  if (!leap.has_begun) choose_short_stride(leap);
  leap.has_begun = true;
  plan_.slice = slice + static_cast<uint64_t>(leap.level) * kResumeWorkPerLevel;
  // The workers may stop early, as when the store fills. Once that is dealt with, they go on.
  for (;;) {
    const uint64_t solved_before = solved();
    const uint64_t work_before = work();
    store_.with_room([&] { lay_plan(leap); });
    Id result;
    const Stop stop = run(leap, result);
    if (leap.rule->table() != resident_) solved_for_other_rules_ += solved() - solved_before;
    switch (stop) {
      case Stop::kFinished:
        return result;
      case Stop::kStoreFull:
        // Short results that serve some other leap are given up, to free their memory.
        if (key_of(leap) != short_results_key_) store_.short_results = {};
        // So is the memo of cubes, if it has gone unused while more squares were solved than it
        // has entries.
        if (cube_memo_ && by_squares().squares - squares_at_last_cube_ > cube_memo_->cubes.size())
          give_up_cubes();
        store_.make_room();
        break;
      case Stop::kStreamsSeen:
        leap.method = Method::kLayers;
        break;
      case Stop::kChaosSeen:
        lay_tiles(leap);
        return std::nullopt;
      default:
        break;
    }
    const uint64_t done = work() - work_before;
    if (done >= plan_.slice) return std::nullopt;
    plan_.slice -= done;
  }
}

// Notes how many results and new leaves the leader has lately made, and returns whether the leap
// should now change to tiles.
bool Leaper::calls_for_tiles(Leap& leap, uint64_t solved, uint64_t new_leaves) {
  if (leap.method != Method::kAuto) return false;
  // In a linear rule, the next state is the parity of some cells. That looks like chaos, but at
  // large powers of two it gives only copies of the start, which suit the recursion. A pattern is
  // padded by more than two levels only if the leap is long for its width, and so gets that far.
  if (leap.rule->is_linear() && leap.level > leap.unpadded_level + 2) return false;
  chaos_.note(solved, new_leaves);
  if (!chaos_.prevails() || leap.recursion_work < leap.next_size_check) return false;
  leap.next_size_check = 2 * leap.recursion_work;
  // Laying tiles must not cost more than the leap has cost already, so a vast pattern gets none.
  // At their start, they must also fit in half of the memory that tiles may take.
  const size_t affordable_patches = leap.recursion_work / kWorkPerPatch;
  const size_t most =
      std::min(affordable_patches * sizeof(Patch), TileLeap::most_bytes(store_) / 2);
  return first_tile_bytes(leap, most).has_value();
}

// About how much memory the leap's start would take on tiles, unless that is over `most`, or is too
// much for so slow a rule.
std::optional<size_t> Leaper::first_tile_bytes(const Leap& leap, size_t most) {
  if (leap.rule->slowness() > 1) most = std::min(most, kSlowTileBytes / leap.rule->slowness());
  return Field::bytes_for(store_, leap.start(), leap.rule->planes(), most);
}

// Copies the leap's start onto tiles. If those do not fit, the leap is left to the recursion.
void Leaper::lay_tiles(Leap& leap) {
  const uint64_t generations =
      leap.generations_less_one.at_most(TileLeap::kMostGenerations - 1) + 1;
  const uint64_t work_before = work();
  const size_t most = TileLeap::most_bytes(store_);
  try {
    if (const std::optional<size_t> bytes = first_tile_bytes(leap, most)) {
      // `bytes` is an estimate, and cells that it counts as one patch may lie across four.
      Loan loan(store_);
      store_.with_room([&] { loan.raise_to(std::min(4 * *bytes, most)); });
      const bool is_forced = leap.method == Method::kTiles;
      leap.tiles = std::make_unique<TileLeap>(store_, leap.start(), *leap.rule, *plan_.path,
                                              generations, is_forced);
    }
  } catch (const std::bad_alloc&) {
    // The leap has no tiles.
  } catch (const OutOfMemory&) {
    // Likewise.
  }
  leap.tile_work = work() - work_before;
  if (!leap.tiles && leap.method == Method::kTiles) leap.method = Method::kAuto;
}

// Runs the tiles for one slice. If they finish or give up, the leap either lands where they have
// reached, or goes back to the recursion.
std::optional<Landing> Leaper::run_tiles(Leap& leap, uint64_t slice) {
  const uint64_t work_before = work();
  const Rule& rule = runnable(*leap.rule);
  const TileLeap::Status status = leap.tiles->resume(store_, rule, slice * kTicksPerResult);
  leap.tile_work += work() - work_before;
  if (status == TileLeap::Status::kGoing) return std::nullopt;

  if (status != TileLeap::Status::kFinished) {
    // The tiles have given up. Both they and the recursion have made some progress, and the
    // progress that cost more is kept. Either way some work was wasted, and the more of that is
    // noted, the longer it is before tiles are tried again.
    if (leap.tile_work <= leap.recursion_work) {
      // The tiles' work was mostly done by one thread on fresh pages, so it counts three times.
      chaos_.note_waste(3 * leap.tile_work);
      leap.tiles.reset();
      leap.method = Method::kAuto;
      return std::nullopt;
    }
    const uint64_t trial_work = leap.tiles->field().patch_count() * kTrialWorkPerPatch;
    chaos_.note_waste(std::min(leap.tile_work, trial_work));
  }

  const std::optional<Landing> landing = land(leap);
  if (!landing) {
    leap.tiles.reset();
    leap.method = Method::kPlain;
  }
  return landing;
}

std::optional<Landing> Leaper::land(const Leap& leap) try {
  if (!leap.tiles || leap.tiles->age() == 0) return std::nullopt;
  const uint64_t age = leap.tiles->age();
  const Square square = store_.with_room([&] {
    Loan loan(store_);
    loan.raise_to(leap.tiles->field().bytes());
    return leap.tiles->field().square(store_);
  });
  // This tests age <= generations_less_one. That number may not fit in 64 bits, so it is capped.
  const bool is_short = age <= leap.generations_less_one.at_most(age);
  if (is_short) return Landing{square, age};
  return Landing{square, std::nullopt};
} catch (const OutOfMemory&) {
  return std::nullopt;
}

// Runs a leap on cubes for one slice. If their memo cannot have the memory that it needs, or has
// been given up since the last slice, the leap is left to the plain recursion.
std::optional<Landing> Leaper::run_cubes(Leap& leap, uint64_t slice) {
  try {
    const Rule& rule = runnable(*leap.rule);
    if (!leap.cubes && (!cube_memo_ || cube_memo_->rule_table != rule.table()))
      cube_memo_ = std::make_shared<CubeMemo>(store_, rule);
    const std::shared_ptr<CubeMemo> in_use = cube_memo_;
    squares_at_last_cube_ = by_squares().squares;
    if (!leap.cubes) {
      const CubeSize size{static_cast<uint16_t>(leap.level),
                          static_cast<uint16_t>(*leap.generations_less_one.length_if_all_ones())};
      leap.cubes.emplace(store_, in_use, leap.root, size);
    }
    if (!leap.cubes->is_lost()) {
      const auto square = leap.cubes->resume(store_, rule, *plan_.path, slice, cubes_solved_);
      if (square) return Landing{*square, std::nullopt};
      return std::nullopt;
    }
  } catch (const OutOfMemory&) {
    give_up_cubes();
  } catch (const std::bad_alloc&) {
    give_up_cubes();
  }
  leap.cubes.reset();
  leap.method = Method::kPlain;
  return std::nullopt;
}

bool Leaper::give_up_cubes() {
  // Only `run_cubes` ever has a second pointer to the memo.
  if (cube_memo_.use_count() != 1) return false;
  cube_memo_.reset();
  return true;
}

// One rule at a time, the resident, has its results in the branches themselves. The others go
// through queries, which is slower. Changing over costs a pass through the store and the old
// resident's results, so the other rules must first have done work in proportion to the store. A
// leap makes its rule resident at most once, so that two leaps cannot keep undoing each other.
void Leaper::choose_resident(Leap& leap) {
  const RuleTable& rule = leap.rule->table();
  const bool is_worthwhile =
      !resident_ || solved_for_other_rules_ >= store_.node_count() / kNodesPassedPerResult;
  if (rule != resident_ && is_worthwhile && !leap.has_been_resident) {
    // Forgetting can be interrupted, and any results left are then still the old rule's. So the
    // resident changes only afterwards.
    if (resident_) store_.forget_results();
    resident_ = rule;
    solved_for_other_rules_ = 0;
  }
  if (rule == resident_) leap.has_been_resident = true;
}

// Gives the short results to a leap that is made again and again. They are an array with an entry
// for every branch, and begin empty, so the repeats must first have done work in proportion to the
// store. The first of the leaps does not count, as it may be the only costly one.
void Leaper::choose_short_stride(const Leap& leap) {
  const LeapKey key = key_of(leap);
  if (key != latest_key_) {
    latest_key_ = key;
    solved_before_repeats_.reset();
    return;
  }
  if (!solved_before_repeats_) solved_before_repeats_ = solved();
  const bool is_long = key.generations_less_one == kLongStride;  // A key is capped at that length.
  if (is_long) return;
  const uint64_t work_needed = kLeastShortWork + store_.node_count() / kNodesPassedPerResult;
  if (solved() - *solved_before_repeats_ < work_needed) return;
  if (key != short_results_key_) {
    short_results_key_ = key;
    store_.short_results = {};
  }
  store_.short_results.is_kept = true;
}

// Fills in the plan, which tells the workers how far to advance the squares of each level. That is
// called the level's *part* of the leap. A square takes its part in one or two *rounds* on the
// level below: first by that level's part, and then, if need be, by that level's whole stride.
//
// A whole stride at level k is 2^(k-2) generations, so the part there is one more than the number
// in the lowest k - 2 bits of `generations_less_one`. The part is whole if all those bits are set,
// and takes two rounds if the highest of them, bit k - 3, is set.
void Leaper::lay_plan(const Leap& leap) {
  const Bits& bits = leap.generations_less_one;
  plan_.base_generations = bits.low(kBaseLevel - 2) + 1;
  // A whole stride at level 2 is one generation, so the part there is whole in every leap.
  plan_.whole_up_to = 2;
  while (plan_.whole_up_to < leap.level && bits[plan_.whole_up_to - 2]) ++plan_.whole_up_to;
  const bool resident = leap.rule->table() == resident_;
  plan_.whole_label = resident ? kEmpty : base_label(store_, *leap.rule, 0);

  store_.interrupter.tick(static_cast<size_t>(leap.level) * kTicksPerResult);
  plan_.levels.resize(static_cast<size_t>(leap.level) + 1);
  // Each level's label holds the label of the level below, once for each round. The kEmpty in each
  // level's entry is its label for layers, which label_layers fills in if it is needed.
  Id label = base_label(store_, *leap.rule, plan_.base_generations);
  plan_.levels[kBaseLevel] = {false, label, kEmpty};
  for (int level = kBaseLevel + 1; level <= leap.level; ++level) {
    const bool two_rounds = bits[level - 3];
    label = store_.join({label, two_rounds ? label : kEmpty, kEmpty, kEmpty});
    plan_.levels[static_cast<size_t>(level)] = {two_rounds, label, kEmpty};
  }
  plan_.is_layered = leap.method == Method::kLayers;
  if (plan_.is_layered) label_layers(leap);
  const bool has_short_results = key_of(leap) == short_results_key_;
  plan_.short_results = has_short_results ? store_.covered_short_results() : nullptr;
}

// Makes the labels that layers need. Each holds the label of a plain stride in its north-west
// child, and a leaf that spells the question in its south-east child. A plain stride's label has
// that child empty, so the two kinds are never confused.
void Leaper::label_layers(const Leap& leap) {
  const auto label_of = [&](Question question, Id stride, int axis = 0) {
    const Id kind =
        store_.leaf({{1, static_cast<uint16_t>(question), static_cast<uint16_t>(axis)}});
    return store_.join({stride, kEmpty, kEmpty, kind});
  };
  const Id whole = base_label(store_, *leap.rule, 0);
  plan_.whole_layers_label = label_of(Question::kLayers, whole);
  plan_.union_label = label_of(Question::kUnion, whole);
  for (int axis = 0; axis < kAxisCount; ++axis)
    plan_.flow_labels[axis] = label_of(Question::kFlow, whole, axis);
  for (size_t level = kSortingLevel; level < plan_.levels.size(); ++level)
    plan_.levels[level].layers_label = label_of(Question::kLayers, plan_.levels[level].label);
}

// Sets the workers on the plan until they stop, and returns why they did.
Stop Leaper::run(Leap& leap, Id& result) {
  const size_t stack_bytes =
      static_cast<size_t>(leap.level + kSpareStackLevels) * kStackBytesPerLevel;
  Worker& leader = worker(0, leap.level);
  leader.traffic = leap.method == Method::kAuto && leap.rule->is_plain() ? &traffic_ : nullptr;
  size_t working = 1;  // The threads that take part, with the leader.
  crew_.restart();
  {
    Helpers::Job job(store_.helpers);
    // Helpers are called only when the leap has shown that it is not brief.
    const auto call_helpers = [&] {
      if (job.has_begun()) return;
      try {
        for (; working < threads_for(store_, leap.level); ++working) worker(working, leap.level);
      } catch (const std::bad_alloc&) {
        // Fewer threads give the same result.
      }
      job.begin(working - 1, stack_bytes, [this](size_t number) { workers_[number]->help(); });
    };
    // The leader calls this after every two thousand or so results.
    leader.on_lasting = [&](uint64_t solved, uint64_t new_leaves) {
      leap.recursion_work += solved;
      if (calls_for_tiles(leap, solved, new_leaves)) return crew_.stop(Stop::kChaosSeen);
      call_helpers();
    };
    const auto lead = [&] {
      // If some work has been counted already, the leap is known not to be brief.
      if (leap.recursion_work) call_helpers();
      leader.lead({*leap.root, leap.level}, result);
    };
    if (leap.level <= kShallowLevels)
      lead();
    else
      const Thread with_deep_stack(stack_bytes, lead);  // It is joined at once.
    working = 1 + job.count();
  }
  leader.on_lasting = nullptr;
  // The workers give up the squares that they had in progress. Those are listed, so that a
  // collection will keep them for the next slice.
  for (size_t i = 0; i < working; ++i) workers_[i]->release();
  leap.unfinished->clear();
  for (size_t i = 0; i < working; ++i) workers_[i]->list_unfinished(*leap.unfinished);
  return crew_.stop_reason();
}

// The worker of a thread, which is made afresh if the last was not sized for so many levels.
Worker& Leaper::worker(size_t number, int levels) {
  if (number == workers_.size()) workers_.emplace_back();
  std::unique_ptr<Worker>& slot = workers_[number];
  if (!slot || slot->levels() < levels) {
    // It gets levels to spare, so that a slightly deeper leap need not replace it.
    const int roomy = std::max(kShallowLevels, levels + levels / 4);
    auto fresh = std::make_unique<Worker>(store_, crew_, number, plan_, roomy,
                                          batch_for(store_.limit_bytes()));
    if (slot) solved_by_retired_ += slot->solved();
    slot = std::move(fresh);
  }
  return *slot;
}

uint64_t Leaper::work() const { return solved() + store_.interrupter.ticks() / kTicksPerResult; }

Solved Leaper::by_squares() const {
  Solved total = solved_by_retired_;
  for (const auto& worker : workers_)
    if (worker) total += worker->solved();
  return total;
}

}  // namespace hashlife
