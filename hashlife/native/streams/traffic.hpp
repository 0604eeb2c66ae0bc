// Judges whether the plain recursion spends its time on streams that pass each other. Layers cost
// about three times as much on all other work, so they pay only where such streams are most of it.
#pragma once

#include "streams/motion.hpp"

namespace hashlife {

class Traffic {
 public:
  // Layers save the work of a level only if they are independent well above it. So a sample is two
  // squares: one that has just been solved, and one in progress that is kLevelsAbove levels larger,
  // and of kLowestLevel at least.
  static constexpr int kLevelsAbove = 4;
  static constexpr int kLowestLevel = 12;

  // The worker asks this at even intervals of work.
  bool is_sample_due() { return ++calls_ % kCallsPerSample == 0; }

  // Takes a sample, and tells whether it is time to change to layers. `larger` may be empty.
  bool prevails_after(const Store& store, const Motion& motion, Square solved, Square larger);

 private:
  static constexpr unsigned kCallsPerSample = 2;

  unsigned calls_ = 0;
  unsigned samples_ = 0;
  float share_ = 0;  // The share of recent samples that were streams.
};

}  // namespace hashlife
