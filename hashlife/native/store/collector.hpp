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

namespace hashlife {

// The survivors of one table, and the number that each will have. Node n is marked by bit n % 64 of
// word n / 64. Number 0 stands for empty space, and always survives.
class Survivors {
 public:
  explicit Survivors(uint32_t size) : words_(size / 64 + 1) { add(0); }

  bool has(uint32_t number) const {
    return (load_relaxed(words_[number / 64].bits) >> (number % 64)) & 1;
  }

  // Adds a survivor, and returns whether this thread was the first to do so.
  bool add(uint32_t number) {
    const uint64_t bit = uint64_t{1} << (number % 64);
    return !has(number) &&
           !(__atomic_fetch_or(&words_[number / 64].bits, bit, __ATOMIC_RELAXED) & bit);
  }

  // Numbers the survivors, once all have been added. The next three functions rest on this.
  void count();
  uint32_t total() const { return total_; }

  // A survivor's new number is the count of the survivors that come before it.
  uint32_t new_number(uint32_t number) const {
    const Word word = words_[number / 64];
    const uint64_t lower_bits = (uint64_t{1} << (number % 64)) - 1;
    return word.before + count_bits(word.bits & lower_bits);
  }

  // Moves the next few survivors to their new places, storing `changed(node)` for each. Returns how
  // many nodes it has passed over, dead or alive, which is 0 once all are done.
  template <class Node, class Changed>
  size_t move_some(Table<Node>& table, Changed changed);

 private:
  struct Word {
    uint64_t bits;
    uint32_t before;  // The survivors in all earlier words.
  };
  std::vector<Word> words_;
  uint32_t total_ = 0;
  alignas(64) std::atomic<size_t> taken_{0};  // The words that threads have begun to move.
  alignas(64) std::atomic<size_t> read_{0};   // The words whose nodes have been copied out.
};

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
