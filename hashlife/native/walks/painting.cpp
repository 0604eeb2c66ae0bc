// The walk goes down to *units*: squares as large as a pixel, but no smaller than a leaf and no
// larger than the root. Along each axis, a unit's *cut* is the first place in it at which a pixel
// begins. That pixel is the unit's *own*, and any cells before the cut belong to the pixel before.
//
// Lengths are in the bits of the tree. A bit is a cell, except in a rule of many states, where a
// cell is a *block* that is kBlockSide bits wide.
#include "walks/painting.hpp"

#include <cmath>
#include <limits>

#include "store/states.hpp"
#include "walks/fences.hpp"
#include "walks/fold.hpp"
#include "walks/measure.hpp"

namespace hashlife {
namespace {

// The population of a square up to this level fits in 64 bits.
constexpr int kHighestCountedLevel = 31;

// How many cells of many states a leaf holds, along a side and in all.
constexpr int kBlocksAcross = kLeafSide / kBlockSide;
constexpr int kBlocksPerLeaf = kBlocksAcross * kBlocksAcross;

// A share as a float. One that is above zero stays so, however small it is.
float visible(double share) {
  if (share <= 0) return 0;
  return std::max(float(share), std::numeric_limits<float>::min());
}

// The weights of the four cells in one row of a leaf of many states. Empty cells are looked up like
// any others, because in a busy pattern a test for them would often be mispredicted.
std::array<float, kBlocksAcross> weights_in_row(const Cells& leaf, int y, const float* weights) {
  std::array<float, kBlocksAcross> row;
  for (int x = 0; x < kBlocksAcross; ++x) row[x] = weights[state_at(leaf, x, y)];
  return row;
}

// A walk whose value is the share of a square that is alive, within some fences. A *fence* is a row
// or column, and only the cells on one side of it count. A key has a square's id in its low half,
// and in its high half a bit for each fence that crosses the square. Empty space has the key 0.
//
// The store remembers populations from one picture to the next, so shares are taken from those if
// possible.
struct Shares : Fenced {
  using Value = float;
  const float* weights;

  std::optional<float> shortcut(Key key, int level) const {
    if (level == kLeafLevel || !key) return leaf(key);
    if (weights || crossing_of(key) || level > kHighestCountedLevel) return std::nullopt;
    return float(population(store, {low_of(key), level})) / float(uint64_t{1} << (2 * level));
  }
  float leaf(Key key) const {
    const Cells kept = crossing_of(key) ? cells(key) : store.cells(low_of(key));
    if (weights) {
      float sum = 0;
      for (int y = 0; y < kBlocksAcross; ++y) {
        const auto row = weights_in_row(kept, y, weights);
        sum += (row[0] + row[1]) + (row[2] + row[3]);
      }
      return sum / kBlocksPerLeaf;
    }
    return float(int(kept.population())) / (kLeafSide * kLeafSide);
  }
  float join(const std::array<float, 4>& quarters, int) const {
    return visible((double{quarters[0]} + quarters[1] + quarters[2] + quarters[3]) / 4);
  }
};

// The bits that stand for the fences of a picture's columns in a key. They keep a unit's cells from
// its cut on, before its cut, and up to the last cell that is shown. The bits for the rows are the
// same three, shifted up by kRowsShift.
enum : uint32_t { kFromCut = 1, kBeforeCut = 2, kUpToLast = 4 };
constexpr int kRowsShift = 3;

// A picture's fences, in the order of their bits.
std::array<Fence, 6> fences_of(const ShownRange& across, const ShownRange& down) {
  return {{{&across.cut, Fence::kColumn, Fence::kFrom},
           {&across.cut, Fence::kColumn, Fence::kBefore},
           {&across.last, Fence::kColumn, Fence::kUpTo},
           {&down.cut, Fence::kRow, Fence::kFrom},
           {&down.cut, Fence::kRow, Fence::kBefore},
           {&down.last, Fence::kRow, Fence::kUpTo}}};
}

// How many pixels before its own a unit reaches into, along one axis. That is none if the cut is
// at the unit's edge, and otherwise one.
int pixels_before(const ShownRange& range) { return int(range.cut.at_most(1)); }

// The fence that keeps one part of a unit: the part in its own pixel if `back` is 0, and the part
// in the pixel before if it is 1.
uint32_t fence_of_part(int pixels_before, int back) {
  if (pixels_before == 0) return 0;
  return back == 0 ? kFromCut : kBeforeCut;
}

// The number that is spelt by the bits from `low` up to just below `high`.
uint64_t bits_between(const Bits& bits, int low, int high) {
  uint64_t number = 0;
  for (int bit = high - 1; bit >= low; --bit) number = (number << 1) | bits[bit];
  return number;
}

template <class Pixel>
class Painter {
 public:
  Painter(Store& store, int level, int pixel_level, const ShownRange& across,
          const ShownRange& down, Grid<Pixel> grid, const float* weights)
      : store_(store),
        weights_(weights),
        pixel_level_(pixel_level),
        unit_level_(std::clamp(pixel_level, kLeafLevel, level)),
        across_(across),
        down_(down),
        grid_(grid),
        fences_(fences_of(across, down)),
        // The bound on the exponent keeps the area above zero, however tiny the root is.
        unit_area_(std::ldexp(1.0, std::max(2 * (unit_level_ - pixel_level), -1000))) {
    if (pixel_level > 0 && pixel_level < kLeafLevel) tabulate_rows();
  }

  // First goes down, without recursion, to four squares that are just large enough to hold the
  // picture. What is left of the tree is shallow enough to recurse on.
  void paint(Square square) {
    const auto units = static_cast<uint64_t>(std::max(across_.units, down_.units));
    const int level = std::min(square.level, unit_level_ + int(std::bit_width(units)));
    // The four have 4x4 children. Each turn keeps 2x2 of those, chosen so that the first cell that
    // is shown stays in the north-west one.
    Quad four{square.id, kEmpty, kEmpty, kEmpty};
    for (int bit = square.level - 1; bit >= level; --bit) {
      Quad north = store_.children(four.nw);
      Quad south = store_.children(four.sw);
      if (across_.first[bit]) {
        north = between_columns(north, store_.children(four.ne));
        south = between_columns(south, store_.children(four.se));
      }
      four = down_.first[bit] ? between_rows(north, south) : north;
    }
    // This is the corner of the four, in units from the first unit that is shown.
    const int64_t x = -int64_t(bits_between(across_.first, unit_level_, level));
    const int64_t y = -int64_t(bits_between(down_.first, unit_level_, level));
    paint_four(four, level, x, y);
  }

 private:
  // Paints 2x2 squares of a level, whose north-west corner is at (x, y). Here and in the functions
  // below, the place of a square is counted in units, from the first unit that is shown.
  void paint_four(const Quad& four, int level, int64_t x, int64_t y) {
    const int64_t side = int64_t{1} << (level - unit_level_);
    const auto ids = four.ids();
    store_.interrupter.tick();
    for (size_t i = 0; i < 4; ++i) {
      const int64_t left = i % 2 == 0 ? x : x + side;
      const int64_t top = i / 2 == 0 ? y : y + side;
      if (ids[i] == kEmpty || left >= across_.units || top >= down_.units) continue;
      if (left + side <= 0 || top + side <= 0) continue;
      if (level == pane_level_ && is_pane(left, top, side))
        paint_pane(ids[i], left, top);
      else if (level > unit_level_)
        paint_four(store_.children(ids[i]), level - 1, left, top);
      else if (pixel_level_ < kLeafLevel)
        paint_leaf(ids[i], left, top);
      else
        paint_unit(ids[i], left, top);
    }
  }

  // Whether a square of 16x16 pixels, which is `side` units wide, is a *pane*: one that lines up
  // with the pixels, and is clear of the picture's edges.
  bool is_pane(int64_t x, int64_t y, int64_t side) const {
    if (columns_before_ || rows_before_) return false;
    const int64_t left = across_.pixel + x * unit_pixels_;
    const int64_t top = down_.pixel + y * unit_pixels_;
    const bool is_before_last_units = x + side < across_.units && y + side < down_.units;
    return is_before_last_units && left >= 0 && top >= 0 && left + kPaneSide <= grid_.width &&
           top + kPaneSide <= grid_.height;
  }

  // Most of a picture is panes, which need no checks. If the same square was painted lately, its
  // pixels are copied.
  void paint_pane(Id id, int64_t x, int64_t y) {
    Pixel* const corner = grid_.pixels + (down_.pixel + y * unit_pixels_) * grid_.width +
                          across_.pixel + x * unit_pixels_;
    Pane& earlier = panes_[hash_of(id) & (panes_.size() - 1)];
    if (earlier.id == id) {
      for (int64_t row = 0; row < kPaneSide; ++row)
        std::copy_n(earlier.corner + row * grid_.width, kPaneSide, corner + row * grid_.width);
      return;
    }
    // Each case gives `fill` the value of `unit_pixels_` as a constant.
    switch (pixel_level_) {
      case 1:
        fill<kPaneSide, 8>(id, corner);
        break;
      case 2:
        fill<kPaneSide, 4>(id, corner);
        break;
      case 3:
        fill<kPaneSide, 2>(id, corner);
        break;
      default:
        fill<kPaneSide, 1>(id, corner);
    }
    earlier = {id, corner};
    store_.interrupter.tick(kPaneSide);
  }

  // Paints a square that is kSide pixels wide, in which a unit is kUnitSide pixels wide.
  template <int kSide, int kUnitSide>
  void fill(Id id, Pixel* corner) {
    if (id == kEmpty) return;
    if constexpr (kSide > kUnitSide) {
      const auto [nw, ne, sw, se] = store_.children(id);
      Pixel* const south = corner + kSide / 2 * grid_.width;
      fill<kSide / 2, kUnitSide>(nw, corner);
      fill<kSide / 2, kUnitSide>(ne, corner + kSide / 2);
      fill<kSide / 2, kUnitSide>(sw, south);
      fill<kSide / 2, kUnitSide>(se, south + kSide / 2);
    } else if constexpr (kSide == 1) {
      *corner = Pixel(share(id));  // A bare id is a key with no fences.
    } else {
      fill_leaf<kSide>(store_.cells(id), corner);
    }
  }

  // Paints a leaf that is kSide pixels wide. A *band* is the rows of it in one row of pixels.
  template <int kSide>
  void fill_leaf(const Cells& cells, Pixel* corner) {
    if (kSide == 2 && weights_) {
      for (int band = 0; band < 2; ++band) {
        const auto upper = weights_in_row(cells, 2 * band, weights_);
        const auto lower = weights_in_row(cells, 2 * band + 1, weights_);
        corner[band * grid_.width] = Pixel((upper[0] + upper[1] + lower[0] + lower[1]) / 4);
        corner[band * grid_.width + 1] = Pixel((upper[2] + upper[3] + lower[2] + lower[3]) / 4);
      }
      return;
    }
    constexpr int kCells = kLeafSide / kSide;  // Along a pixel's side.
    for (int band = 0; band < kSide; ++band) {
      const auto counts = counts_of(cells, band * kCells, (band + 1) * kCells);
      for (int column = 0; column < kSide; ++column)
        corner[band * grid_.width + column] =
            Pixel(counts[1 + column] * (1.0f / (kCells * kCells)));
    }
  }

  // The live cells in each column of pixels, in a leaf's rows from `row` up to just before `end`.
  // Entry 0 is for the pixel before the cut, entry 1 for the leaf's own pixel, and so on.
  std::array<uint8_t, 16> counts_of(const Cells& cells, int row, int end) const {
    Counts counts{};
    for (; row < end; ++row)
      counts +=
          row_counts_[cells.rows[row] & 0xFF] + row_counts_[kByteValues + (cells.rows[row] >> 8)];
    return std::bit_cast<std::array<uint8_t, 16>>(counts);
  }

  // The fences that a unit has because it is in the last column or row that is shown.
  uint32_t ends_of(int64_t x, int64_t y) const {
    uint32_t ends = 0;
    if (x + 1 == across_.units) ends |= kUpToLast;
    if (y + 1 == down_.units) ends |= kUpToLast << kRowsShift;
    return ends;
  }

  // Paints a unit that is no wider than a pixel. The cuts share it between up to four pixels.
  void paint_unit(Id id, int64_t x, int64_t y) {
    const uint32_t ends = ends_of(x, y);
    for (int up = 0; up <= rows_before_; ++up)
      for (int back = 0; back <= columns_before_; ++back) {
        const uint32_t column_cut = fence_of_part(columns_before_, back);
        const uint32_t row_cut = fence_of_part(rows_before_, up) << kRowsShift;
        const uint64_t part = Fenced::key_of(id, ends | column_cut | row_cut);
        add(across_.pixel + x - back, down_.pixel + y - up, share(part));
      }
  }

  // The share of a pixel that a part of a unit fills. In a large picture, most pixels are either
  // empty or copies of a few others, so a small cache answers for most.
  float share(uint64_t key) {
    // To measure a leaf is about as quick as to look it up.
    if (unit_level_ == kLeafLevel) return visible(unit_area_ * shares_.leaf(key));
    const uint64_t hash = key * 0x9E3779B97F4A7C15;  // The product wraps round.
    Recent& recent = recent_[hash >> (64 - kRecentLog2)];
    if (recent.key != key) [[unlikely]]
      recent = {key, visible(unit_area_ * fold(store_, shares_, key, unit_level_, memo_))};
    return recent.share;
  }

  // Paints a leaf that is several pixels wide.
  void paint_leaf(Id id, int64_t x, int64_t y) {
    const uint32_t ends = ends_of(x, y);
    const Cells cells = ends ? shares_.cells(Fenced::key_of(id, ends)) : store_.cells(id);
    const int64_t left = across_.pixel + x * unit_pixels_;
    const int64_t top = down_.pixel + y * unit_pixels_;
    if (pixel_level_ == 0) {
      cells.each_live([&](int column, int row) { add(left + column, top + row, 1); });
      return;
    }

    const float share_of_bit = 1.0f / float(1 << (2 * pixel_level_));
    if (weights_) {
      const float share_of_block = kBlockSide * kBlockSide * share_of_bit;
      for (int row = 0; row < kBlocksAcross; ++row) {
        // These count pixels from the leaf's own. Before a cut, the shift rounds down to -1.
        const int down = (kBlockSide * row - row_cut_) >> pixel_level_;
        const auto weights = weights_in_row(cells, row, weights_);
        for (int column = 0; column < kBlocksAcross; ++column) {
          const int right = (kBlockSide * column - column_cut_) >> pixel_level_;
          add(left + right, top + down, weights[column] * share_of_block);
        }
      }
      return;
    }

    // A band is the rows of the leaf that lie in one row of pixels.
    int first_row = 0;
    for (int band = -rows_before_; band < unit_pixels_; ++band) {
      const int end_row = std::min(row_cut_ + ((band + 1) << pixel_level_), kLeafSide);
      const auto counts = counts_of(cells, first_row, end_row);
      for (int column = -columns_before_; column < unit_pixels_; ++column)
        add(left + column, top + band, share_of_bit * counts[1 + column]);
      first_row = end_row;
    }
  }

  // Fills `row_counts_`. Each entry is made from an earlier one, by adding the byte's lowest live
  // cell.
  void tabulate_rows() {
    row_counts_.resize(2 * kByteValues);
    for (int half = 0; half < 2; ++half) {
      Counts* const table = row_counts_.data() + half * kByteValues;
      for (unsigned byte = 1; byte < kByteValues; ++byte) {
        const int column = 8 * half + std::countr_zero(byte);
        const int pixel = (column - column_cut_) >> pixel_level_;  // It is -1 before the cut.
        table[byte] = table[byte & (byte - 1)];
        ++table[byte][1 + pixel];
      }
    }
  }

  // Adds to a pixel, if it is in the picture. A negative x or y becomes huge when it is made
  // unsigned, so one comparison tests both ends of an axis.
  void add(int64_t x, int64_t y, float share) {
    if (uint64_t(x) < uint64_t(grid_.width) && uint64_t(y) < uint64_t(grid_.height))
      grid_.pixels[y * grid_.width + x] += Pixel(share);
  }

  using Counts = uint8_t __attribute__((vector_size(16)));
  struct Recent {
    uint64_t key;
    float share;
  };
  struct Pane {
    Id id;
    const Pixel* corner;
  };
  static constexpr int kRecentLog2 = 12;
  static constexpr int kPaneLog2 = 4;
  static constexpr int kPaneSide = 1 << kPaneLog2;
  static constexpr size_t kRecentPanes = 1024;
  static constexpr unsigned kByteValues = 256;

  // The level of a pane, or 0 if there are none. Single cells need no panes.
  static int pane_level_for(int pixel_level, const float* weights) {
    const int least_pixel_level = weights ? kBlockLevel + 1 : 1;
    return pixel_level >= least_pixel_level ? pixel_level + kPaneLog2 : 0;
  }

  Store& store_;
  const float* const weights_;
  const int pixel_level_;
  const int unit_level_;
  const int unit_pixels_ = 1 << std::max(kLeafLevel - pixel_level_, 0);  // Along a unit's side.
  const int pane_level_ = pane_level_for(pixel_level_, weights_);
  const ShownRange& across_;
  const ShownRange& down_;
  const Grid<Pixel> grid_;
  const std::array<Fence, 6> fences_;
  const double unit_area_;  // In pixels, for a unit that is no larger than one.
  const int columns_before_ = pixels_before(across_);
  const int rows_before_ = pixels_before(down_);
  const int column_cut_ = across_.cut.low(kLeafLevel);
  const int row_cut_ = down_.cut.low(kLeafLevel);
  Shares shares_{{store_, fences_}, weights_};
  Memo<Shares> memo_;

  // These two caches are left empty at the scales that do not use them.
  std::vector<Recent> recent_ =
      std::vector<Recent>(pixel_level_ < kLeafLevel ? 0 : 1 << kRecentLog2);
  std::vector<Pane> panes_ = std::vector<Pane>(pixel_level_ == 0 ? 0 : kRecentPanes);

  // For each value of a row's low byte, and then of its high byte, the live cells in each pixel.
  std::vector<Counts> row_counts_;
};

}  // namespace

template <class Pixel>
void paint(Store& store, Square square, int pixel_level, const ShownRange& across,
           const ShownRange& down, Grid<Pixel> grid, const float* weights) {
  Painter<Pixel>(store, square.level, pixel_level, across, down, grid, weights).paint(square);
}

template void paint(Store&, Square, int, const ShownRange&, const ShownRange&, Grid<float>,
                    const float*);
template void paint(Store&, Square, int, const ShownRange&, const ShownRange&, Grid<uint8_t>,
                    const float*);

}  // namespace hashlife
