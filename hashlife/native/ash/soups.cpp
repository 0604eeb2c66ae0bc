#include "ash/soups.hpp"

namespace hashlife {
namespace {

// Sets `soup` to the cells of a digest. They are not in reading order.
void read_soup(const char* digest, std::span<const Points> cells_of_bits, Points& soup) {
  soup.clear();
  for (size_t byte = 0; byte < Haul::kDigestBytes; byte += sizeof(uint64_t)) {
    uint64_t word;
    std::memcpy(&word, digest + byte, sizeof word);
    each_bit(word, [&](int bit) {
      const size_t number = 8 * byte + (bit ^ 7);  // This reverses the bits within each byte.
      for (const Point cell : cells_of_bits[number]) soup.push_back(cell);
    });
  }
}

// Adds the objects of the soup that has just settled to the census.
void count_objects(AshAnalysis& analysis, uint32_t soup, Haul& haul) {
  for (const Body& body : analysis.bodies)
    for (const auto& [object, count] : analysis.shapes.divided(*body.shape).objects) {
      Haul::Occurrences& found = haul.census[analysis.shapes.spelt(*object).code];
      found.count += count;
      if (found.soups.size() == Haul::kSamples) continue;
      if (found.soups.empty() || found.soups.back() != soup) found.soups.push_back(soup);
    }
}

void add_to_longest(uint32_t soup, int64_t age, Haul& haul) {
  const auto is_shorter = [&](const auto& entry) { return entry.second < age; };
  const auto place = std::find_if(haul.longest.begin(), haul.longest.end(), is_shorter);
  haul.longest.emplace(place, soup, age);
  if (haul.longest.size() > Haul::kSamples) haul.longest.pop_back();
}

}  // namespace

Haul haul_of(std::string_view digests, std::span<const Points> cells_of_bits, uint64_t most_steps,
             int64_t long_age, AshAnalysis& analysis) {
  Haul haul;
  Points soup;
  for (uint32_t number = 0; number < digests.size() / Haul::kDigestBytes; ++number) {
    read_soup(&digests[number * Haul::kDigestBytes], cells_of_bits, soup);
    analysis.shapes.memo.trim();
    const Fate fate = analysis.settle(soup, INT64_MAX, most_steps);
    if (fate != Fate::kSettles) {
      haul.unsettled.emplace_back(number, fate == Fate::kGrows);
      continue;
    }
    count_objects(analysis, number, haul);

    // Finding the exact age costs a second run, so it is done only where it could matter.
    if (analysis.ash_age < long_age) continue;
    const int64_t age = analysis.settling_age(soup);
    if (age < long_age) continue;
    add_to_longest(number, age, haul);
    // Once the list is full, a later soup must outlast its last entry.
    if (haul.longest.size() == Haul::kSamples) long_age = haul.longest.back().second + 1;
  }
  return haul;
}

}  // namespace hashlife
