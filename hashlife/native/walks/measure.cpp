// The structs here are *walks* for `fold` (walks/fold.hpp), which gives each distinct node a value,
// from the bottom up, and remembers it. A walk's `leaf` gives the value of a leaf, and its `join`
// makes a branch's value from those of its quarters. Its `shortcut` gives any value that is known
// without descending, and `forgets` says whether a value is not worth remembering.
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
  // Far-flung cells hang from long chains of branches that each have three empty quarters. It is
  // enough to remember such a branch at every sixteenth level.
  bool forgets(const std::array<uint64_t, 4>& quarters, int level) const {
    return level % 16 != 0 && std::count(quarters.begin(), quarters.end(), uint64_t{0}) == 3;
  }
  uint64_t leaf(Id id) const { return store.cells(id).population(); }
  uint64_t join(const std::array<uint64_t, 4>& quarters, int) const { return total_of(quarters); }
};

// Counts the cells in a rectangle, whose four sides are called *fences*. A key packs a square's id
// together with the set of fences that cross it. A square that is wholly outside counts as empty.
struct PopulationsWithin : Fenced {
  using Value = uint64_t;

  std::optional<uint64_t> shortcut(Key key, int level) const {
    const Id id = low_of(key);
    const bool is_crossed = crossing_of(key) != 0;
    if (!is_crossed) return population(store, {id, level});
    if (level == kLeafLevel) return leaf(key);
    return std::nullopt;
  }
  uint64_t leaf(Key key) const { return cells(key).population(); }
  uint64_t join(const std::array<uint64_t, 4>& quarters, int) const { return total_of(quarters); }
};

// The fold visits each distinct node once, so this counts its visits, and has no use for values.
struct NodeCount : Descending<uint8_t> {
  uint64_t& nodes;

  uint8_t count_one() const {
    ++nodes;
    return 0;
  }
  uint8_t leaf(Id) const { return count_one(); }
  uint8_t join(const std::array<uint8_t, 4>&, int) const { return count_one(); }
};

enum class Side { kLeft, kTop, kRight, kBottom };

// Returns the outermost row or column on one side that has a live cell, counted from the square's
// north-west corner. That number may be of any size, and each level decides one of its bits, from
// the highest down. At each level, `front` holds the distinct squares that reach furthest towards
// that side.
Bits edge(Store& store, Square square, Side side) {
  const bool is_row = side == Side::kTop || side == Side::kBottom;
  const bool is_last = side == Side::kRight || side == Side::kBottom;
  Bits position;
  std::vector<Id> front{square.id};
  // The quarters of the front's squares: western and eastern, or else northern and southern.
  std::vector<Id> halves[2];
  for (int level = square.level; level > kLeafLevel; --level) {
    for (std::vector<Id>& half : halves) half.clear();
    for (Id id : front) {
      const auto children = store.children(id).ids();
      // The quarters are in reading order, so `i / 2` is a quarter's row and `i % 2` its column.
      for (size_t i = 0; i < 4; ++i)
        if (children[i] != kEmpty) halves[is_row ? i / 2 : i % 2].push_back(children[i]);
    }
    const bool is_in_second_half = is_last ? !halves[1].empty() : halves[0].empty();
    if (is_in_second_half) position.set(level - 1);
    front.swap(is_in_second_half ? halves[1] : halves[0]);
    std::sort(front.begin(), front.end());
    front.erase(std::unique(front.begin(), front.end()), front.end());
    store.interrupter.tick(front.size());
  }

  uint32_t occupied = 0;  // A bit for each row or column of the front's leaves that has a cell.
  for (Id id : front) {
    const Cells cells = store.cells(id);
    for (int y = 0; y < kLeafSide; ++y) {
      if (!is_row)
        occupied |= cells.rows[y];
      else if (cells.rows[y])
        occupied |= 1u << y;
    }
  }
  // The outermost of those rows or columns gives the lowest bits of the position.
  const int line = is_last ? int(std::bit_width(occupied)) - 1 : std::countr_zero(occupied);
  for (int bit = 0; bit < kLeafLevel; ++bit)
    if ((line >> bit) & 1) position.set(bit);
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
  return {edge(store, square, Side::kLeft), edge(store, square, Side::kTop),
          edge(store, square, Side::kRight), edge(store, square, Side::kBottom)};
}

}  // namespace hashlife
