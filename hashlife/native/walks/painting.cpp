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

// However thin, what is alive must stay above zero.
float visible(double share) {
  return share > 0 ? std::max(float(share), std::numeric_limits<float>::min()) : 0;
}

// The store remembers populations from one picture to the next, so shares are taken from those.
struct Shares : Fenced {
  using Value = float;
  const float* weights;

  std::optional<float> shortcut(Key key, int level) const {
    if (level == kLeafLevel || !key) return leaf(key);
    if (weights || crossing_of(key) || level > kHighestCountedLevel) return std::nullopt;
    return float(population(store, {low_of(key), level})) / float(uint64_t{1} << 2 * level);
  }
  float leaf(Key key) const {
    const Cells kept = crossing_of(key) ? cells(key) : store.cells(low_of(key));
    if (weights) {
      float sum = 0;
      each_state(kept, [&](int, int, uint8_t state) { sum += weights[state]; });
      return sum / (kBlockSide * kBlockSide);
    }
    return float(int(kept.population())) / (kLeafSide * kLeafSide);
  }
  float join(const std::array<float, 4>& quarters, int) const {
    return visible((double{quarters[0]} + quarters[1] + quarters[2] + quarters[3]) / 4);
  }
};

// The fences of the columns. Those of the rows are the next three.
enum : uint32_t { kFromCut = 1, kBeforeCut = 2, kUpToLast = 4 };
constexpr int kRowsShift = 3;

uint64_t bits_between(const Bits& bits, int low, int high) {
  uint64_t number = 0;
  while (high-- > low) number = number << 1 | bits[high];
  return number;
}

template <class Pixel>
class Painter {
 public:
  Painter(Store& store, int level, int pixel_level, const Stretch& across, const Stretch& down,
          Grid<Pixel> grid, const float* weights)
      : store_(store),
        weights_(weights),
        pixel_level_(pixel_level),
        unit_level_(std::clamp(pixel_level, kLeafLevel, level)),
        across_(across),
        down_(down),
        grid_(grid),
        fences_{{{&across.cut, false, Fence::kFrom},
                 {&across.cut, false, Fence::kBefore},
                 {&across.last, false, Fence::kUpTo},
                 {&down.cut, true, Fence::kFrom},
                 {&down.cut, true, Fence::kBefore},
                 {&down.last, true, Fence::kUpTo}}},
        unit_area_(std::ldexp(1.0, std::max(2 * (unit_level_ - pixel_level), -1000))) {
    if (pixel_level > 0 && pixel_level < kLeafLevel) tabulate_rows();
  }

  // Goes down, without recursion, to four squares that are just large enough to hold the picture.
  void paint(Square square) {
    const auto units = static_cast<uint64_t>(std::max(across_.units, down_.units));
    const int level = std::min(square.level, unit_level_ + int(std::bit_width(units)));
    Quad four{square.id, kEmpty, kEmpty, kEmpty};
    for (int bit = square.level - 1; bit >= level; --bit) {
      Quad west = store_.children(four.nw), south = store_.children(four.sw);
      if (across_.first[bit]) {
        west = between_columns(west, store_.children(four.ne));
        south = between_columns(south, store_.children(four.se));
      }
      four = down_.first[bit] ? between_rows(west, south) : west;
    }
    const int64_t x = -int64_t(bits_between(across_.first, unit_level_, level));
    const int64_t y = -int64_t(bits_between(down_.first, unit_level_, level));
    paint_four(four, level, x, y);
  }

 private:
  // These count x and y in units, from the first.
  void paint_four(const Quad& four, int level, int64_t x, int64_t y) {
    const int64_t side = int64_t{1} << (level - unit_level_);
    const auto ids = four.ids();
    store_.interrupter.tick();
    for (size_t i = 0; i < 4; ++i) {
      const int64_t left = x + (i % 2 ? side : 0), top = y + (i / 2 ? side : 0);
      if (ids[i] == kEmpty || left >= across_.units || top >= down_.units) continue;
      if (left + side <= 0 || top + side <= 0) continue;
      if (level == pane_level_ && is_whole(left, top, side))
        paint_pane(ids[i], left, top);
      else if (level > unit_level_)
        paint_four(store_.children(ids[i]), level - 1, left, top);
      else if (pixel_level_ < kLeafLevel)
        paint_leaf(ids[i], left, top);
      else
        paint_unit(ids[i], left, top);
    }
  }

  // Whether a square lines up with the pixels, and is clear of the picture's edges.
  bool is_whole(int64_t x, int64_t y, int64_t side) const {
    const int64_t left = across_.pixel + x * unit_pixels_, top = down_.pixel + y * unit_pixels_;
    return !are_columns_cut_ && !are_rows_cut_ && left >= 0 && top >= 0 &&
           x + side < across_.units && y + side < down_.units && left + kPaneSide <= grid_.width &&
           top + kPaneSide <= grid_.height;
  }

  // Most of a picture is such panes, which need no checks, and may be copies of earlier ones.
  void paint_pane(Id id, int64_t x, int64_t y) {
    Pixel* const corner = grid_.pixels + (down_.pixel + y * unit_pixels_) * grid_.width +
                          across_.pixel + x * unit_pixels_;
    Pane& earlier = panes_[hash_of(id) & (panes_.size() - 1)];
    if (earlier.id == id) {
      for (int64_t row = 0; row < kPaneSide; ++row)
        std::copy_n(earlier.corner + row * grid_.width, kPaneSide, corner + row * grid_.width);
      return;
    }
    static constexpr void (Painter::* kFills[])(Id, Pixel*) = {
        &Painter::fill<kPaneSide, 8>, &Painter::fill<kPaneSide, 4>, &Painter::fill<kPaneSide, 2>,
        &Painter::fill<kPaneSide, 1>};
    (this->*kFills[std::min(pixel_level_, kLeafLevel) - 1])(id, corner);
    earlier = {id, corner};
    store_.interrupter.tick(kPaneSide);
  }

  // Both sides are in pixels.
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
      *corner = Pixel(share(id));
    } else {
      constexpr int kCells = kLeafSide / kSide;
      const Cells cells = store_.cells(id);
      for (int band = 0; band < kSide; ++band) {
        const auto counts = counts_of(cells, band * kCells, (band + 1) * kCells);
        for (int column = 0; column < kSide; ++column)
          corner[band * grid_.width + column] =
              Pixel(counts[1 + column] * (1.0f / (kCells * kCells)));
      }
    }
  }

  // The live cells in each pixel across some rows of a leaf, beginning with that before the cut.
  std::array<uint8_t, 16> counts_of(const Cells& cells, int row, int end) const {
    Counts counts{};
    for (; row < end; ++row)
      counts += row_counts_[cells.rows[row] & 0xFF] + row_counts_[0x100 + (cells.rows[row] >> 8)];
    return std::bit_cast<std::array<uint8_t, 16>>(counts);
  }

  uint32_t ends_of(int64_t x, int64_t y) const {
    return (x + 1 == across_.units ? kUpToLast : 0u) |
           (y + 1 == down_.units ? kUpToLast << kRowsShift : 0u);
  }

  void paint_unit(Id id, int64_t x, int64_t y) {
    const uint32_t ends = ends_of(x, y);
    const auto part = [](bool is_cut, int before) {
      return !is_cut ? 0u : before ? kBeforeCut : kFromCut;
    };
    for (int above = 0; above <= are_rows_cut_; ++above)
      for (int left = 0; left <= are_columns_cut_; ++left) {
        const uint32_t cuts = part(are_columns_cut_, left) | part(are_rows_cut_, above)
                                                                 << kRowsShift;
        add(across_.pixel + x - left, down_.pixel + y - above,
            share(Fenced::key_of(id, ends | cuts)));
      }
  }

  // A picture of many pixels has few kinds of them, or else few that are not empty.
  float share(uint64_t key) {
    Recent& recent = recent_[key * 0x9E3779B97F4A7C15 >> (64 - kRecentLog2)];
    if (recent.key != key) [[unlikely]]
      recent = {key, visible(unit_area_ * fold(store_, shares_, key, unit_level_, memo_))};
    return recent.share;
  }

  void paint_leaf(Id id, int64_t x, int64_t y) {
    const uint32_t ends = ends_of(x, y);
    const Cells cells = ends ? shares_.cells(Fenced::key_of(id, ends)) : store_.cells(id);
    const int64_t left = across_.pixel + x * unit_pixels_, top = down_.pixel + y * unit_pixels_;
    if (pixel_level_ == 0)
      return cells.each_live([&](int column, int row) { add(left + column, top + row, 1); });

    const float share = 1.0f / float(1 << 2 * pixel_level_);
    if (weights_)
      return each_state(cells, [&](int column, int row, uint8_t state) {
        add(left + ((kBlockSide * column - across_.cut.low(kLeafLevel)) >> pixel_level_),
            top + ((kBlockSide * row - row_cut_) >> pixel_level_),
            weights_[state] * kBlockSide * kBlockSide * share);
      });
    for (int band = -are_rows_cut_, row = 0; band < unit_pixels_; ++band) {
      const int end = std::min(row_cut_ + ((band + 1) << pixel_level_), kLeafSide);
      const auto counts = counts_of(cells, std::exchange(row, end), end);
      for (int column = -are_columns_cut_; column < unit_pixels_; ++column)
        add(left + column, top + band, share * counts[1 + column]);
    }
  }

  // For each value of a row's low byte and then of its high one, the cells in each pixel.
  void tabulate_rows() {
    row_counts_.resize(0x200);
    const int cut = across_.cut.low(kLeafLevel);
    for (unsigned index = 0; index < 0x200; ++index) {
      if (!(index & 0xFF)) continue;
      const int column = std::countr_zero(index) + (index >> 8) * 8;
      row_counts_[index] = row_counts_[index & (index - 1)];
      ++row_counts_[index][1 + ((column - cut) >> pixel_level_)];
    }
  }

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
  static constexpr int kRecentLog2 = 12, kPaneLog2 = 4, kPaneSide = 1 << kPaneLog2;

  Store& store_;
  const float* const weights_;
  const int pixel_level_, unit_level_;
  const int unit_pixels_ = 1 << std::max(kLeafLevel - pixel_level_, 0);  // Along its side.
  // Single cells need no panes.
  const int pane_level_ =
      pixel_level_ >= (weights_ ? kLeafLevel : 1) ? pixel_level_ + kPaneLog2 : 0;
  const Stretch &across_, &down_;
  const Grid<Pixel> grid_;
  const std::array<Fence, 6> fences_;
  const double unit_area_;  // In pixels, for a unit that is no larger than one.
  const bool are_columns_cut_ = across_.cut.at_most(1), are_rows_cut_ = down_.cut.at_most(1);
  const int row_cut_ = down_.cut.low(kLeafLevel);
  Shares shares_{{store_, fences_}, weights_};
  Memo<Shares> memo_;
  std::vector<Recent> recent_ =
      std::vector<Recent>(pixel_level_ < kLeafLevel ? 0 : 1 << kRecentLog2);
  std::vector<Pane> panes_ = std::vector<Pane>(pixel_level_ ? 1024 : 0);
  std::vector<Counts> row_counts_;
};

}  // namespace

template <class Pixel>
void paint(Store& store, Square square, int pixel_level, const Stretch& across, const Stretch& down,
           Grid<Pixel> grid, const float* weights) {
  Painter<Pixel>(store, square.level, pixel_level, across, down, grid, weights).paint(square);
}

template void paint(Store&, Square, int, const Stretch&, const Stretch&, Grid<float>, const float*);
template void paint(Store&, Square, int, const Stretch&, const Stretch&, Grid<uint8_t>,
                    const float*);

}  // namespace hashlife
