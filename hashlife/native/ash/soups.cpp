#include "ash/soups.hpp"

namespace hashlife {

Haul haul_of(std::string_view digests, std::span<const Points> cells_of_bits, uint64_t most_steps,
             int64_t long_age, AshAnalysis& analysis) {
  Haul haul;
  Points soup;
  for (uint32_t number = 0; number < digests.size() / Haul::kDigestBytes; ++number) {
    soup.clear();
    for (size_t first = 0; first < Haul::kDigestBytes; first += sizeof(uint64_t)) {
      uint64_t bits;
      std::memcpy(&bits, &digests[number * Haul::kDigestBytes + first], sizeof bits);
      for (; bits; bits &= bits - 1)
        for (const Point cell : cells_of_bits[8 * first + (std::countr_zero(bits) ^ 7)])
          soup.push_back(cell);
    }
    analysis.shapes.memo.trim();
    const Fate fate = analysis.settle(soup, INT64_MAX, most_steps);
    if (fate != Fate::kSettles) {
      haul.unsettled.emplace_back(number, fate == Fate::kGrows);
      continue;
    }
    for (const Body& body : analysis.bodies)
      for (const auto& [object, count] : analysis.shapes.divided(*body.shape).objects) {
        Haul::Tally& tally = haul.census[analysis.shapes.spelt(*object).code];
        tally.count += count;
        if (tally.soups.size() < Haul::kSamples &&
            (tally.soups.empty() || tally.soups.back() != number))
          tally.soups.push_back(number);
      }

    // Finding the exact age costs a second run, so it is done only where it could matter.
    if (analysis.ash_age < long_age) continue;
    auto& longest = haul.longest;
    const int64_t age = analysis.settling_age(soup);
    if (age < long_age) continue;
    longest.emplace(
        std::find_if(longest.begin(), longest.end(), [&](auto each) { return each.second < age; }),
        number, age);
    if (longest.size() > Haul::kSamples) longest.pop_back();
    if (longest.size() == Haul::kSamples) long_age = longest.back().second + 1;
  }
  return haul;
}

}  // namespace hashlife
