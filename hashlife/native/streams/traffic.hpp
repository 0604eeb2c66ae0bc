// Judges whether the recursion, while it has no layers, spends its time on streams of ships that
// pass each other. Layers make such streams cheap, but all other work costs about three times as
// much in them. So they pay only where the streams are most of the work.
#pragma once

#include "streams/motion.hpp"

namespace hashlife {

class Traffic {
 public:
  // Layers save the work of a level only if they can be advanced apart in much larger squares. So a
  // sample is two squares: one whose result has just been computed, and a larger one in progress.
  // The larger is kLevelsAbove levels higher, or is of kLowestLevel if that is higher still.
  static constexpr int kLevelsAbove = 4;
  static constexpr int kLowestLevel = 12;

  // The worker asks this at even intervals of work.
  bool is_sample_due() { return ++calls_ % kCallsPerSample == 0; }

  // Takes a sample, and tells whether streams now prevail, so that it is time to change to layers.
  // If `larger` is empty, the sample counts as not being of streams.
  bool prevails_after(const Store& store, const Motion& motion, Square solved, Square larger);

 private:
  static constexpr unsigned kCallsPerSample = 2;

  unsigned calls_ = 0;
  unsigned samples_ = 0;
  float share_ = 0;  // The share of recent samples that were streams.
};

}  // namespace hashlife
