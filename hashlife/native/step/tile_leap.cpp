#include "step/tile_leap.hpp"

namespace hashlife {
namespace {

constexpr int kPairGenerations = 2 * kTileGenerations;
constexpr uint64_t kSampleGenerations = 64, kTidyGenerations = 256;

// A step of less than this is over before another core has heard of it.
constexpr uint64_t kLeastSharedTicks = 150;

// Tiles pay while this share of those awake are new.
constexpr float kLeastNovelShare = 0.4f;

// Older samples count for less, by this factor each.
constexpr float kFading = 0.75f;

// Even the smallest store may borrow this much (store.cpp).
constexpr size_t kLeastBytes = 32 << 20;

}  // namespace

TileLeap::TileLeap(Store& store, Square centred, const Rule& rule, const VectorPath& path,
                   uint64_t generations, bool is_forced)
    : field_(store, centred, rule.planes(), most_bytes(store)),
      rule_(rule),
      path_(path),
      generations_(generations >> field_.scale()),
      ticks_per_tile_(static_cast<uint64_t>(rule.cost() + 24 * (rule.planes() - 1)) / 4) {
  if (!is_forced) familiar_.emplace();
}

size_t TileLeap::most_bytes(const Store& store) {
  return std::max(kLeastBytes, store.limit_bytes() / 2);
}

// An interruption comes only between pairs of steps, and running out of memory leaves phase 0
// whole.
TileLeap::Status TileLeap::resume(Store& store, uint64_t slice) {
  Loan loan(store);
  // The helpers must use nothing on this thread's stack: see Kernel::take_gil.
  const auto team = std::make_unique<Team>(field_, store);
  try {
    for (uint64_t done = 0; status_ == Status::kGoing && done <= slice * store.threads();) {
      store.with_room([&] { loan.raise_to(field_.bytes()); });
      uint64_t ticks = 0;
      status_ = step_twice(*team, ticks);
      done += ticks;
      store.interrupter.tick(ticks);
    }
  } catch (const std::bad_alloc&) {
    status_ = Status::kTooLarge;
  } catch (const OutOfMemory&) {
    status_ = Status::kTooLarge;
  }
  return status_;
}

TileLeap::Status TileLeap::step_twice(Team& team, uint64_t& ticks) {
  // The odd generations go first, as in the recursion.
  const int pair = static_cast<int>((generations_ - age_ - 1) % kPairGenerations) + 1;
  const uint64_t left = generations_ - age_ - static_cast<uint64_t>(pair);
  // At first all tiles are awake, which says nothing of what the steps will cost.
  const bool is_sampled =
      familiar_ && age_ >= 3 * kPairGenerations && left % kSampleGenerations == 0;
  Tally tally;
  for (int phase = 0; phase < 2; ++phase) {
    // An even pair has even halves, and one of four generations is not halved. Some rules need
    // that.
    const int generations =
        phase ? std::max(pair - kTileGenerations, 0) : std::min(pair, kTileGenerations);
    // A sleeping tile is right only for the same number of generations as it last took.
    if (std::exchange(latest_generations_[phase], generations) != generations) field_.stir(phase);
    tally =
        team.step({&rule_, &path_, phase, generations, is_sampled && phase ? &*familiar_ : nullptr},
                  latest_tiles_ * ticks_per_tile_ >= kLeastSharedTicks);
    latest_tiles_ = tally.tiles, all_tiles_ += tally.tiles;
    ticks += tally.tiles * ticks_per_tile_ + field_.visited_count() / 8 + 1;
    if (phase) age_ += static_cast<uint64_t>(pair);
    if (tally.reaches_outside && (left || !phase)) field_.grow(1 - phase);
  }
  if (tally.tiles == 0) age_ = generations_;  // All sleep, so nothing will ever change again.
  if (age_ == generations_) return Status::kFinished;
  if (left % kTidyGenerations == 0) field_.tidy();
  // A memo begins empty, so it cannot repay itself in less than the tiles have taken so far.
  const bool is_far = left / kTileGenerations > all_tiles_ / latest_tiles_;
  return is_sampled && is_familiar_after(tally) && is_far ? Status::kFamiliar : Status::kGoing;
}

bool TileLeap::is_familiar_after(const Tally& sample) {
  novel_tiles_ = kFading * novel_tiles_ + static_cast<float>(sample.novel_tiles);
  sampled_tiles_ = kFading * sampled_tiles_ + static_cast<float>(sample.tiles);
  return novel_tiles_ < kLeastNovelShare * sampled_tiles_;
}

}  // namespace hashlife
