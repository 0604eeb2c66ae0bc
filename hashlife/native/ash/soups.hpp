// Many small patterns, each run to its end, and the soups that are the commonest such patterns. A
// *soup* is a patch of random cells.
#pragma once

#include <functional>

#include "ash/ash.hpp"

namespace hashlife {

// A *placement* puts one copy of a soup's random patch on the plane, turned and then shifted.
struct Placement {
  Orientation orientation;
  Point shift;
  // Only the cells for which half * (x - y) is not negative are placed. So 0 takes the whole patch,
  // and 1 or -1 takes one side of its diagonal.
  int half;
};

// How random bytes become a soup.
struct SoupLayout {
  int64_t width, height;  // Of the patch.
  // If there is a threshold, each cell of the patch has two bytes, the higher first, and is alive
  // if their number is below it. Otherwise it has one bit, counting from the highest of each byte.
  std::optional<uint32_t> threshold;
  std::vector<Placement> placements;
  int64_t cell_side;  // Each cell that is placed becomes a square of this side.

  size_t bytes_per_soup() const;

  // Sets `cells` to the soup of these bytes. They are in no order, and some may be repeated.
  void lay_out(const char* random, Points& cells) const;
};

// What one pattern comes to. The fields after `is_exploding` are set only if it settles.
struct Ending {
  Fate fate;
  int64_t age;                // How far it was run.
  bool is_exploding = false;  // Whether it was watched at its last age, and seen to swell in chaos.
  int64_t checked_age = 0;
  std::optional<int64_t> settling_age = {};
  std::optional<Cycle> cycle = {};  // The least cycle of the ash, if that repeats as a whole.
  std::string code = {};            // The code of a pattern that has that cycle from the start.
  // The number of each object's code in `Endings::codes`, and how many of it there are.
  std::vector<std::pair<size_t, int64_t>> objects = {};
  // It is false if a body was too large to divide into objects, or the cycle too long to hold.
  bool is_complete = true;
};

struct Endings {
  std::vector<Ending> each;
  std::vector<std::string> codes;
};

struct SettlingLimits {
  int64_t last_age;     // No later generation is looked at.
  uint64_t most_steps;  // A pattern is given up after about this many steps of a tile.
  int64_t least_dated;  // No settling age is sought for a pattern that was ash before this age.
  // Whether a pattern that does not settle is taken on to the last age, for as many steps again.
  bool watches_for_explosion;
};

// Runs `count` patterns. `cells_of(number, cells)` sets the cells of each in turn, in any order. No
// ending depends on the other patterns, or on where its own stands.
Endings endings_of(size_t count, const std::function<void(size_t, Points&)>& cells_of,
                   SettlingLimits limits, AshAnalysis& analysis);

}  // namespace hashlife
