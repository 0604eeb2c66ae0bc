// An apgcode is the one spelling of a small object, whatever its phase and orientation.
//
// The cells are cut into strips of five rows, with a `z` between strips. Each column of a strip is
// a digit in base 32, with its top cell lowest. Runs of empty columns have short forms.
#pragma once

#include <string>

#include "ash/points.hpp"

namespace hashlife {

// (a, b, c, d) takes the cell (x, y) to (ax + by, cx + dy).
using Orientation = std::array<int, 4>;

// Keeps the shortest spelling of all that it is shown, and of those the first alphabetically.
class Speller {
 public:
  static constexpr int64_t kLongestPeriod = 4096;
  static constexpr size_t kMostCells = 2500;

  explicit Speller(std::span<const Orientation> orientations) : orientations_(orientations) {}

  // Spells a phase in every orientation. Returns false if the object proves too large for a code.
  bool show(PointSpan phase);

  // The part of the code that follows the underscore. It is empty if every spelling is too long.
  const std::string& best() const { return best_; }

 private:
  void list_cells(PointSpan phase, Orientation orientation);
  void spell_listed_cells();
  bool is_better_than_best() const;

  std::span<const Orientation> orientations_;
  size_t cell_count_ = 0;  // In all the phases so far.
  std::string best_;

  // These two hold the spelling that is under way.
  std::vector<uint64_t> keys_;
  std::string text_;
};

}  // namespace hashlife
