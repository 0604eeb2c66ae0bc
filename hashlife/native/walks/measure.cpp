#include "walks/measure.hpp"

#include "walks/fold.hpp"

namespace hashlife {
namespace {

uint64_t total_of(const std::array<uint64_t, 4>& populations) {
  uint64_t total = 0;
  for (uint64_t population : populations)
    if (__builtin_add_overflow(total, population, &total)) return kUncountable;
  return total;
}

struct Populations : Descending<uint64_t> {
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
  uint64_t join(const std::array<uint64_t, 4>& quarters, int) const { return total_of(quarters); }
};

struct PopulationsWithin : Fenced {
  using Value = uint64_t;

  std::optional<uint64_t> shortcut(Key key, int level) const {
    if (!crossing_of(key)) return population(store, {low_of(key), level});
    return level == kLeafLevel ? std::optional(leaf(key)) : std::nullopt;
  }
  uint64_t leaf(Key key) const { return cells(key).population(); }
  uint64_t join(const std::array<uint64_t, 4>& quarters, int) const { return total_of(quarters); }
};

struct NodeCount : Descending<uint8_t> {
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
  each_bit(unsigned(within), [&](int bit) { position.set(bit); });
  return position;
}

}  // namespace

uint64_t population(Store& store, Square square) {
  Populations walk{{store}};
  return fold(store, walk, square.id, square.level, store.populations);
}

uint64_t population_within(Store& store, Square square, const Edges& kept) {
  const auto fences = fences_along(kept);
  PopulationsWithin walk{{store, fences}};
  Memo<PopulationsWithin> memo;
  return fold(store, walk, walk.within_all(square.id), square.level, memo);
}

uint64_t distinct_nodes(Store& store, Square square) {
  uint64_t nodes = 0;
  fold(store, NodeCount{{store}, nodes}, square.id, square.level);
  return nodes;
}

Edges edges(Store& store, Square square) {
  require(square.id != kEmpty, "empty space has no edges");
  return {edge(store, square, false, false), edge(store, square, true, false),
          edge(store, square, false, true), edge(store, square, true, true)};
}

}  // namespace hashlife
