#include "store/collector.hpp"

namespace hashlife {

void Survivors::count() {
  for (size_t word = 0; word < bits_.size(); ++word) {
    before_[word] = total_;
    total_ += count_bits(bits_[word]);
  }
}

Collector::Collector(Store& store)
    : store_(store), branches_(store.branches.size()), leaves_(store.leaves.size()) {}

void Collector::keep(Id root) {
  const auto reach = [&](Id id) {
    if (is_kept(id)) return;
    if (is_leaf(id)) {
      leaves_.add(index_of(id));
      kept_bytes_ += Table<Leaf>::kBytesPerNode;
    } else {
      branches_.add(id);
      kept_bytes_ += Table<Branch>::kBytesPerNode;
      prefetch(&store_.branches[id]);
      unvisited_.push_back(id);
    }
  };
  reach(root);
  while (!unvisited_.empty()) {
    const Quad children = store_.children(unvisited_.back());
    unvisited_.pop_back();
    for (Id child : children.ids()) reach(child);
    store_.interrupter.tick();
  }
}

void Collector::keep_with_result(Id square) {
  keep(square);
  if (!is_leaf(square) && is_known(store_.branches[square].result))
    keep(store_.branches[square].result);
}

void Collector::mark(size_t spared_bytes) {
  store_.roots.each_pinned([&](Id id) { keep(id); });
  store_.roots.each_listed([&](Id id) { keep_with_result(id); });
  const auto spare = [&](Id id, size_t up_to_bytes) {
    if (kept_bytes_ >= up_to_bytes) return false;
    const Branch& branch = store_.branches[id];
    if (is_known(branch.result) && !branch.key.empty()) keep_with_result(id);
    store_.interrupter.tick();
    return true;
  };
  store_.reuse.each([&](Id id) { return spare(id, spared_bytes / 4 * 3); });
  for (uint32_t number = store_.branches.size() - 1; number && spare(Id{number}, spared_bytes);)
    --number;
  branches_.count();
  leaves_.count();
}

void Collector::renumber_roots() {
  store_.roots.renumber([&](Id id) { return renumbered(id); });
}

void Collector::compact() {
  leaves_.drain(store_.interrupter,
                [&](uint32_t from, uint32_t to) { store_.leaves[to] = store_.leaves[from]; });
  branches_.drain(store_.interrupter, [&](uint32_t from, uint32_t to) {
    const auto [key, result] = store_.branches[from];
    store_.branches[to] = {
        {renumbered(key.nw), renumbered(key.ne), renumbered(key.sw), renumbered(key.se)},
        is_known(result) && is_kept(result) ? renumbered(result) : kUnknown};
  });
  store_.leaves.truncate(leaves_.total());
  store_.branches.truncate(branches_.total());
}

}  // namespace hashlife
