// Which branches have had their results asked for, well after the branches were made. Those are the
// results most worth keeping through a collection. Nothing is noted until a store has had to
// collect.
#pragma once

#include <vector>

#include "store/table.hpp"

namespace hashlife {

class Reuse {
 public:
  // Forgets all, and watches this many branches from now on.
  void watch(uint32_t branches) { bits_.assign(branches / 64, 0); }

  // Notes that the results of some branches were asked for. Many threads may do this at once.
  //
  // The *young* branches are the latest made, up to an eighth of the table's capacity, and they
  // have the highest ids. They are left out, because the squares around a new branch ask for its
  // result whether or not it will ever be of use again.
  void note(const Id* squares, size_t count, const Table<Branch>& table) {
    if (bits_.empty()) return;
    const uint32_t size = table.size();
    const uint32_t young_count = std::min(size, table.capacity() / 8);
    const size_t first_left_out = std::min<size_t>(size - young_count, bits_.size() * 64);
    for (size_t i = 0; i < count; ++i) {
      // A branch that is left out sets the bit of the empty square instead, which does no harm.
      const uint32_t number = squares[i] < first_left_out ? squares[i] : kEmpty;
      uint64_t& word = bits_[number / 64];
      const uint64_t bit = uint64_t{1} << (number % 64);
      // This bit may be lost if another thread writes the same word. A result that is then dropped
      // by mistake costs less than a locked instruction here would.
      const uint64_t seen = load_relaxed(word);
      if (!(seen & bit)) store_relaxed(word, seen | bit);
    }
  }

  bool has(Id branch) const {
    return branch / 64 < bits_.size() && ((bits_[branch / 64] >> (branch % 64)) & 1);
  }

 private:
  std::vector<uint64_t> bits_;  // A bit for each watched branch, by its id.
};

}  // namespace hashlife
