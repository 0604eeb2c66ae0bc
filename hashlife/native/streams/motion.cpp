#include "streams/motion.hpp"

namespace hashlife {
namespace {

constexpr int kAreaSide = 2 * kLeafSide;
constexpr int kHalfLeaf = kLeafSide / 2;

// An *area* is a square that is two leaves wide, as its rows. Bit x of a row is column x.
using Area = std::array<uint32_t, kAreaSide>;

// A block of 3x3 leaves, in reading order. The area in its middle is half a leaf from each edge, so
// the block decides that area for eight generations.
struct Vicinity {
  Leaf leaves[9];

  // The area in the middle, so many generations later.
  Area after(int generations, const Rule& rule, const VectorPath& path) const {
    // The square of 2x2 leaves at each corner of the block, as indices into `leaves`. The centre of
    // each square is one quarter of the area.
    static constexpr Quad kCorners[4] = {{Id{0}, Id{1}, Id{3}, Id{4}},
                                         {Id{1}, Id{2}, Id{4}, Id{5}},
                                         {Id{3}, Id{4}, Id{6}, Id{7}},
                                         {Id{4}, Id{5}, Id{7}, Id{8}}};
    Cells quarters[4];
    if (generations) {
      rule.step(path, leaves, kCorners, 4, generations, quarters);
    } else {
      for (int i = 0; i < 4; ++i) {
        const auto [nw, ne, sw, se] = kCorners[i];
        quarters[i] = cutout_of(leaves[nw].key, leaves[ne].key, leaves[sw].key, leaves[se].key,
                                kHalfLeaf, kHalfLeaf);
      }
    }
    Area area;
    for (size_t y = 0; y < kLeafSide; ++y) {
      area[y] = quarters[0].rows[y] | (uint32_t{quarters[1].rows[y]} << kLeafSide);
      area[kLeafSide + y] = quarters[2].rows[y] | (uint32_t{quarters[3].rows[y]} << kLeafSide);
    }
    return area;
  }
};

// `leaf_at(x, y)` gives each leaf, for x and y from -1 to 1.
Vicinity vicinity_of(auto leaf_at) {
  Vicinity vicinity;
  for (int i = 0; i < 9; ++i) vicinity.leaves[i].key = leaf_at(i % 3 - 1, i / 3 - 1);
  return vicinity;
}

// A row of an area, moved east by dx.
uint32_t moved(uint32_t row, int dx) { return dx < 0 ? row >> -dx : row << dx; }

// A mask of all the columns of an area, except for `margin` columns at each side.
uint32_t inside(int margin) { return (~0u >> (2 * margin)) << margin; }

// The cells of a leaf that are more than two cells from any *mismatch*, which is a cell where two
// pictures that the caller compares differ. `mismatch(y)` gives those in row y of the leaf, for y
// from -2 to 17. It gives them as a row of an area, with the leaf's columns as the middle 16 bits.
Cells clear_of(const Cells& leaf, auto mismatch) {
  uint32_t near[kLeafSide + 4];  // `near[y + 2]` is row y's mismatches, spread two cells each way.
  for (int y = -2; y < kLeafSide + 2; ++y) {
    const uint32_t row = mismatch(y);
    near[y + 2] = row | (row << 1) | (row << 2) | (row >> 1) | (row >> 2);
  }
  Cells clear;
  for (int y = 0; y < kLeafSide; ++y) {
    const uint32_t spoilt = near[y] | near[y + 1] | near[y + 2] | near[y + 3] | near[y + 4];
    clear.rows[y] = static_cast<uint16_t>(leaf.rows[y] & ~(spoilt >> kHalfLeaf));
  }
  return clear;
}

// `leaf` is the middle of the area `now`. This gives those of its cells whose surroundings are
// found again in `later`, moved by (dx, dy).
Cells moving(const Cells& leaf, const Area& now, const Area& later, int dx, int dy) {
  return clear_of(leaf, [&](int y) {
    return now[static_cast<size_t>(kHalfLeaf + y)] ^
           moved(later[static_cast<size_t>(kHalfLeaf + y + dy)], -dx);
  });
}

}  // namespace

Flow Motion::flow_of(const Quad& leaves, Axis axis) const {
  const auto quarter = [&](int x, int y) {
    const bool is_within = x >= 0 && x < 2 && y >= 0 && y < 2;
    return is_within ? leaves.ids()[static_cast<size_t>(2 * y + x)] : kEmpty;
  };
  // A block that has the square as its middle area, with empty space around. The block's leaves are
  // half a leaf out of line with the square's, so each is cut out of four quarters or empty leaves.
  const Vicinity alone = vicinity_of([&](int x, int y) {
    return store_.cutout(
        {quarter(x, y), quarter(x + 1, y), quarter(x, y + 1), quarter(x + 1, y + 1)}, kHalfLeaf,
        kHalfLeaf);
  });

  // The square goes one way if, after a period, it is the same but moved that way. Only the cells
  // that the square itself decides are looked at: at age n, all but the n nearest to each edge.
  const Area now = alone.after(0, rule_, path_);
  const Area later = alone.after(kShipPeriod, rule_, path_);
  const auto differs = [&](int dx, int dy) {
    uint32_t mismatch = 0;
    for (int y = kShipPeriod; y < kAreaSide - kShipPeriod; ++y)
      mismatch |= later[static_cast<size_t>(y)] ^ moved(now[static_cast<size_t>(y - dy)], dx);
    return (mismatch & inside(kShipPeriod)) != 0;
  };
  const bool goes_forwards = !differs(axis.dx, axis.dy);
  const bool goes_backwards = !differs(-axis.dx, -axis.dy);
  FlowSum sum;
  if (!goes_forwards) sum.rule_out(kForwards);
  if (!goes_backwards) sum.rule_out(kBackwards);
  if (!goes_forwards && !goes_backwards) return sum.total();

  // A *lane* is a line of cells parallel to the axis. Bit i of `lanes` is set if the lane numbered
  // `lowest + i` holds a live cell in some phase. The lowest number is that of the south-west
  // corner if the lanes are numbered x - y, and otherwise 0.
  const int lowest = std::min(axis.lane(0, kAreaSide - 1), 0);
  uint64_t lanes = 0;
  for (int age = 0; age < kShipPeriod; ++age) {
    const Area phase = age == 0 ? now : alone.after(age, rule_, path_);
    for (int y = age; y < kAreaSide - age; ++y) {
      const uint32_t row = phase[static_cast<size_t>(y)] & inside(age);
      each_bit(row, [&](int x) { lanes |= uint64_t{1} << (axis.lane(x, y) - lowest); });
    }
  }
  // The flow covers those lanes, and also the lanes of their cells' neighbours.
  each_bit(lanes, [&](int bit) {
    const int lane = lowest + bit;
    sum.add_lanes(lane - axis.reach(), lane + axis.reach());
  });
  return sum.total();
}

Cells Motion::forward_ships(const Cells& leaf, const LeafGrid<kSortingLevel>& before, int x,
                            int y) const {
  Cells ships{};
  for (const auto [dx, dy] : kAxes) {
    // In a whole stride, a ship that goes forwards along this axis moves by (dx, dy) leaves.
    const int from_x = x - dx, from_y = y - dy;
    if (before.ids[from_y][from_x] == kEmpty) continue;
    // A ship that went this way is a copy of what stood in the leaf that it came from. That quick
    // test rules out most cells. A ship that goes the other way can pass it too, by taking the
    // place of another, so what passes is then run to see how it moves.
    const Cells origin = store_.cells(before.ids[from_y][from_x]);
    const Cells arrived = clear_of(leaf, [&](int row) -> uint32_t {
      if (row < 0 || row >= kLeafSide) return 0;
      return uint32_t(leaf.rows[row] ^ origin.rows[row]) << kHalfLeaf;
    });
    if (arrived.empty()) continue;
    const Vicinity near = vicinity_of([&](int east, int south) {
      return store_.cells(before.ids[from_y + south][from_x + east]);
    });
    const Cells found =
        moving(arrived, near.after(0, rule_, path_), near.after(kShipPeriod, rule_, path_), dx, dy);
    for (int row = 0; row < kLeafSide; ++row) ships.rows[row] |= found.rows[row];
  }
  return ships;
}

std::optional<Course> Motion::course_of(const std::array<Id, 9>& leaves) const {
  constexpr int kMiddle = 4;  // The index of the middle leaf.
  const Vicinity near = vicinity_of(
      [&](int x, int y) { return store_.cells(leaves[static_cast<size_t>(kMiddle + 3 * y + x)]); });
  const Area now = near.after(0, rule_, path_);
  const Area later = near.after(kShipPeriod, rule_, path_);
  for (int axis = 0; axis < kAxisCount; ++axis)
    for (const int sign : {1, -1}) {
      const auto [dx, dy] = kAxes[axis];
      std::optional<Course> course;
      const Cells ship = moving(near.leaves[kMiddle].key, now, later, sign * dx, sign * dy);
      // Any one of the cells will do, so the last is kept.
      ship.each_live([&](int x, int y) { course = {axis, sign > 0, x, y}; });
      if (course) return course;
    }
  return std::nullopt;
}

}  // namespace hashlife
