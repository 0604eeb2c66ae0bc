#include "ash/clusters.hpp"

namespace hashlife {

// Each cell has a label, which says what part it is in. This replaces the labels with 0, 1, 2 and
// so on, in the order in which they first appear.
void Division::renumber(size_t bound) {
  constexpr uint32_t kUnseen = ~0u;
  // This borrows the memory of `starts_`, which is of no use until `gather`.
  std::vector<uint32_t>& new_labels = starts_;
  new_labels.assign(bound, kUnseen);
  count = 0;
  for (uint32_t& label : labels) {
    // The processor could not predict whether a label is new, so this has no branch on it. Of the
    // values of `new_label`, only kUnseen is above `count`, so `min` changes only that.
    uint32_t& new_label = new_labels[label];
    const bool is_new = new_label == kUnseen;
    new_label = std::min(new_label, count);
    label = new_label;
    count += is_new;
  }
}

// This is a counting sort. The size of part n is counted in entry n + 2, so the running sum puts
// the part's start in entry n + 1. Placing its cells moves that entry on to the start of the next
// part, so entry n ends as the start of part n.
void Division::gather(PointSpan cells) {
  starts_.assign(count + 2, 0);
  for (const uint32_t label : labels) ++starts_[label + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  gathered_.resize(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) gathered_[starts_[labels[i] + 1]++] = cells[i];
}

// The *envelope* covers the cells with segments of rows, and the *halo* is rows of offsets. This
// joins segments into sets wherever an offset leads from one to another, and then labels each cell
// by the set of its segment.
Division& Clusters::divide(PointSpan cells, std::span<const Segment> envelope,
                           std::span<const Segment> halo, Meter& meter) {
  const uint32_t count = uint32_t(envelope.size());
  // These tell whether segment i ends before a cell in reading order, and whether it begins in the
  // cell's row at or before the cell. They combine their tests with & and |, as the processor could
  // not predict the branches of && and ||.
  const auto ends_before = [&](uint32_t i, Point cell) {
    const Segment& segment = envelope[i];
    return (segment.y < cell.y) | ((segment.y == cell.y) & (segment.last < cell.x));
  };
  const auto begins_by = [&](uint32_t i, Point cell) {
    const Segment& segment = envelope[i];
    return int(segment.y == cell.y) & int(segment.first <= cell.x);
  };

  // There is one pass for each row of the halo. That row's offsets lead from segment i to the cells
  // between `from` and `to`, and i is joined to every segment that has one of those. The segments
  // are in reading order, so the search for the first such segment never has to go back.
  sets_.reset(count);
  for (const Segment& offsets : halo) {
    meter.spend(count / 4);  // Four segments count as one unit of the meter's work.
    uint32_t reached = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const int64_t y = envelope[i].y + offsets.y;
      const Point from{envelope[i].first + offsets.first, y};
      const Point to{envelope[i].last + offsets.last, y};
      while (reached < count && ends_before(reached, from)) ++reached;
      for (uint32_t k = reached; k < count && begins_by(k, to); ++k) sets_.join(i, k);
    }
  }

  division_.labels.resize(cells.size());
  uint32_t within = 0;  // The segment that holds the cell.
  for (uint32_t i = 0; i < cells.size(); ++i) {
    while (within + 1 < count && ends_before(within, cells[i])) ++within;
    division_.labels[i] = sets_.find(within);
  }
  division_.renumber(count);
  return division_;
}

}  // namespace hashlife
