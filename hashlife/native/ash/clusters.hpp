// Clusters, which are cells that stand close together.
#pragma once

#include "ash/points.hpp"

namespace hashlife {

// A division of a list of cells into parts. A part's *label* is its number. The parts are numbered
// from 0, in the order of their first cells.
struct Division {
  std::vector<uint32_t> labels;  // For each cell, the label of its part.
  uint32_t count = 0;            // The number of parts.

  // Numbers the parts afresh, from labels that are any numbers below `bound`.
  void renumber(size_t bound);

  // Copies the cells and groups them by part. After that, `part` gives the cells with one label.
  void gather(PointSpan cells);
  PointSpan part(uint32_t label) const {
    return PointSpan(gathered_).subspan(starts_[label], starts_[label + 1] - starts_[label]);
  }

 private:
  std::vector<uint32_t> starts_;  // Where each part begins in `gathered_`.
  Points gathered_;
};

// The offsets with which `divide` links cells that are at most kReach apart in both x and y. A link
// goes both ways, so only the offsets before (0, 0) in reading order are needed. Each segment is a
// row of them, given as {y, first x, last x}.
inline constexpr Segment kWithinReach[] = {
    {0, -kReach, -1}, {-1, -kReach, kReach}, {-2, -kReach, kReach}};

class Clusters {
 public:
  // Divides cells into clusters. The *envelope* is a region that covers all the cells, given as
  // segments of rows in reading order. The *halo* is a set of offsets, and two segments are linked
  // if some offset leads from one to the other. Cells are in the same cluster if a chain of links
  // joins their segments. The next call overwrites the result.
  Division& divide(PointSpan cells, std::span<const Segment> envelope,
                   std::span<const Segment> halo, Meter& meter);

 private:
  Sets sets_;
  Division division_;
};

}  // namespace hashlife
