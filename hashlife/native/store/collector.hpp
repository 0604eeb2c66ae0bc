// Garbage collection: marks what to keep, then slides it to the front of the tables in order, so
// that a higher number still means a younger node. All of the store's threads share both jobs.
//
// There is one table of branches and one of leaves. A node's *number* is its place in its table,
// and its id is that number, with kLeafBit set for a leaf. A *survivor* is a node that is marked.
#pragma once

#include <atomic>
#include <vector>

#include "platform/backoff.hpp"
#include "store/store.hpp"
#include "store/survivors.hpp"

namespace hashlife {

// One collection. Its three public functions are called in the order in which they stand here.
class Collector {
 public:
  explicit Collector(Store& store);

  // Marks all that the roots need. It then marks other branches with their results, until about
  // `kept_bytes` are marked in all: first those that have been asked for again since they were
  // made, and then the youngest. Changes nothing in the store.
  void mark(size_t kept_bytes);

  // Gives the roots and the short results their new ids. After this the store is unusable until
  // `compact` has run to its end.
  void renumber_roots();

  // Moves the survivors. If it is interrupted, another call goes on from where it stopped.
  void compact();

 private:
  struct Marks {
    std::vector<Id> unvisited;  // Marked branches whose children have yet to be marked.
    size_t bytes = 0;           // The memory of the nodes that have been marked.
  };

  void reach(Id id, Marks& marks);
  void reach_with_result(Id square, Marks& marks);
  size_t mark_some(size_t up_to_bytes, bool is_by_reuse);
  Survivors& of(Id id) { return survivors_[is_leaf(id)]; }  // Indexing avoids a branch.
  Id renumbered(Id id) { return Id{(id & kLeafBit) | of(id).new_number(index_of(id))}; }
  // The new id of a result. A result that does not survive is forgotten.
  Id if_kept(Id id) { return is_known(id) && of(id).has(index_of(id)) ? renumbered(id) : kUnknown; }

  enum { kBranches, kLeaves };

  Store& store_;
  Survivors survivors_[2];     // For kBranches and kLeaves.
  alignas(64) SpinLock lock_;  // Guards the next three members while the threads mark.
  Marks shared_;
  uint32_t next_ = 0;  // How many branches this pass has handed out, to have their results kept.
  uint32_t busy_ = 0;  // The threads that are marking, and so may yet add to `shared_`.
  std::atomic<bool> has_failed_{false};  // Whether some thread ran out of memory.
};

}  // namespace hashlife
