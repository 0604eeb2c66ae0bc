#include "ash/apgcode.hpp"

#include <algorithm>

namespace hashlife {
namespace {

// An object has no code if it passes one of these limits.
constexpr size_t kLongestCode = 1280;             // In characters.
constexpr size_t kMostCellGenerations = 500'000;  // The sum of the populations of all phases.
constexpr int64_t kWidest = 4096;                 // The width or height of a phase.

// Cells are spelt in *strips* of this many rows, from the top. Each column of a strip is one digit,
// with a bit for each of its cells. Columns need only 32 of the digits, but gaps use all 36.
constexpr int kStripHeight = 5;
constexpr char kDigits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

// Each cell is packed into a *key*, and keys sort in the order of spelling. The top 32 bits of a
// key are the cell's strip, the next 24 are its column, and the last 8 are what it adds to that
// column's digit.
constexpr int kStripShift = 32;
constexpr int kColumnShift = 8;

uint64_t spelling_key(Point cell) {
  const int64_t strip = cell.y / kStripHeight;
  const int64_t bit = 1 << (cell.y % kStripHeight);
  return uint64_t((strip << kStripShift) | (cell.x << kColumnShift) | bit);
}
uint64_t strip_of(uint64_t key) { return key >> kStripShift; }
uint64_t column_of(uint64_t key) { return uint32_t(key) >> kColumnShift; }
unsigned bit_of(uint64_t key) { return uint8_t(key); }
bool share_a_digit(uint64_t a, uint64_t b) { return (a >> kColumnShift) == (b >> kColumnShift); }

// Spells a *gap*, which is a run of empty columns. Gaps of 1, 2 and 3 are `0`, `w` and `x`. Those
// of 4 to 39 are `y0` to `yz`, and a longer one is spelt as several gaps.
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

// Whether the cells are too wide or too tall for a code. They must be in reading order.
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
  uint32_t used_layers = 0;
  for (const Point cell : phase) used_layers |= layers_[cell.state];
  const int layer_count = int(std::bit_width(used_layers));
  for (const Orientation& orientation : orientations_) {
    text_.clear();
    for (int layer = 0; layer < layer_count; ++layer) {
      if (layer > 0) text_ += '_';
      list_cells(phase, orientation, layer);
      spell_listed_cells();
    }
    if (is_better_than_best()) best_ = text_;
  }
  return true;
}

// Fills `keys_` with the cells of one layer in one orientation. They are measured from the corner
// of the whole phase's bounding box.
void Speller::list_cells(PointSpan phase, Orientation orientation, int layer) {
  const auto turned = [&](Point cell) -> Point {
    const auto [a, b, c, d] = orientation;
    return {a * cell.x + b * cell.y, c * cell.x + d * cell.y};
  };
  Point corner = turned(phase[0]);
  for (const Point cell : phase)
    corner = {std::min(corner.x, turned(cell).x), std::min(corner.y, turned(cell).y)};

  keys_.clear();
  for (const Point cell : phase)
    if ((layers_[cell.state] >> layer) & 1) keys_.push_back(spelling_key(turned(cell) - corner));
  std::sort(keys_.begin(), keys_.end());
}

// Spells `keys_` at the end of `text_`. Each turn of the loop spells one column that has live
// cells, after the ends of strips (`z`) and the gap that come before it.
void Speller::spell_listed_cells() {
  if (keys_.empty()) text_ += '0';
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
