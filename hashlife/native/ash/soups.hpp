// The census of many soups.
#pragma once

#include <unordered_map>

#include "ash/ash.hpp"

namespace hashlife {

// What some soups came to. They go by their numbers, from 0.
struct Haul {
  static constexpr size_t kDigestBytes = 32;
  static constexpr size_t kSamples = 10;

  struct Occurrences {
    int64_t count = 0;
    std::vector<uint32_t> soups;  // The first kSamples soups that had the object.
  };
  std::unordered_map<std::string, Occurrences> census;  // By apgcode.

  // The kSamples soups that took longest to settle, longest first, each with its settling age. Of
  // equals, the earlier soup comes first.
  std::vector<std::pair<uint32_t, int64_t>> longest;

  // The soups that did not settle, each with whether it grows.
  std::vector<std::pair<uint32_t, bool>> unsettled;
};

// Each digest gives a soup. `cells_of_bits` has the cells that each of its bits sets, with each
// byte's highest bit first. A soup that settles before `long_age` is not among the longest.
Haul haul_of(std::string_view digests, std::span<const Points> cells_of_bits, uint64_t most_steps,
             int64_t long_age, AshAnalysis& analysis);

}  // namespace hashlife
