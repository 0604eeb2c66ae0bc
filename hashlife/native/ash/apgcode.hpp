// apgcodes: the one spelling of a small object, whatever its phase and orientation.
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

  // False if the object proves too large for a code.
  bool show(PointSpan phase);

  // What follows the underscore. It is empty if every spelling is too long.
  const std::string& best() const { return best_; }

 private:
  void spell(PointSpan phase, Orientation orientation);

  std::span<const Orientation> orientations_;
  size_t cell_count_ = 0;
  std::vector<uint64_t> keys_;
  std::string best_, text_;
};

}  // namespace hashlife
