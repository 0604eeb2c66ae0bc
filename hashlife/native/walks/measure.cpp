#include "walks/measure.hpp"

#include <cfloat>

#include "walks/fold.hpp"

namespace hashlife {
namespace {

template <class Number>
struct Measuring {
  using Key = Id;
  using Value = Number;
  Store& store;

  std::optional<Number> shortcut(Id id, int) const {
    return id == kEmpty ? std::optional(Number{0}) : std::nullopt;
  }
  std::array<Id, 4> split(Id id, int level) const {
    const auto quarters = store.children(id).ids();
    if (level > kLeafLevel + 1)
      for (const Id quarter : quarters) prefetch(&store.branches[quarter]);
    return quarters;
  }
};

struct Populations : Measuring<uint64_t> {
  // Counting four leaves again is quicker than remembering them.
  std::optional<uint64_t> shortcut(Id id, int level) const {
    if (id == kEmpty || level == kLeafLevel) return leaf(id);
    if (level > kLeafLevel + 1) return std::nullopt;
    const auto [nw, ne, sw, se] = store.children(id);
    return leaf(nw) + leaf(ne) + leaf(sw) + leaf(se);
  }
  // Far-flung cells hang from long chains of single quarters, where a few waypoints are enough.
  bool forgets(const std::array<uint64_t, 4>& quarters, int level) const {
    return level % 16 != 0 && std::count(quarters.begin(), quarters.end(), uint64_t{0}) == 3;
  }
  uint64_t leaf(Id id) const { return store.cells(id).population(); }
  uint64_t join(const std::array<uint64_t, 4>& quarters, int) const {
    uint64_t total = 0;
    for (uint64_t quarter : quarters)
      if (__builtin_add_overflow(total, quarter, &total)) return kUncountable;
    return total;
  }
};

struct Densities : Measuring<float> {
  float leaf(Id id) const {
    return static_cast<float>(store.cells(id).population()) / (kLeafSide * kLeafSide);
  }
  float join(const std::array<float, 4>& quarters, int) const {
    return std::max((quarters[0] + quarters[1] + quarters[2] + quarters[3]) / 4, FLT_MIN);
  }
};

struct NodeCount : Measuring<uint8_t> {
  uint64_t& nodes;
  uint8_t leaf(Id) const { return ++nodes, 0; }
  uint8_t join(const std::array<uint8_t, 4>&, int) const { return ++nodes, 0; }
};

// Follows one edge down: at each level, keeps the nodes that reach furthest that way.
Bits edge(Store& store, Square square, bool vertical, bool far) {
  Bits position;
  std::vector<Id> front{square.id}, halves[2];
  for (int level = square.level; level > kLeafLevel; --level) {
    halves[0].clear(), halves[1].clear();
    for (Id id : front) {
      const auto children = store.children(id).ids();
      for (size_t i = 0; i < 4; ++i)
        if (children[i] != kEmpty) halves[vertical ? i / 2 : i % 2].push_back(children[i]);
    }
    const bool half = halves[far].empty() ? !far : far;
    if (half) position.set(level - 1);
    front.swap(halves[half]);
    std::sort(front.begin(), front.end());
    front.erase(std::unique(front.begin(), front.end()), front.end());
    store.interrupter.tick(front.size());
  }
  uint32_t occupied = 0;
  for (Id id : front) {
    const Cells cells = store.cells(id);
    for (int y = 0; y < kLeafSide; ++y)
      occupied |= vertical ? uint32_t{cells.rows[y] != 0} << y : cells.rows[y];
  }
  const int within = far ? 31 - std::countl_zero(occupied) : std::countr_zero(occupied);
  for (int bit = 0; bit < kLeafLevel; ++bit)
    if (within >> bit & 1) position.set(bit);
  return position;
}

template <class Pixel>
struct Painter {
  Store& store;
  int pixel_level;
  Grid<Pixel> grid;
  Densities densities{{store}};
  Memo<Densities> memo{};

  void add(int64_t x, int64_t y, float share) {
    if (x < grid.width && y < grid.height) grid.pixels[y * grid.width + x] += Pixel(share);
  }

  void paint(Id id, int level, int64_t x, int64_t y) {
    if (id == kEmpty || x >= grid.width || y >= grid.height) return;
    store.interrupter.tick();
    if (level == pixel_level) return add(x, y, fold(store, densities, id, level, memo));
    if (level == kLeafLevel) {
      const float share = 1.0f / static_cast<float>(1 << 2 * pixel_level);
      return store.cells(id).each_live([&](int column, int row) {
        add(x + (column >> pixel_level), y + (row >> pixel_level), share);
      });
    }
    const int64_t half = int64_t{1} << (level - 1 - pixel_level);
    const Quad children = store.children(id);
    paint(children.nw, level - 1, x, y);
    paint(children.ne, level - 1, x + half, y);
    paint(children.sw, level - 1, x, y + half);
    paint(children.se, level - 1, x + half, y + half);
  }
};

}  // namespace

uint64_t population(Store& store, Square square) {
  Populations walk{{store}};
  return fold(store, walk, square.id, square.level, store.populations);
}

uint64_t distinct_nodes(Store& store, Square square) {
  uint64_t nodes = 0;
  fold(store, NodeCount{{store}, nodes}, square.id, square.level);
  return nodes;
}

Edges edges(Store& store, Square square) {
  return {edge(store, square, false, false), edge(store, square, true, false),
          edge(store, square, false, true), edge(store, square, true, true)};
}

template <class Pixel>
void paint(Store& store, Square square, int pixel_level, Grid<Pixel> grid) {
  Painter<Pixel>{store, pixel_level, grid}.paint(store.children(square.id).se, square.level - 1, 0,
                                                 0);
}

template void paint(Store&, Square, int, Grid<float>);
template void paint(Store&, Square, int, Grid<uint8_t>);

}  // namespace hashlife
