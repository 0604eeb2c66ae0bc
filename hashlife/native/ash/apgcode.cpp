#include "ash/apgcode.hpp"

#include <algorithm>

namespace hashlife {
namespace {

constexpr size_t kLongestCode = 1280, kMostCellGenerations = 500'000;
constexpr int64_t kWidest = 4096;
constexpr int kStripHeight = 5;
constexpr uint64_t kLongestGap = 39;
constexpr char kDigits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

}  // namespace

bool Speller::show(PointSpan phase) {
  if (phase.empty()) return best_.assign(1, '0'), true;
  const auto [left, right] =
      std::minmax_element(phase.begin(), phase.end(), [](Point a, Point b) { return a.x < b.x; });
  if (phase.size() > kMostCells || (cell_count_ += phase.size()) > kMostCellGenerations ||
      std::max(right->x - left->x, phase.back().y - phase[0].y) >= kWidest)
    return false;
  for (const Orientation& orientation : orientations_) spell(phase, orientation);
  return true;
}

void Speller::spell(PointSpan phase, Orientation orientation) {
  const auto turned = [&](Point cell) -> Point {
    const auto [a, b, c, d] = orientation;
    return {a * cell.x + b * cell.y, c * cell.x + d * cell.y};
  };
  Point corner = turned(phase[0]);
  for (const Point cell : phase)
    corner = {std::min(corner.x, turned(cell).x), std::min(corner.y, turned(cell).y)};

  // A key is a cell's strip, its column, and its bit in that column's digit.
  keys_.clear();
  for (const Point cell : phase) {
    const auto [x, y] = turned(cell) - corner;
    keys_.push_back(uint64_t(y / kStripHeight << 32 | x << 8 | 1 << y % kStripHeight));
  }
  std::sort(keys_.begin(), keys_.end());

  text_.clear();
  uint64_t strip = 0, cursor = 0;
  for (size_t i = 0; i < keys_.size();) {
    const uint64_t place = keys_[i] >> 8, column = place & 0xFFFFFF;
    for (; strip < place >> 24; ++strip, cursor = 0) text_ += 'z';
    uint64_t gap = column - cursor;
    for (; gap >= kLongestGap; gap -= kLongestGap) text_ += "yz";
    if (gap > 3) text_ += 'y';
    if (gap) text_ += gap > 3 ? kDigits[gap - 4] : "0wx"[gap - 1];
    unsigned digit = 0;
    for (; i < keys_.size() && keys_[i] >> 8 == place; ++i) digit |= keys_[i] & 0xFF;
    text_ += kDigits[digit], cursor = column + 1;
  }
  if (text_.size() <= kLongestCode &&
      (best_.empty() ||
       (text_.size() != best_.size() ? text_.size() < best_.size() : text_ < best_)))
    best_ = text_;
}

}  // namespace hashlife
