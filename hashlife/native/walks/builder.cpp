// A *band* is a row of squares of one level, and a *column* is one square wide. A *span* is some
// neighbouring columns that hold the same value: a square's id, or a leaf's width of one row of
// cells. Two bands make a *pair*, which is joined into one band of the level above.
#include "walks/builder.hpp"

namespace hashlife {
namespace {
// The column of a change that never comes.
constexpr int64_t kNever = INT64_MAX;
}  // namespace

// Reads spans from west to east.
class Builder::Cursor {
 public:
  Cursor() = default;
  explicit Cursor(const Spans& spans) : span_(spans.data()), end_(span_ + spans.size()) {}

  // Returns the value in a column, and lowers `change` to the next column where it may differ.
  uint32_t read(int64_t column, int64_t& change) {
    while (span_ != end_ && span_->end <= column) ++span_;
    if (span_ == end_) return 0;
    const bool inside = span_->begin <= column;
    change = std::min(change, inside ? span_->end : span_->begin);
    return inside ? span_->value : 0;
  }

 private:
  const Span* span_ = nullptr;
  const Span* end_ = nullptr;
};

// Adds the cells from x = `begin` to just before `end`, which lie in more than one column.
void Builder::add_long_run(Spans& row, int64_t begin, int64_t end) {
  constexpr uint32_t kFull = 0xFFFF;
  const int64_t first = begin / kLeafSide, last = end / kLeafSide;
  add_bits(row, first, (kFull << (begin % kLeafSide)) & kFull);
  if (first + 1 < last) row.push_back({first + 1, last, kFull});
  if (end % kLeafSide) add_bits(row, last, (1u << (end % kLeafSide)) - 1);
}

// Puts a square in the columns from `begin` to just before `end`, at the east end of a band.
void Builder::append(Spans& band, int64_t begin, int64_t end, Id id) {
  if (id == kEmpty) return;
  if (!band.empty() && band.back().end == begin && band.back().value == id)
    band.back().end = end;
  else
    band.push_back({begin, end, id});
}

// Where to gather a band's squares. If the band begins a new pair, the old pair is joined first.
Builder::Spans& Builder::place_for(int level, int64_t band) {
  Pair& pair = pairs_[level];
  if (pair.number != band / 2) join_pair(level);
  pair.number = band / 2;
  return band % 2 ? pair.south : pair.north;
}

// Turns the sixteen rows gathered so far into leaves, and clears them. It visits only the columns
// in which some row changes, as the same leaf repeats until the next such column.
void Builder::finish_band() {
  Spans& leaves = place_for(kLeafLevel, band_);
  Cursor cursors[kLeafSide];
  int64_t changes[kLeafSide];  // The next column in which each row may differ.
  for (int y = 0; y < kLeafSide; ++y) cursors[y] = Cursor(rows_[y]);
  Cells cells;
  // This has a bit for each row that must be read again in this column. At first, that is all.
  uint32_t changed_rows = (1u << kLeafSide) - 1;
  for (int64_t column = 0; column != kNever;) {
    each_bit(changed_rows, [&](int y) {
      changes[y] = kNever;
      cells.rows[y] = static_cast<uint16_t>(cursors[y].read(column, changes[y]));
    });
    int64_t change = kNever;
    for (int64_t next : changes) change = std::min(change, next);
    changed_rows = 0;
    for (int y = 0; y < kLeafSide; ++y) changed_rows |= uint32_t{changes[y] == change} << y;
    append(leaves, column, change, store_.leaf(cells));
    column = change;
    store_.interrupter.tick(kLeafSide);
  }
  for (Spans& row : rows_) row.clear();
}

// Turns the pair of bands at a level into one band of the level above, and empties the pair.
void Builder::join_pair(int level) {
  Pair& pair = pairs_[level];
  if (pair.north.empty() && pair.south.empty()) return;
  Spans& parents = place_for(level + 1, pair.number);
  Cursor north(pair.north), south(pair.south);
  for (int64_t column = 0;;) {
    int64_t change = kNever;
    const Quad children{Id{north.read(2 * column, change)}, Id{north.read(2 * column + 1, change)},
                        Id{south.read(2 * column, change)}, Id{south.read(2 * column + 1, change)}};
    if (change == kNever) break;  // Neither band has any more squares.
    // `change` is a column of children, so the same parent repeats until column `change / 2`.
    // If the change falls between the children of this very parent, it fills just this column.
    const int64_t end = std::max(column + 1, change / 2);
    append(parents, column, end, store_.join(children));
    column = end;
    store_.interrupter.tick(4);
  }
  pair.north.clear();
  pair.south.clear();
}

// Whether all that is left is one square of this level, in the north-west corner.
bool Builder::is_complete_at(int level) const {
  const Pair& pair = pairs_[level];
  const bool has_only_corner =
      pair.number == 0 && pair.south.empty() && pair.north.size() == 1 && pair.north[0].end == 1;
  const auto is_empty = [](const Pair& higher) {
    return higher.north.empty() && higher.south.empty();
  };
  return has_only_corner && std::all_of(pairs_ + level + 1, std::end(pairs_), is_empty);
}

Square Builder::finish() {
  finish_band();
  int level = kLeafLevel;
  do {
    join_pair(level);
    ++level;
  } while (level < kWidestLevel && !is_complete_at(level));
  const Spans& top = pairs_[level].north;
  return top.empty() ? Square{kEmpty, kLeafLevel + 1} : Square{Id{top[0].value}, level};
}

}  // namespace hashlife
