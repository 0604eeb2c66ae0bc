// A branch itself keeps only its result for a whole stride. A result for a *short* stride, of fewer
// generations, is normally kept in a query, which costs one more lookup (step/worker.hpp).
//
// When one short stride is asked for again and again, as in playing a pattern, its results are kept
// in an array instead. The array has an entry for each branch, and is indexed by the branch's id.
#pragma once

#include "platform/mapping.hpp"
#include "store/node.hpp"

namespace hashlife {

struct ShortResults {
  Mapping memory;
  uint32_t count = 0;    // Only the first `count` branches have an entry.
  bool is_kept = false;  // Whether the store should set memory aside for the array.

  Id of(Id branch) const { return branch < count ? memory.as<Id>()[branch] : kUnknown; }

  // Makes room for the results of so many branches, and returns the array, in which any new entries
  // are unknown. It returns null if the system refuses the memory. `most_bytes` is the largest size
  // that the array is ever expected to have.
  Id* cover(uint32_t branches, size_t most_bytes) try {
    memory.resize(branches * sizeof(Id), most_bytes);
    Id* const results = memory.as<Id>();
    std::fill(results + std::min(count, branches), results + branches, kUnknown);
    results[0] = kEmpty;  // Branch 0 is empty space, which stays empty.
    count = branches;
    return results;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
};

}  // namespace hashlife
