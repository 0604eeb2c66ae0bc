#include "store/store.hpp"

#include <atomic>

#include "store/collector.hpp"

namespace hashlife {
namespace {

// The capacities that the tables start with.
constexpr double kFirstBranches = 1024;
constexpr double kFirstLeaves = 256;

// A table is nearly full once this share of its capacity is in use.
constexpr double kNearlyFull = 0.9;

// Growing by less than this factor is not worth rebuilding the indexes.
constexpr double kLeastGrowth = 1.15;

// A leap's collection keeps useful results, up to this share of the limit.
constexpr double kKeptShare = 0.55;

// With less than this share of the limit free, a leap would do little but collect.
constexpr double kLeastFreeShare = 0.1;

// The share of the memory that is set aside for short results, which add four bytes to each branch.
constexpr double kShortResultsShare = 4.0 / (4 + Table<Branch>::kBytesPerNode);

constexpr size_t kNodesWorthAThread = 16384;

// In choosing how many threads to use, clearing this many bytes of an index counts as one node.
constexpr size_t kClearedBytesPerNode = 32;

constexpr size_t kMostPopulationBytes = 4 << 20;

// This much may be borrowed on top of the limit, which lets the smallest store do ordinary work.
constexpr size_t kFreeLoanBytes = 48 << 20;

double bytes_for(double branches, double leaves) {
  return branches * Table<Branch>::kBytesPerNode + leaves * Table<Leaf>::kBytesPerNode;
}

// The capacity that a table would grow to if there were no limit.
template <class Node>
double wanted_capacity(const Table<Node>& table) {
  if (table.size() < kNearlyFull * table.capacity()) return table.capacity();
  // Small tables cost little to overshoot, and so are rebuilt less often.
  return table.capacity() * (table.capacity() < (1u << 20) ? 4.0 : 2.0);
}

template <class Node>
void resize_table(Table<Node>& table, double capacity) {
  const double least = std::max(table.size(), Table<Node>::kMinCapacity);
  const auto whole = static_cast<uint32_t>(std::clamp<double>(capacity, least, table.kMaxCapacity));
  if (whole != table.capacity()) table.resize(whole);
}

// Checks that a search of the index for each node's key leads to that very node. A slot of the
// index holds a node's number together with a *tag*, which is part of the key's hash.
template <class Node>
void check_index(Table<Node>& table) {
  require(table[0].key.empty(), "node 0 is empty");
  const auto& view = table.view();
  for (uint32_t number = 1; number < table.size(); ++number) {
    const auto& key = table[number].key;
    if (key.empty()) continue;  // A thread reserved this number, and did not use it.
    uint32_t slot = view.probe(key).slot;
    while (view.slots[slot] && !(table[view.slots[slot] & view.number_mask].key == key))
      slot = view.following(slot);
    require(view.slots[slot] == (view.probe(key).tag | number), "nodes are unique and indexed");
  }
}

}  // namespace

Store::Store(size_t limit_bytes, int threads)
    : branches(kFirstBranches, limit_bytes),
      leaves(kFirstLeaves, limit_bytes),
      limit_bytes_(limit_bytes),
      given_bytes_(limit_bytes),
      threads_(static_cast<size_t>(std::max(threads, 1))) {}

Store::~Store() = default;

void Store::finish_upkeep() {
  if (collector_) {
    collector_->compact();
    collector_.reset();
  }
  if (branches.uncleared() || leaves.uncleared())
    share_out((branches.uncleared() + leaves.uncleared()) / kClearedBytesPerNode,
              [this] { return branches.clear_some() + leaves.clear_some(); });
  if (const size_t nodes = size_t{branches.unindexed()} + leaves.unindexed())
    share_out(nodes, [this] { return branches.index_some() + leaves.index_some(); });
}

void Store::share_out(size_t nodes, std::function<size_t()> do_some) {
  // The flag is on the heap, as helpers must use nothing on the caller's stack.
  const auto interrupted = std::make_shared<std::atomic<bool>>(false);
  Helpers::Job job(helpers);
  const size_t helper_count = std::clamp<size_t>(nodes / kNodesWorthAThread, 1, threads_) - 1;
  job.begin(helper_count, /*stack_bytes=*/0, [=](size_t) {
    while (!*interrupted && do_some()) continue;
  });
  try {
    while (const size_t count = do_some()) interrupter.tick(count);
  } catch (...) {
    *interrupted = true;
    throw;
  }
}

// Returns whether both tables now have room.
bool Store::resize(double branch_capacity, double leaf_capacity) {
  try {
    resize_table(branches, branch_capacity);
    resize_table(leaves, leaf_capacity);
  } catch (const std::bad_alloc&) {
    // The system gives less than the limit: for now, what we hold is the real limit.
    given_bytes_ = static_cast<size_t>(bytes_for(branches.capacity(), leaves.capacity()));
  }
  finish_upkeep();
  return branches.size() < branches.capacity() && leaves.size() < leaves.capacity();
}

// The bytes that the two tables may take, after the loans and the short results. It is negative if
// the loans alone are over the limit.
double Store::room_for_tables() const {
  const size_t charged = borrowed_bytes_ - std::min(borrowed_bytes_, kFreeLoanBytes);
  const double room = std::min(double(given_bytes_), double(limit_bytes_) - double(charged));
  return short_results.is_kept ? room * (1 - kShortResultsShare) : room;
}

// The short results may have to wait until the tables shrink. If they stop fitting once they are in
// use, they are dropped rather than paused: a leap that went back and forth between them and
// queries could lose its progress at every turn.
Id* Store::covered_short_results() {
  if (!short_results.is_kept) return nullptr;
  const bool fits = bytes_for(branches.capacity(), leaves.capacity()) <= room_for_tables();
  const auto most_bytes = size_t(kShortResultsShare * double(limit_bytes_));
  Id* const results = fits ? short_results.cover(branches.capacity(), most_bytes) : nullptr;
  if (!results && short_results.count) short_results = {};
  return results;
}

bool Store::lends_freely(size_t bytes) const { return borrowed_bytes_ + bytes <= kFreeLoanBytes; }

void Store::borrow(size_t bytes) {
  borrowed_bytes_ += bytes;
  if (borrowed_bytes_ <= kFreeLoanBytes) return;
  const double room = room_for_tables();
  if (bytes_for(branches.capacity(), leaves.capacity()) <= room) return;
  short_results = {};
  try {
    // The tables keep their nodes and only half of the room that is free. A loan that goes on
    // growing then has to shrink them only a few times.
    const double capacity_per_node = (1 + room / bytes_for(branches.size(), leaves.size())) / 2;
    if (capacity_per_node > 1)
      resize(std::min<double>(branches.size() * capacity_per_node, branches.capacity()),
             std::min<double>(leaves.size() * capacity_per_node, leaves.capacity()));
    else if (!may_overdraw_)
      throw StoreFull{};
  } catch (...) {
    repay(bytes);
    throw;
  }
}

// Enlarges the tables within the limit, and returns whether both now have room.
bool Store::grow() {
  given_bytes_ = limit_bytes_;  // The system may now give what it refused before.
  const double limit = room_for_tables();
  const double more_branches = wanted_capacity(branches), more_leaves = wanted_capacity(leaves);
  if (bytes_for(more_branches, more_leaves) <= limit) return resize(more_branches, more_leaves);
  // That much does not fit, so the tables divide all the room in proportion to their sizes.
  const double branch_share = branches.size() + Table<Branch>::kMinCapacity;
  const double leaf_share = leaves.size() + Table<Leaf>::kMinCapacity;
  const double growth = limit / bytes_for(branch_share, leaf_share);
  return growth >= kLeastGrowth && resize(branch_share * growth, leaf_share * growth);
}

// Frees all but what the roots need and about `kept_bytes` of results. It leaves the indexes to be
// rebuilt.
void Store::sweep(size_t kept_bytes) {
  populations = {};
  if (!kept_bytes) short_results = {};
  auto collector = std::make_unique<Collector>(*this);
  collector->mark(kept_bytes);
  collector->renumber_roots();
  reuse.watch(0);  // What it has noted is of the old ids.
  ++collections_;
  // The store holds the collector while nodes move, so that `finish_upkeep` can go on with it after
  // an interruption.
  collector_ = std::move(collector);
  collector_->compact();
  collector_.reset();
}

void Store::make_room() {
  if (grow()) return;
  const auto limit = [&] { return std::max(room_for_tables(), 0.0); };
  const double branches_before = branches.size(), leaves_before = leaves.size();
  sweep(size_t(kKeptShare * std::min(limit(), bytes_for(branches_before, leaves_before))));

  const auto free_bytes = [&] { return limit() - bytes_for(branches.size(), leaves.size()); };
  if (free_bytes() < kLeastFreeShare * limit()) frees_cache();
  // A sweep may keep far more than it was asked to, as the last result that it takes may be vast.
  // If that has left too little room, a second sweep keeps only what the roots need.
  if (free_bytes() < kLeastFreeShare * limit()) sweep(0);
  if (free_bytes() < kLeastFreeShare * limit()) throw OutOfMemory{};
  // The free space is divided between the tables in proportion to the garbage that each had, but
  // each gets some in any case.
  double branch_share = branches_before - branches.size() + 1;
  double leaf_share = leaves_before - leaves.size() + 1;
  const double least_share = (branch_share + leaf_share) / 32;
  branch_share += least_share;
  leaf_share += least_share;
  const double scale = free_bytes() / bytes_for(branch_share, leaf_share);
  if (!resize(branches.size() + branch_share * scale, leaves.size() + leaf_share * scale))
    throw OutOfMemory{};
  reuse.watch(branches.capacity());
}

void Store::collect() {
  finish_upkeep();
  sweep(0);
  const double live = bytes_for(branches.size(), leaves.size());
  const double growth = std::min(2.0, room_for_tables() / live);
  resize(branches.size() * growth, leaves.size() * growth);
}

void Store::forget_results() {
  for (uint32_t number = 1; number < branches.size(); ++number) {
    branches[number].result = kUnknown;
    interrupter.tick();
  }
}

void Store::trim_populations() {
  if (populations.bytes() > kMostPopulationBytes) populations = {};
}

void Store::check() {
  finish_upkeep();
  check_index(branches);
  check_index(leaves);
  const auto exists = [&](Id id) {
    if (id == kEmpty) return true;
    return is_leaf(id) ? index_of(id) < leaves.size() && !cells(id).empty()
                       : id < branches.size() && !children(id).empty();
  };
  for (uint32_t number = 1; number < branches.size(); ++number) {
    const Branch& branch = branches[number];
    for (Id child : branch.key.ids()) require(exists(child), "children exist");
    for (const Id result : {branch.result, short_results.of(Id{number})})
      require(result == kUnknown || exists(result), "results are whole");
  }
  roots.each_pinned([&](Id id) { require(exists(id), "pinned nodes exist"); });
  roots.each_listed([&](Id id) { require(exists(id), "listed nodes exist"); });
}

}  // namespace hashlife
