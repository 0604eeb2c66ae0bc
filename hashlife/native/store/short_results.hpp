// A second result for each branch, for one short stride that is asked for again and again, as in
// playing a pattern. Such a result is read straight from an array, which saves looking up a query
// (step/worker.hpp) for each of a square's nine parts.
#pragma once

#include "platform/mapping.hpp"
#include "store/node.hpp"

namespace hashlife {

struct ShortResults {
  Mapping memory;
  uint32_t count = 0;    // Only the first `count` branches have an entry.
  bool is_kept = false;  // Whether the store should set memory aside for the array.

  Id of(Id branch) const { return branch < count ? memory.as<Id>()[branch] : kUnknown; }

  // Makes room for the results of so many branches, and returns the array. It returns null if the
  // system refuses the memory.
  Id* cover(uint32_t branches, size_t most_bytes) try {
    memory.resize(branches * sizeof(Id), most_bytes);
    Id* const results = memory.as<Id>();
    std::fill(results + std::min(count, branches), results + branches, kUnknown);
    results[0] = kEmpty;
    count = branches;
    return results;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
};

}  // namespace hashlife
