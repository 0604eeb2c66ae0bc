#include "store/collector.hpp"

namespace hashlife {
namespace {

// To *visit* a marked branch is to mark its children. A thread takes at most kMostTaken branches
// from the shared list of unvisited ones. After kMostVisits visits, it gives back all that it has
// yet to visit.
constexpr size_t kMostTaken = 256;
constexpr size_t kMostVisits = 4096;

}  // namespace

Collector::Collector(Store& store)
    : store_(store), survivors_{Survivors(store.branches.size()), Survivors(store.leaves.size())} {}

// Marks a node. If it was not marked before, its bytes are counted, and a branch awaits a visit.
void Collector::reach(Id id, Marks& marks) {
  if (!of(id).add(index_of(id))) return;
  marks.bytes += is_leaf(id) ? Table<Leaf>::kBytesPerNode : Table<Branch>::kBytesPerNode;
  if (!is_leaf(id)) {
    prefetch(&store_.branches[id]);
    marks.unvisited.push_back(id);
  }
}

void Collector::reach_with_result(Id square, Marks& marks) {
  reach(square, marks);
  if (is_leaf(square)) return;
  for (const Id result : {store_.branches[square].result, store_.short_results.of(square)})
    if (is_known(result)) reach(result, marks);
}

// Does one thread's next share of the marking. It visits branches from the shared list, if there
// are any. Otherwise, if fewer than `up_to_bytes` are marked, it marks a few more branches with
// their results. With `is_by_reuse` it goes from the oldest branch on, and marks only the *reused*
// ones, which have been asked for again since they were made. Without, it goes from the youngest
// back. Returns a rough measure of its effort, which is 0 once all is done.
size_t Collector::mark_some(size_t up_to_bytes, bool is_by_reuse) {
  const uint32_t size = store_.branches.size();
  Marks marks;
  uint32_t first = 0, end = 0;  // This thread's range of branches, counted in that order.
  try {
    // Wait until there is something to take, or until no busy thread is left to supply anything.
    for (Backoff backoff; first == end && marks.unvisited.empty(); backoff.wait()) {
      const std::lock_guard locked(lock_);
      std::vector<Id>& waiting = shared_.unvisited;
      // A thread takes only up to half of the list, so that others can take some too.
      const size_t count = std::min((waiting.size() + 1) / 2, kMostTaken);
      marks.unvisited.assign(waiting.end() - ptrdiff_t(count), waiting.end());
      waiting.resize(waiting.size() - count);
      if (count == 0 && shared_.bytes < up_to_bytes) {
        // No branch is waiting, so this thread takes a range. That is at most about 1/512 of the
        // table, so that the marking does not go far past `up_to_bytes`.
        first = next_;
        end = std::min(first + std::clamp(size >> 9, 1u, 1024u), size);
        next_ = end;
      }
      const bool has_work = count > 0 || first != end;
      if (has_failed_ || (!has_work && busy_ == 0)) return 0;
      if (has_work) ++busy_;
    }
    for (uint32_t place = first; place < end; ++place) {
      const Id id{is_by_reuse ? place : size - 1 - place};
      if (is_by_reuse && !store_.reuse.has(id)) continue;
      const Branch& branch = store_.branches[id];
      const bool has_result = is_known(branch.result) || is_known(store_.short_results.of(id));
      // A branch with no children is empty space, or an unused place in the table.
      if (has_result && !branch.key.empty()) reach_with_result(id, marks);
    }
    size_t visits = 0;
    // Several branches are taken at a time, so that each has had time to come from memory.
    Id some[16];
    while (visits < kMostVisits && !marks.unvisited.empty()) {
      const size_t count = std::min(marks.unvisited.size(), std::size(some));
      std::copy_n(marks.unvisited.end() - ptrdiff_t(count), count, some);
      marks.unvisited.resize(marks.unvisited.size() - count);
      for (size_t i = 0; i < count; ++i, ++visits)
        for (Id child : store_.children(some[i]).ids()) reach(child, marks);
    }
    const std::lock_guard locked(lock_);
    shared_.unvisited.insert(shared_.unvisited.end(), marks.unvisited.begin(),
                             marks.unvisited.end());
    shared_.bytes += marks.bytes;
    --busy_;
    return visits + (end - first) / 4 + 1;
  } catch (const std::bad_alloc&) {
    has_failed_ = true;
    return 0;
  }
}

void Collector::mark(size_t kept_bytes) {
  // A pinned root keeps only its cells, but a listed one keeps its result too.
  store_.roots.each_pinned([&](Id id) { reach(id, shared_); });
  store_.roots.each_listed([&](Id id) { reach_with_result(id, shared_); });
  // There are three passes. The first marks only what the roots need. The second adds reused
  // branches, up to three quarters of `kept_bytes`. The third adds the youngest, up to all of it.
  for (const size_t bytes : {size_t{0}, kept_bytes / 4 * 3, kept_bytes}) {
    next_ = 0;
    store_.share_out(store_.node_count(),
                     [=, this] { return mark_some(bytes, bytes < kept_bytes); });
  }
  if (has_failed_) throw std::bad_alloc();
  for (Survivors& survivors : survivors_) survivors.count();
}

void Collector::renumber_roots() {
  store_.roots.renumber([&](Id id) { return renumbered(id); });
  // The short results are an array by branch number, so they slide forward as the branches will.
  ShortResults& shorts = store_.short_results;
  const uint32_t count = std::min(shorts.count, store_.branches.size());
  Id* const results = shorts.memory.as<Id>();
  shorts.count = 0;
  for (uint32_t number = 0; number < count; ++number)
    if (survivors_[kBranches].has(number)) results[shorts.count++] = if_kept(results[number]);
}

void Collector::compact() {
  store_.share_out(store_.node_count(), [this] {
    const size_t leaves = survivors_[kLeaves].move_some(store_.leaves, std::identity{});
    return leaves + survivors_[kBranches].move_some(store_.branches, [&](const Branch& branch) {
      const auto [key, result] = branch;
      return Branch{
          {renumbered(key.nw), renumbered(key.ne), renumbered(key.sw), renumbered(key.se)},
          if_kept(result)};
    });
  });
  store_.branches.truncate(survivors_[kBranches].total());
  store_.leaves.truncate(survivors_[kLeaves].total());
}

}  // namespace hashlife
