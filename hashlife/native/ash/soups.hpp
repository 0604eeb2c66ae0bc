// The census of many soups. A *soup* is a small random pattern, and its *digest* is the random bits
// from which it is made.
#pragma once

#include <unordered_map>

#include "ash/ash.hpp"

namespace hashlife {

// What some soups came to. The soups are numbered from 0, in the order of their digests.
struct Haul {
  static constexpr size_t kDigestBytes = 32;
  static constexpr size_t kSamples = 10;  // The most soups that are listed for one object.
  static constexpr size_t kMostLongest = 10;

  struct Occurrences {
    int64_t count = 0;
    std::vector<uint32_t> soups;  // The first kSamples soups that had the object.
  };
  std::unordered_map<std::string, Occurrences> census;  // By apgcode.

  // The kMostLongest soups that took longest to settle, longest first, each with its settling age.
  // Of equals, the earlier soup comes first.
  std::vector<std::pair<uint32_t, int64_t>> longest;

  // The soups that did not settle, each with whether it grows.
  std::vector<std::pair<uint32_t, bool>> unsettled;
};

// Runs one soup for each kDigestBytes of `digests`. If bit i of a digest is set, the soup has the
// cells `cells_of_bits[i]`, where the bits are counted from the highest of the first byte. A soup
// is given up after about `most_steps` steps of a tile. One that settles before `long_age` is not
// listed among the longest.
Haul haul_of(std::string_view digests, std::span<const Points> cells_of_bits, uint64_t most_steps,
             int64_t long_age, AshAnalysis& analysis);

}  // namespace hashlife
