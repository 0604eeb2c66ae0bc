// An apgcode is the one spelling of a small object, whatever its phase and orientation.
//
// The glider's is `xq4_153`. The prefix gives the kind of object, and this file spells the rest.
// The cells are cut into strips of five rows, with a `z` between strips. Each column of a strip is
// a digit in base 32, whose lowest bit is the top cell. Runs of empty columns have short forms.
//
// Cells of many states are spelt as several *layers*, with an underscore between them. A layer has
// the cells of some of the states, and all are measured from the corner of the whole object. An
// empty layer is `0`, but those at the end are left out. So a ship of Brian's Brain is `xq1_03_3`.
#pragma once

#include <string>

#include "ash/points.hpp"

namespace hashlife {

// (a, b, c, d) takes the cell (x, y) to (ax + by, cx + dy).
using Orientation = std::array<int, 4>;

// A speller is shown the phases of one object, and keeps the best of their spellings. The best is
// the shortest, and among equally short ones the first alphabetically.
class Speller {
 public:
  // An object has no code if its period, or the population of a phase, is over these limits. It is
  // for the caller to check the period.
  static constexpr int64_t kLongestPeriod = 4096;
  static constexpr size_t kMostCells = 2500;

  // `layers` has, for each state, a bit for each layer that holds the cells of that state.
  Speller(std::span<const Orientation> orientations, std::span<const uint32_t> layers)
      : orientations_(orientations), layers_(layers) {}

  // Spells a phase in every orientation. Returns false if the object proves too large for a code.
  bool show(PointSpan phase);

  // The part of the code that follows the underscore. It is empty if every spelling is too long.
  const std::string& best() const { return best_; }

 private:
  void list_cells(PointSpan phase, Orientation orientation, int layer);
  void spell_listed_cells();
  bool is_better_than_best() const;

  std::span<const Orientation> orientations_;
  std::span<const uint32_t> layers_;
  size_t cell_count_ = 0;  // In all the phases so far.
  std::string best_;

  // These two hold the spelling that is under way: a sort key for each cell, and the text.
  std::vector<uint64_t> keys_;
  std::string text_;
};

}  // namespace hashlife
