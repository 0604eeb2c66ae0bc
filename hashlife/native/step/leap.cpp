#include "step/leap.hpp"

#include "walks/algebra.hpp"

namespace hashlife {
namespace {

// The caller's stack is trusted this deep. A level takes under 1 kB, or four when sanitized, and
// may be on the stack twice: in layers and plainly. A circuit's wires take 100 kB more.
constexpr int kShallowLevels = 128;
#ifdef __SANITIZE_ADDRESS__
constexpr size_t kStackBytesPerLevel = 16384;
#else
constexpr size_t kStackBytesPerLevel = 4096;
#endif

// What a thread really touches for each level, on its stack and in its frames' arrays.
constexpr size_t kUsedBytesPerLevel = 1536;

// A deep leap has only as many helpers as can recurse in this share of the limit.
constexpr size_t kHelpersShareOfLimit = 8;

size_t threads_for(const Store& store, int level) {
  if (level <= kShallowLevels) return store.threads();
  const size_t each = static_cast<size_t>(level) * kUsedBytesPerLevel;
  return std::min(store.threads(), 1 + store.limit_bytes() / kHelpersShareOfLimit / each);
}

// Finding its place again costs a leap about this much work for each level.
constexpr uint64_t kResumeWorkPerLevel = 8;

// One result costs about as much as this many ticks, or as passing over this many stored nodes.
constexpr uint64_t kTicksPerResult = 12, kNodesPassedPerResult = 8;

// Turning a patch into tiles and back costs about this much work.
constexpr uint64_t kWorkPerPatch = 32;

// Finding that tiles do not pay costs about this much.
constexpr uint64_t kTrialWorkPerPatch = 128;

// Tiles take time for every generation, so a longer leap than this is not forced onto them.
constexpr uint64_t kMostForcedGenerations = 1 << 20;

// From this many generations on, few of a leap's results are for parts of a stride.
constexpr uint64_t kLongStride = 1024;

// Setting up the short results costs at least about this much work.
constexpr uint64_t kLeastShortWork = 1024;

std::pair<RuleTable, uint64_t> stride_of(const Leap& leap) {
  return {leap.rule->table(), leap.generations_less_one.at_most(kLongStride)};
}

// Squares in progress cannot be collected, so a small store takes small batches.
size_t batch_for(size_t limit_bytes) { return std::clamp<size_t>(limit_bytes >> 18, 1, 128); }

// The label of a base square, where 0 generations stands for a whole stride at any level. Its
// children are a branch and a leaf, neither ever empty, which sets it and all that is built on it
// apart from real macrocells.
Id base_label(Store& store, const Rule& rule, int generations) {
  const Id count = store.leaf({{1, static_cast<uint16_t>(generations)}});
  const Id table =
      store.join({store.leaf(rule.table()[0]), store.leaf(rule.table()[1]), count, kEmpty});
  return store.join({table, count, kEmpty, kEmpty});
}

}  // namespace

Leap::Leap(Store& store, Square centred, int padded_level, const Rule& leap_rule, Bits less_one,
           Method leap_method)
    : unpadded(store.roots.pin(centred.id)),
      unpadded_level(centred.level),
      level(std::max(padded_level, centred.level)),
      rule(&leap_rule),
      generations_less_one(std::move(less_one)),
      method(level < kSortingLevel && leap_method != Method::kTiles ? Method::kPlain : leap_method),
      unfinished(store.roots.new_list()) {
  if (method == Method::kTiles &&
      generations_less_one.at_most(kMostForcedGenerations) == kMostForcedGenerations)
    method = Method::kAuto;
  if (method == Method::kLayers && !rule->is_plain()) method = Method::kPlain;
  require(level >= kBaseLevel, "a leaf is too small to advance");
  root = store.roots.pin(store.with_room([&] { return padded(store, start(), level); }).id);
}

Leaper::Leaper(Store& store, const VectorPath& path) : store_(store), crew_(store.threads()) {
  plan_.path = &path;
}

std::optional<Landing> Leaper::resume(Leap& leap, uint64_t slice) {
  store_.settle();
  if (leap.method == Method::kTiles && !leap.tiles) lay_tiles(leap);
  if (leap.tiles) return run_tiles(leap, slice);
  try {
    if (const std::optional<Id> centre = run_slice(leap, slice))
      return Landing{{*centre, leap.level - 1}, std::nullopt};
  } catch (const OutOfMemory&) {
    // Two layers hold more squares in progress than one, so the plain recursion may yet fit.
    if (std::exchange(leap.method, Method::kPlain) != Method::kLayers) throw;
    leap.unfinished->clear();
  }
  return std::nullopt;
}

std::optional<Id> Leaper::run_slice(Leap& leap, uint64_t slice) {
  store_.trim_populations();
  Loan stacks(store_);
  if (leap.level > kShallowLevels) {
    const size_t levels = threads_for(store_, leap.level) * static_cast<size_t>(leap.level);
    const size_t frames = leap.method == Method::kLayers ? 3 * levels : levels;
    store_.with_room([&] { stacks.raise_to(frames * kUsedBytesPerLevel); });
  }
  choose_resident(leap);
  if (!std::exchange(leap.has_begun, true)) choose_short_stride(leap);
  plan_.slice = slice + static_cast<uint64_t>(leap.level) * kResumeWorkPerLevel;
  for (;;) {
    const uint64_t solved_before = solved(), work_before = work();
    store_.with_room([&] { lay_plan(leap); });
    Id result;
    const Stop stop = run(leap, result);
    if (leap.rule->table() != resident_) solved_for_other_rules_ += solved() - solved_before;
    if (stop == Stop::kFinished) return result;
    if (stop == Stop::kStoreFull && stride_of(leap) != short_stride_) store_.short_results = {};
    if (stop == Stop::kStoreFull) store_.make_room();
    if (stop == Stop::kStreamsSeen) leap.method = Method::kLayers;
    if (stop == Stop::kChaosSeen) return lay_tiles(leap), std::nullopt;
    const uint64_t done = work() - work_before;
    if (done >= plan_.slice) return std::nullopt;
    plan_.slice -= done;
  }
}

// Laying tiles must not cost more than the leap has already, which keeps them from vast patterns.
bool Leaper::calls_for_tiles(Leap& leap, uint64_t solved, uint64_t new_leaves) {
  if (leap.method != Method::kAuto) return false;
  // A linear rule looks like chaos, but soon makes only copies of the start, at powers of two.
  if (leap.rule->is_linear() && leap.level > leap.unpadded_level + 2) return false;
  chaos_.note(solved, new_leaves);
  if (!chaos_.prevails() || leap.recursion_work < leap.next_size_check) return false;
  leap.next_size_check = 2 * leap.recursion_work;
  const size_t most = std::min<size_t>(leap.recursion_work / kWorkPerPatch * sizeof(Patch),
                                       TileLeap::most_bytes(store_) / 2);
  return Field::bytes_for(store_, leap.start(), leap.rule->planes(), most).has_value();
}

// If the tiles do not fit, the leap is left to the recursion.
void Leaper::lay_tiles(Leap& leap) {
  const uint64_t generations =
      leap.generations_less_one.at_most(TileLeap::kMostGenerations - 1) + 1;
  const uint64_t work_before = work();
  const size_t most = TileLeap::most_bytes(store_);
  try {
    if (const std::optional<size_t> bytes =
            Field::bytes_for(store_, leap.start(), leap.rule->planes(), most)) {
      // What was counted as one patch may lie across four.
      Loan loan(store_);
      store_.with_room([&] { loan.raise_to(std::min(4 * *bytes, most)); });
      leap.tiles = std::make_unique<TileLeap>(store_, leap.start(), *leap.rule, *plan_.path,
                                              generations, leap.method == Method::kTiles);
    }
  } catch (const std::bad_alloc&) {
  } catch (const OutOfMemory&) {
  }
  leap.tile_work = work() - work_before;
  if (!leap.tiles && leap.method == Method::kTiles) leap.method = Method::kAuto;
}

std::optional<Landing> Leaper::run_tiles(Leap& leap, uint64_t slice) {
  const uint64_t work_before = work();
  const TileLeap::Status status = leap.tiles->resume(store_, slice * kTicksPerResult);
  leap.tile_work += work() - work_before;
  if (status == TileLeap::Status::kGoing) return std::nullopt;

  const bool is_finished = status == TileLeap::Status::kFinished;
  // The recursion and the tiles have each made a start, and the one that cost more is kept.
  const bool is_kept = is_finished || leap.tile_work > leap.recursion_work;
  // What is thrown away was mostly done by one thread on fresh pages, and so was dearer.
  const uint64_t trial = leap.tiles->field().patch_count() * kTrialWorkPerPatch;
  if (!is_finished)
    chaos_.note_waste(is_kept ? std::min(leap.tile_work, trial) : 3 * leap.tile_work);
  const std::optional<Landing> landing = is_kept ? land(leap) : std::nullopt;
  if (!landing) {
    leap.tiles.reset();
    leap.method = is_kept ? Method::kPlain : Method::kAuto;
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
  const bool is_short = age <= leap.generations_less_one.at_most(age);
  return Landing{square, is_short ? std::optional(age) : std::nullopt};
} catch (const OutOfMemory&) {
  return std::nullopt;
}

// One rule at a time, the resident, has its results in the branches themselves. The others go
// through queries, which is slower. Changing over costs a pass through the store and the old
// resident's results, so the other rules must first have done work in proportion. A leap changes
// over at most once, lest two keep undoing each other.
void Leaper::choose_resident(Leap& leap) {
  const RuleTable& rule = leap.rule->table();
  const bool is_worthwhile =
      !resident_ || solved_for_other_rules_ >= store_.node_count() / kNodesPassedPerResult;
  if (rule != resident_ && is_worthwhile && !leap.has_been_resident) {
    // Were this interrupted, the results left would still be the old rule's.
    if (resident_) store_.forget_results();
    resident_ = rule;
    solved_for_other_rules_ = 0;
  }
  leap.has_been_resident |= rule == resident_;
}

// A stride takes the short results once its repeats have done work in proportion to the store, as
// it then starts again from nothing. Its first leap does not count, for that may be the only dear
// one.
void Leaper::choose_short_stride(const Leap& leap) {
  const auto stride = stride_of(leap);
  if (stride != std::exchange(latest_stride_, stride)) return solved_before_repeats_.reset();
  solved_before_repeats_ = solved_before_repeats_.value_or(solved());
  const uint64_t due = kLeastShortWork + store_.node_count() / kNodesPassedPerResult;
  if (stride.second == kLongStride || solved() - *solved_before_repeats_ < due) return;
  if (stride != std::exchange(short_stride_, stride)) store_.short_results = {};
  store_.short_results.is_kept = true;
}

void Leaper::lay_plan(const Leap& leap) {
  const Bits& bits = leap.generations_less_one;
  plan_.rule = leap.rule;
  plan_.base_generations = bits.low(kBaseLevel - 2) + 1;
  plan_.whole_up_to = 2;
  while (plan_.whole_up_to < leap.level && bits[plan_.whole_up_to - 2]) ++plan_.whole_up_to;
  const bool resident = leap.rule->table() == resident_;
  plan_.whole_label = resident ? kEmpty : base_label(store_, *leap.rule, 0);

  store_.interrupter.tick(static_cast<size_t>(leap.level) * kTicksPerResult);
  plan_.levels.resize(static_cast<size_t>(leap.level) + 1);
  Id label = base_label(store_, *leap.rule, plan_.base_generations);
  plan_.levels[kBaseLevel] = {false, label, kEmpty};
  for (int level = kBaseLevel + 1; level <= leap.level; ++level) {
    const bool two_rounds = bits[level - 3];
    label = store_.join({label, two_rounds ? label : kEmpty, kEmpty, kEmpty});
    plan_.levels[static_cast<size_t>(level)] = {two_rounds, label, kEmpty};
  }
  plan_.is_layered = leap.method == Method::kLayers;
  if (plan_.is_layered) label_layers(leap);
  plan_.short_results = stride_of(leap) == short_stride_ ? store_.covered_short_results() : nullptr;
}

// Unlike the labels of plain strides, these all have a last quarter.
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

Stop Leaper::run(Leap& leap, Id& result) {
  const size_t stack_bytes = static_cast<size_t>(leap.level + kShallowLevels) * kStackBytesPerLevel;
  Worker& leader = worker(0, leap.level);
  leader.traffic = leap.method == Method::kAuto && leap.rule->is_plain() ? &traffic_ : nullptr;
  size_t working = 1;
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
    leader.on_lasting = [&](uint64_t solved, uint64_t new_leaves) {
      leap.recursion_work += solved;
      if (calls_for_tiles(leap, solved, new_leaves)) return crew_.stop(Stop::kChaosSeen);
      call_helpers();
    };
    const auto lead = [&] {
      if (leap.recursion_work) call_helpers();
      leader.lead({*leap.root, leap.level}, result);
    };
    if (leap.level <= kShallowLevels)
      lead();
    else
      Thread(stack_bytes, lead);
    working = 1 + job.count();
  }
  leader.on_lasting = nullptr;
  for (size_t i = 0; i < working; ++i) workers_[i]->release();
  leap.unfinished->clear();
  for (size_t i = 0; i < working; ++i) workers_[i]->list_unfinished(*leap.unfinished);
  return crew_.stop_reason();
}

Worker& Leaper::worker(size_t number, int levels) {
  if (number == workers_.size()) workers_.emplace_back();
  std::unique_ptr<Worker>& slot = workers_[number];
  if (!slot || slot->levels() < levels) {
    const int roomy = std::max(kShallowLevels, levels + levels / 4);
    auto fresh = std::make_unique<Worker>(store_, crew_, number, plan_, roomy,
                                          batch_for(store_.limit_bytes()));
    if (slot) solved_by_retired_ += slot->solved();
    slot = std::move(fresh);
  }
  return *slot;
}

uint64_t Leaper::work() const { return solved() + store_.interrupter.ticks() / kTicksPerResult; }

uint64_t Leaper::solved() const {
  uint64_t total = solved_by_retired_;
  for (const auto& worker : workers_)
    if (worker) total += worker->solved();
  return total;
}

}  // namespace hashlife
