#include "walks/algebra.hpp"

#include "store/states.hpp"
#include "walks/fold.hpp"

namespace hashlife {
namespace {

struct Combining : Pairing {
  bool keeps_only_a, keeps_only_b, keeps_both, has_states;

  std::optional<Id> shortcut(Key pair, int) const {
    const Id a = low_of(pair), b = high_of(pair);
    if (a == b) return keeps_both ? a : kEmpty;
    if (b == kEmpty) return keeps_only_a ? a : kEmpty;
    if (a == kEmpty) return keeps_only_b ? b : kEmpty;
    return std::nullopt;
  }
  Id leaf(Key pair) const {
    const Cells a = store.cells(low_of(pair)), b = store.cells(high_of(pair));
    Cells kept;
    for (int top = 0; top < kLeafSide; top += kBlockSide) {
      const uint16_t *const first = a.rows + top, *const second = b.rows + top;
      // Two blocks in one place are the same cell only if they have the same state. If they differ
      // and both are wanted, the second is kept.
      const uint16_t differing =
          whole_blocks<uint16_t>((first[0] ^ second[0]) | (first[1] ^ second[1]));
      const uint16_t covered = keeps_only_b ? second[0] | second[2] : 0;
      for (int y = 0; y < kBlockSide; ++y) {
        const uint16_t apart = has_states ? differing : first[y] ^ second[y];
        kept.rows[top + y] = (keeps_only_a ? first[y] & apart & ~(has_states ? covered : 0) : 0) |
                             (keeps_only_b ? second[y] & apart : 0) |
                             (keeps_both ? first[y] & ~apart : 0);
      }
    }
    return store.leaf(kept);
  }
};

// A key is two squares of one level, and its value the quarters of their convolution.
struct Convolving {
  using Key = uint64_t;
  using Value = Quad;
  Store& store;

  std::optional<Quad> shortcut(Key pair, int) const {
    if (low_of(pair) == kEmpty || high_of(pair) == kEmpty) return Quad{};
    return std::nullopt;
  }
  Quad leaf(Key pair) const {
    Cells few = store.cells(low_of(pair)), many = store.cells(high_of(pair));
    if (few.population() > many.population()) std::swap(few, many);
    uint32_t rows[2 * kLeafSide] = {};
    few.each_live([&](int x, int y) {
      for (int row = 0; row < kLeafSide; ++row) rows[y + row] |= uint32_t{many.rows[row]} << x;
    });
    const auto quarter = [&](int x, int y) {
      Cells cells;
      for (int row = 0; row < kLeafSide; ++row) cells.rows[row] = uint16_t(rows[y + row] >> x);
      return store.leaf(cells);
    };
    return {quarter(0, 0), quarter(kLeafSide, 0), quarter(0, kLeafSide),
            quarter(kLeafSide, kLeafSide)};
  }
  std::array<Key, 16> split(Key pair, int) const {
    const auto a = store.children(low_of(pair)).ids(), b = store.children(high_of(pair)).ids();
    std::array<Key, 16> pairs;
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = pack(a[i / 4], b[i % 4]);
    return pairs;
  }
  Id united(Id a, Id b, int level) const {
    return combined(store, {a, level}, {b, level}, SetOperation::kUnion).id;
  }
  Quad join(const std::array<Quad, 16>& values, int level) const {
    Id grid[4][4] = {};
    for (size_t i = 0; i < values.size(); ++i)
      for (size_t k = 0; k < 4 && !values[i].empty(); ++k) {
        Id& sum = grid[i / 8 + i / 2 % 2 + k / 2][i / 4 % 2 + i % 2 + k % 2];
        const Id more = values[i].ids()[k];
        if (more != kEmpty) sum = sum == kEmpty ? more : united(sum, more, level - 1);
      }
    const auto quarter = [&](int x, int y) {
      return store.join({grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]});
    };
    return {quarter(0, 0), quarter(2, 0), quarter(0, 2), quarter(2, 2)};
  }
};

struct Windowing : Rebuilding {
  using Key = Quad;
  const Bits &x, &y;
  int aligned_up_to;

  std::optional<Id> shortcut(const Quad& four, int level) const {
    if (four.empty() || level <= aligned_up_to) return four.nw;
    return std::nullopt;
  }
  Id leaf(const Quad& four) const {
    return store.leaf(store.window(four, x.low(kLeafLevel), y.low(kLeafLevel)));
  }
  std::array<Quad, 4> split(const Quad& four, int level) const {
    const Quad a = store.children(four.nw), b = store.children(four.ne);
    const Quad c = store.children(four.sw), d = store.children(four.se);
    const Id grid[4][4] = {{a.nw, a.ne, b.nw, b.ne},
                           {a.sw, a.se, b.sw, b.se},
                           {c.nw, c.ne, d.nw, d.ne},
                           {c.sw, c.se, d.sw, d.se}};
    const auto block = [&](int column, int row) -> Quad {
      column += x[level - 1], row += y[level - 1];
      return {grid[row][column], grid[row][column + 1], grid[row + 1][column],
              grid[row + 1][column + 1]};
    };
    return {block(0, 0), block(1, 0), block(0, 1), block(1, 1)};
  }
};

struct Transforming : Rebuilding {
  bool transpose, mirror_x, mirror_y, has_states;

  // Where (x, y) goes, in a square whose last row and column are `last`.
  std::pair<int, int> image(int x, int y, int last) const {
    if (transpose) std::swap(x, y);
    return {mirror_x ? last - x : x, mirror_y ? last - y : y};
  }
  Id leaf(Id id) const {
    Cells moved{};
    if (has_states) {
      each_state(store.cells(id), [&](int x, int y, uint8_t state) {
        const auto [column, row] = image(x, y, kBlockSide - 1);
        add_state(moved, column, row, state);
      });
      return store.leaf(moved);
    }
    store.cells(id).each_live([&](int x, int y) {
      const auto [column, row] = image(x, y, kLeafSide - 1);
      moved.rows[row] |= static_cast<uint16_t>(1 << column);
    });
    return store.leaf(moved);
  }
  std::array<Id, 4> split(Id id, int) const {
    const auto children = store.children(id).ids();
    std::array<Id, 4> moved;
    for (int i = 0; i < 4; ++i) {
      const auto [column, row] = image(i % 2, i / 2, 1);
      moved[static_cast<size_t>(2 * row + column)] = children[static_cast<size_t>(i)];
    }
    return moved;
  }
};

// A key is a node and the set of edges that pass through it.
struct Cropping : Fenced {
  using Value = Id;

  std::optional<Id> shortcut(Key key, int) const {
    return crossing_of(key) ? std::nullopt : std::optional(low_of(key));
  }
  Id leaf(Key key) const { return store.leaf(cells(key)); }
  Id join(const std::array<Id, 4>& quarters, int level) const {
    return Rebuilding{{store}}.join(quarters, level);
  }
};

}  // namespace

Square padded(Store& store, Square square, int level) {
  if (square.level >= level) return square;
  Quad quarters;
  if (square.level == kLeafLevel) {
    const auto piece = [&](const Quad& four) {
      return store.leaf(store.window(four, kLeafSide / 2, kLeafSide / 2));
    };
    const Id id = square.id, o = kEmpty;
    quarters = {piece({o, o, o, id}), piece({o, o, id, o}), piece({o, id, o, o}),
                piece({id, o, o, o})};
    ++square.level;
  } else {
    quarters = store.children(square.id);
  }
  for (const Id o = kEmpty; square.level < level; ++square.level)
    quarters = {store.join({o, o, o, quarters.nw}), store.join({o, o, quarters.ne, o}),
                store.join({o, quarters.sw, o, o}), store.join({quarters.se, o, o, o})};
  return {store.join(quarters), level};
}

Square trimmed(Store& store, Square square) {
  constexpr int kLeast = kLeafLevel + 1;
  if (square.id == kEmpty) return {kEmpty, kLeast};
  square = padded(store, square, kLeast);
  Quad quarters = store.children(square.id);
  for (const Id o = kEmpty; square.level > kLeast; --square.level) {
    const Quad middle = store.middle(quarters);
    if (!(store.children(quarters.nw) == Quad{o, o, o, middle.nw} &&
          store.children(quarters.ne) == Quad{o, o, middle.ne, o} &&
          store.children(quarters.sw) == Quad{o, middle.sw, o, o} &&
          store.children(quarters.se) == Quad{middle.se, o, o, o}))
      break;
    quarters = middle;
  }
  return {store.join(quarters), square.level};
}

Square embedded(Store& store, Square square, int level, const Bits& x, const Bits& y) {
  for (; square.level < level; ++square.level) {
    Id four[4] = {};
    four[2 * y[square.level] + x[square.level]] = square.id;
    square.id = store.join({four[0], four[1], four[2], four[3]});
    store.interrupter.tick(4);
  }
  return square;
}

Square combined(Store& store, Square a, Square b, SetOperation operation, bool has_states) {
  using enum SetOperation;
  const Combining walk{{{{store}}},
                       operation != kIntersection,
                       operation == kUnion || operation == kSymmetricDifference,
                       operation == kUnion || operation == kIntersection,
                       has_states};
  a = padded(store, a, b.level), b = padded(store, b, a.level);
  return {fold(store, walk, pack(a.id, b.id), a.level), a.level};
}

Square convolved(Store& store, Square a, Square b) {
  const int level = std::max(a.level, b.level);
  const auto in_corner = [&](Square square) { return embedded(store, square, level, {}, {}).id; };
  return {store.join(fold(store, Convolving{store}, pack(in_corner(a), in_corner(b)), level)),
          level + 1};
}

Square full(Store& store, int level) {
  Cells cells;
  std::fill_n(cells.rows, kLeafSide, 0xFFFF);
  Square square{store.leaf(cells), kLeafLevel};
  for (Id& id = square.id; square.level < level; ++square.level) id = store.join({id, id, id, id});
  return square;
}

Square window(Store& store, const Four& four, const Bits& x, const Bits& y) {
  int aligned = 0;
  while (aligned < four.level && !x[aligned] && !y[aligned]) ++aligned;
  return {fold(store, Windowing{{{store}}, x, y, aligned}, four.ids, four.level), four.level};
}

Square transformed(Store& store, Square square, bool transpose, bool mirror_x, bool mirror_y,
                   bool has_states) {
  const Transforming walk{{{store}}, transpose, mirror_x, mirror_y, has_states};
  return {fold(store, walk, square.id, square.level), square.level};
}

Square cropped(Store& store, Square square, const Edges& edges) {
  const auto fences = fences_along(edges);
  const Cropping walk{{store, fences}};
  return {fold(store, walk, walk.within_all(square.id), square.level), square.level};
}

}  // namespace hashlife
