// Clusters, which are cells that stand close together.
#pragma once

#include "ash/points.hpp"

namespace hashlife {

// A division of some cells. Its parts are numbered from 0, in the order of their first cells.
struct Division {
  std::vector<uint32_t> labels;  // For each cell.
  uint32_t count = 0;

  // Numbers the parts afresh, from labels that are any numbers below `bound`.
  void renumber(size_t bound);

  // Puts the cells in the order of their parts, for `part` to give.
  void gather(PointSpan cells);
  PointSpan part(uint32_t label) const {
    return PointSpan(gathered_).subspan(starts_[label], starts_[label + 1] - starts_[label]);
  }

 private:
  std::vector<uint32_t> starts_;  // Where each part begins in `gathered_`.
  Points gathered_;
};

// The cells that are within reach of (0, 0), and come before it in reading order.
inline constexpr Segment kWithinReach[] = {
    {0, -kReach, -1}, {-1, -kReach, kReach}, {-2, -kReach, kReach}};

class Clusters {
 public:
  // Divides the cells by the connected part of an envelope that each lies in. The *halo* is a set
  // of offsets. Two segments of the envelope are linked if some offset leads from one to the other.
  Division& divide(PointSpan cells, std::span<const Segment> envelope,
                   std::span<const Segment> halo, Meter& meter);

 private:
  Sets sets_;
  Division division_;
};

}  // namespace hashlife
