#include "ash/apgcode.hpp"

#include <algorithm>

namespace hashlife {
namespace {

// An object has no code if it passes one of these limits.
constexpr size_t kLongestCode = 1280;
constexpr size_t kMostCellGenerations = 500'000;
constexpr int64_t kWidest = 4096;

constexpr int kStripHeight = 5;
constexpr char kDigits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

// The keys of cells sort in the order of spelling. From its highest bits down, a key holds the
// cell's strip, its column, and its bit in that column's digit.
constexpr int kStripShift = 32;
constexpr int kColumnShift = 8;

uint64_t spelling_key(Point cell) {
  const int64_t strip = cell.y / kStripHeight;
  const int64_t bit = 1 << cell.y % kStripHeight;
  return uint64_t(strip << kStripShift | cell.x << kColumnShift | bit);
}
uint64_t strip_of(uint64_t key) { return key >> kStripShift; }
uint64_t column_of(uint64_t key) { return uint32_t(key) >> kColumnShift; }
unsigned bit_of(uint64_t key) { return uint8_t(key); }
bool share_a_digit(uint64_t a, uint64_t b) { return a >> kColumnShift == b >> kColumnShift; }

// One, two and three empty columns are `0`, `w` and `x`. From 4 to 39 are `y` and a digit.
void spell_gap(uint64_t columns, std::string& text) {
  constexpr uint64_t kLongestGap = 39;
  for (; columns >= kLongestGap; columns -= kLongestGap) text += "yz";
  if (columns >= 4) {
    text += 'y';
    text += kDigits[columns - 4];
  } else if (columns > 0) {
    text += "0wx"[columns - 1];
  }
}

bool is_too_wide(PointSpan cells) {
  const auto [left, right] =
      std::minmax_element(cells.begin(), cells.end(), [](Point a, Point b) { return a.x < b.x; });
  return right->x - left->x >= kWidest || cells.back().y - cells.front().y >= kWidest;
}

}  // namespace

bool Speller::show(PointSpan phase) {
  if (phase.empty()) {
    best_.assign(1, '0');
    return true;
  }
  cell_count_ += phase.size();
  if (phase.size() > kMostCells || cell_count_ > kMostCellGenerations || is_too_wide(phase))
    return false;
  for (const Orientation& orientation : orientations_) {
    list_cells(phase, orientation);
    spell_listed_cells();
    if (is_better_than_best()) best_ = text_;
  }
  return true;
}

// Fills `keys_` with the cells in one orientation, measured from the corner of their bounding box.
void Speller::list_cells(PointSpan phase, Orientation orientation) {
  const auto turned = [&](Point cell) -> Point {
    const auto [a, b, c, d] = orientation;
    return {a * cell.x + b * cell.y, c * cell.x + d * cell.y};
  };
  Point corner = turned(phase[0]);
  for (const Point cell : phase)
    corner = {std::min(corner.x, turned(cell).x), std::min(corner.y, turned(cell).y)};

  keys_.clear();
  for (const Point cell : phase) keys_.push_back(spelling_key(turned(cell) - corner));
  std::sort(keys_.begin(), keys_.end());
}

void Speller::spell_listed_cells() {
  text_.clear();
  uint64_t strip = 0;
  uint64_t next_column = 0;
  for (size_t i = 0; i < keys_.size();) {
    const uint64_t first = keys_[i];
    for (; strip < strip_of(first); ++strip) {
      text_ += 'z';
      next_column = 0;
    }
    spell_gap(column_of(first) - next_column, text_);
    unsigned digit = 0;
    for (; i < keys_.size() && share_a_digit(keys_[i], first); ++i) digit |= bit_of(keys_[i]);
    text_ += kDigits[digit];
    next_column = column_of(first) + 1;
  }
}

bool Speller::is_better_than_best() const {
  if (text_.size() > kLongestCode) return false;
  if (best_.empty()) return true;
  if (text_.size() != best_.size()) return text_.size() < best_.size();
  return text_ < best_;
}

}  // namespace hashlife
