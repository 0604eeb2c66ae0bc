// The signs that tiles would pay, or no longer do.
#pragma once

#include <algorithm>
#include <vector>

#include "leaf/leaf_step.hpp"

namespace hashlife {

// Whether the recursion spends its time on chaos, and may try tiles instead. Machinery makes new
// arrangements of leaves that it knows. Chaos makes a new leaf for nearly every result.
class Chaos {
 public:
  // To be told at even intervals how much was solved, and how many new leaves that made.
  void note(uint64_t solved, uint64_t new_leaves) {
    const float share = static_cast<float>(new_leaves) / static_cast<float>(solved);
    intervals_ = std::min(intervals_ + 1, kMostIntervals);
    share_ += (std::min(share, 1.0f) - share_) / intervals_;
    solved_ += solved;
    debt_ -= std::min(debt_, solved);
  }

  bool prevails() const {
    return debt_ == 0 && intervals_ >= kLeastIntervals &&
           share_ > (solved_ < kYouth ? kYoungShare : kShare);
  }

  // Tiles have proved no use. The recursion does many times that work before they are tried again.
  void note_waste(uint64_t work) { debt_ = kPatience * work; }

 private:
  // The share is a mean over about so many of the latest intervals.
  static constexpr float kLeastIntervals = 2, kMostIntervals = 8;

  // A young store finds most leaves new, whatever the pattern.
  static constexpr float kShare = 0.36f, kYoungShare = 0.55f;
  static constexpr uint64_t kYouth = 100'000, kPatience = 16;

  float share_ = 0, intervals_ = 0;
  uint64_t solved_ = 0, debt_ = 0;
};

// Whether a tile has been seen before. That tells how well a memo would do; no cell depends on it.
class Familiar {
 public:
  // Remembers the tile too, perhaps in another's place. Many threads may ask at once.
  bool knows(const Tile& tile) {
    uint64_t hash = 0;
    for (int y = 0; y < kTileSide; y += 2)
      hash = std::rotl(hash, 7) + hash_words(tile.rows[y], tile.rows[y + 1]);
    uint16_t& slot = marks_[hash >> (64 - kSlotBits)];
    const auto mark = static_cast<uint16_t>(hash);
    if (load_relaxed(slot) == mark) return true;
    store_relaxed(slot, mark);
    return false;
  }

 private:
  static constexpr int kSlotBits = 18;

  std::vector<uint16_t> marks_ = std::vector<uint16_t>(1 << kSlotBits);
};

}  // namespace hashlife
