// Garbage collection: marks what to keep, then slides it to the front of the tables in order, so
// that a higher number still means a younger node.
#pragma once

#include <vector>

#include "store/store.hpp"

namespace hashlife {

// The survivors of one table, and the number that each will have.
class Survivors {
 public:
  explicit Survivors(uint32_t size) : bits_(size / 64 + 1), before_(size / 64 + 1) { add(0); }

  bool has(uint32_t number) const { return bits_[number / 64] >> number % 64 & 1; }
  void add(uint32_t number) { bits_[number / 64] |= uint64_t{1} << number % 64; }

  // Once all are added.
  void count();
  uint32_t total() const { return total_; }
  uint32_t new_number(uint32_t number) const {
    const uint64_t lower = bits_[number / 64] & ((uint64_t{1} << number % 64) - 1);
    return before_[number / 64] + count_bits(lower);
  }

  // Visits each survivor once, even if an interruption takes it several calls.
  template <class Visit>
  void drain(Interrupter& interrupter, Visit visit) {
    while (drained_ < bits_.size()) {
      for (uint64_t bits = bits_[drained_]; bits; bits &= bits - 1)
        visit(drained_ * 64 + static_cast<uint32_t>(std::countr_zero(bits)), visited_++);
      ++drained_;
      interrupter.tick(64);
    }
  }

 private:
  std::vector<uint64_t> bits_;
  std::vector<uint32_t> before_;
  uint32_t total_ = 0, drained_ = 0, visited_ = 0;
};

class Collector {
 public:
  explicit Collector(Store& store);

  // Marks all that the roots need, then reused results and the youngest, until `spared_bytes` are
  // marked. Changes nothing in the store.
  void mark(size_t spared_bytes);

  // After this the store is unusable until `compact` has run to its end.
  void renumber_roots();
  void compact();

 private:
  void keep(Id root);
  void keep_with_result(Id square);
  bool is_kept(Id id) const { return (is_leaf(id) ? leaves_ : branches_).has(index_of(id)); }
  Id renumbered(Id id) const {
    return Id{(id & kLeafBit) | (is_leaf(id) ? leaves_ : branches_).new_number(index_of(id))};
  }

  Store& store_;
  Survivors branches_, leaves_;
  std::vector<Id> unvisited_;
  size_t kept_bytes_ = 0;
};

}  // namespace hashlife
