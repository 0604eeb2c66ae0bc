#include "ash/clusters.hpp"

namespace hashlife {

void Division::renumber(size_t bound) {
  std::vector<uint32_t>& numbers = starts_;
  numbers.assign(bound, ~0u);
  count = 0;
  for (uint32_t& label : labels) {
    const bool is_new = numbers[label] == ~0u;
    label = numbers[label] = std::min(numbers[label], count);
    count += is_new;
  }
}

void Division::gather(PointSpan cells) {
  starts_.assign(count + 2, 0);
  for (const uint32_t label : labels) ++starts_[label + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  gathered_.resize(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) gathered_[starts_[labels[i] + 1]++] = cells[i];
}

Division& Clusters::divide(PointSpan cells, std::span<const Segment> envelope,
                           std::span<const Segment> halo, Meter& meter) {
  const uint32_t count = uint32_t(envelope.size());
  const auto ends_before = [&](uint32_t i, Point cell) {
    const Segment& segment = envelope[i];
    return (segment.y < cell.y) | ((segment.y == cell.y) & (segment.last < cell.x));
  };
  sets_.reset(count);
  for (const Segment& offsets : halo) {
    meter.spend(count / 4);
    for (uint32_t i = 0, reached = 0; i < count; ++i) {
      const Point from{envelope[i].first + offsets.first, envelope[i].y + offsets.y};
      const int64_t to = envelope[i].last + offsets.last;
      while (reached < count && ends_before(reached, from)) ++reached;
      for (uint32_t k = reached;
           k < count && int(envelope[k].y == from.y) & int(envelope[k].first <= to); ++k)
        sets_.join(i, k);
    }
  }
  division_.labels.resize(cells.size());
  for (uint32_t i = 0, within = 0; i < cells.size(); ++i) {
    while (within + 1 < count && ends_before(within, cells[i])) ++within;
    division_.labels[i] = sets_.find(within);
  }
  division_.renumber(count);
  return division_;
}

}  // namespace hashlife
