#include "ash/soups.hpp"

namespace hashlife {
namespace {

// Sets `soup` to the cells that a digest's random bits stand for. `cells_of_bits` has the cells of
// each bit. The soup's cells are not put in reading order.
void read_soup(const char* digest, std::span<const Points> cells_of_bits, Points& soup) {
  soup.clear();
  for (size_t byte = 0; byte < Haul::kDigestBytes; byte += sizeof(uint64_t)) {
    uint64_t word;
    std::memcpy(&word, digest + byte, sizeof word);
    each_bit(word, [&](int bit) {
      // `bit` counts each byte from its lowest bit, but `cells_of_bits` counts from the highest.
      const size_t number = 8 * byte + (bit ^ 7);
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

// Puts a soup in its place in the list of those that took longest to settle, after any equals.
void add_to_longest(uint32_t soup, int64_t age, Haul& haul) {
  const auto is_shorter = [&](const auto& entry) { return entry.second < age; };
  const auto place = std::find_if(haul.longest.begin(), haul.longest.end(), is_shorter);
  haul.longest.emplace(place, soup, age);
  if (haul.longest.size() > Haul::kMostLongest) haul.longest.pop_back();
}

}  // namespace

Haul haul_of(std::string_view digests, std::span<const Points> cells_of_bits, uint64_t most_steps,
             int64_t long_age, AshAnalysis& analysis) {
  Haul haul;
  Points soup;
  for (uint32_t number = 0; number < digests.size() / Haul::kDigestBytes; ++number) {
    read_soup(&digests[number * Haul::kDigestBytes], cells_of_bits, soup);
    analysis.shapes.memo.trim();  // No shape is in use between soups, so all may be forgotten.
    const Fate fate = analysis.settle(soup, INT64_MAX, most_steps);
    if (fate != Fate::kSettles) {
      haul.unsettled.emplace_back(number, fate == Fate::kGrows);
      continue;
    }
    count_objects(analysis, number, haul);

    // The soup settled at or before `ash_age`, where it was proved to be ash. Finding the exact age
    // costs a second run, so it is done only where it could matter.
    if (analysis.ash_age < long_age) continue;
    const int64_t age = analysis.settling_age(soup);
    if (age < long_age) continue;
    add_to_longest(number, age, haul);
    // Once the list is full, a later soup must outlast its last entry.
    if (haul.longest.size() == Haul::kMostLongest) long_age = haul.longest.back().second + 1;
  }
  return haul;
}

}  // namespace hashlife
