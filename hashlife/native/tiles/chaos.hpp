// Judges whether the recursion spends its time on chaos, and so should try tiles instead. The sign
// is the *share*: the number of new leaves made for each result solved. An engineered pattern has a
// low share, as it mostly rearranges leaves that the store already has. Chaos has a high one.
#pragma once

#include <algorithm>
#include <cstdint>

namespace hashlife {

class Chaos {
 public:
  // The leap calls this at even intervals, with the results that it has solved and the new leaves
  // that it has made since the last call.
  void note(uint64_t solved, uint64_t new_leaves) {
    const float share = static_cast<float>(new_leaves) / static_cast<float>(solved);
    intervals_ = std::min(intervals_ + 1, kMostIntervals);
    share_ += (std::min(share, 1.0f) - share_) / intervals_;
    solved_ += solved;
    work_before_retry_ -= std::min(work_before_retry_, solved);
  }

  // Whether the latest work looks like chaos, and tiles may be tried.
  bool prevails() const {
    if (work_before_retry_ > 0 || intervals_ < kLeastIntervals) return false;
    const bool is_young = solved_ < kYoungWork;
    return share_ > (is_young ? kYoungShare : kShare);
  }

  // Notes that this much work on tiles was of no use. The recursion must do kWorkPerWaste times as
  // much before tiles are tried again.
  void note_waste(uint64_t work) { work_before_retry_ = kWorkPerWaste * work; }

 private:
  // The share of results that make a new leaf is a running mean over about kMostIntervals of the
  // latest intervals. It is not trusted before there have been kLeastIntervals.
  static constexpr float kLeastIntervals = 2;
  static constexpr float kMostIntervals = 8;

  // Work is chaos if more than this share of its results make a new leaf.
  static constexpr float kShare = 0.36f;

  // A store is *young* until kYoungWork results have been noted. Most leaves are new to it,
  // whatever the pattern, so the share must then be higher.
  static constexpr float kYoungShare = 0.55f;
  static constexpr uint64_t kYoungWork = 100'000;

  static constexpr uint64_t kWorkPerWaste = 16;

  float share_ = 0;
  float intervals_ = 0;
  uint64_t solved_ = 0;
  uint64_t work_before_retry_ = 0;
};

}  // namespace hashlife
