#include "walks/algebra.hpp"

#include "store/states.hpp"
#include "walks/rebuilding.hpp"

namespace hashlife {
namespace {

// Each struct here is a walk for `fold` (walks/fold.hpp), which finds a *value* for each distinct
// *key*, from the leaves up. `shortcut` gives a value that is known at once, and `leaf` gives one
// at the leaf level. Above that, `split` gives the keys of the level below, and `join` makes the
// value from theirs. A walk inherits those of the four that it does not define.

// A set operation, told by which cells it keeps: those only in a, those only in b, those in both.
// A key is the ids of a and b, packed into the low and high halves of a word.
struct Combining : Pairing {
  bool keeps_only_a;
  bool keeps_only_b;
  bool keeps_both;
  bool has_states;

  std::optional<Id> shortcut(Key pair, int) const {
    const Id a = low_of(pair), b = high_of(pair);
    if (a == b) return keeps_both ? a : kEmpty;
    if (b == kEmpty) return keeps_only_a ? a : kEmpty;
    if (a == kEmpty) return keeps_only_b ? b : kEmpty;
    return std::nullopt;
  }
  Id leaf(Key pair) const {
    const Cells a = store.cells(low_of(pair));
    const Cells b = store.cells(high_of(pair));
    return store.leaf(has_states ? combined_blocks(a, b) : combined_bits(a, b));
  }

  uint16_t kept_of(uint16_t only_a, uint16_t only_b, uint16_t both) const {
    uint16_t kept = 0;
    if (keeps_only_a) kept |= only_a;
    if (keeps_only_b) kept |= only_b;
    if (keeps_both) kept |= both;
    return kept;
  }

  Cells combined_bits(const Cells& a, const Cells& b) const {
    Cells kept;
    for (int y = 0; y < kLeafSide; ++y)
      kept.rows[y] = kept_of(a.rows[y] & ~b.rows[y], b.rows[y] & ~a.rows[y], a.rows[y] & b.rows[y]);
    return kept;
  }

  // A cell of many states is a *block* of 4x4 bits. Its rows 0 and 1 hold the state, and its rows 2
  // and 3 are their inverses, except that a block of state 0 is all clear.
  //
  // Two blocks in one place are the same cell only if they have the same state. If they differ and
  // both are wanted, that of b is kept.
  Cells combined_blocks(const Cells& a, const Cells& b) const {
    Cells kept;
    for (int top = 0; top < kLeafSide; top += kBlockSide) {
      const uint16_t* const of_a = a.rows + top;
      const uint16_t* const of_b = b.rows + top;
      // These two masks have all four bits of a block set, or none. Rows 0 and 2 together fill any
      // block that is not in state 0.
      const uint16_t differing = whole_blocks<uint16_t>((of_a[0] ^ of_b[0]) | (of_a[1] ^ of_b[1]));
      const uint16_t covered_by_b = keeps_only_b ? (of_b[0] | of_b[2]) : 0;
      for (int y = 0; y < kBlockSide; ++y)
        kept.rows[top + y] =
            kept_of(of_a[y] & differing & ~covered_by_b, of_b[y] & differing, of_a[y] & ~differing);
    }
    return kept;
  }
};

// A key is two squares of one level, and its value the quarters of their *convolution*. That has a
// cell at p + q for every live p of one square and q of the other, and so is twice as wide.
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
  // Pairs each quarter of one square with each quarter of the other.
  std::array<Key, 16> split(Key pair, int) const {
    const auto a = store.children(low_of(pair)).ids(), b = store.children(high_of(pair)).ids();
    std::array<Key, 16> pairs;
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = pack(a[i / 4], b[i % 4]);
    return pairs;
  }
  Id united(Id a, Id b, int level) const {
    return combined(store, {a, level}, {b, level}, SetOperation::kUnion).id;
  }
  // The whole convolution is a grid of 4x4 squares, each as large as a quarter of an input. That of
  // two quarters covers 2x2 of the grid, starting at the sum of those quarters' places.
  Quad join(const std::array<Quad, 16>& values, int level) const {
    Id grid[4][4] = {};
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i].empty()) continue;
      const size_t of_a = i / 4, of_b = i % 4;
      const size_t left = of_a % 2 + of_b % 2;
      const size_t top = of_a / 2 + of_b / 2;
      for (size_t k = 0; k < 4; ++k) {
        const Id more = values[i].ids()[k];
        if (more == kEmpty) continue;
        Id& sum = grid[top + k / 2][left + k % 2];
        sum = sum == kEmpty ? more : united(sum, more, level - 1);
      }
    }
    const auto quarter = [&](int x, int y) {
      return store.join({grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]});
    };
    return {quarter(0, 0), quarter(2, 0), quarter(0, 2), quarter(2, 2)};
  }
};

// A key is four squares of one level, and its value the square that is cut out of them. The
// whole cut begins at (x, y). At each level, one bit of x and one of y say in which quarter of the
// north-west square it begins.
struct CuttingOut : Rebuilding {
  using Key = Quad;
  const Bits& x;
  const Bits& y;
  int aligned_up_to;  // Up to this level, the cut falls on the borders of squares.

  std::optional<Id> shortcut(const Quad& four, int level) const {
    if (four.empty() || level <= aligned_up_to) return four.nw;
    return std::nullopt;
  }
  Id leaf(const Quad& four) const {
    return store.leaf(store.cutout(four, x.low(kLeafLevel), y.low(kLeafLevel)));
  }
  std::array<Quad, 4> split(const Quad& four, int level) const {
    const Quad a = store.children(four.nw), b = store.children(four.ne);
    const Quad c = store.children(four.sw), d = store.children(four.se);
    const Id grid[4][4] = {{a.nw, a.ne, b.nw, b.ne},
                           {a.sw, a.se, b.sw, b.se},
                           {c.nw, c.ne, d.nw, d.ne},
                           {c.sw, c.se, d.sw, d.se}};
    // The four squares of the grid out of which one quarter of the value is cut.
    const auto four_under = [&](int column, int row) -> Quad {
      column += x[level - 1];
      row += y[level - 1];
      return {grid[row][column], grid[row][column + 1], grid[row + 1][column],
              grid[row + 1][column + 1]};
    };
    return {four_under(0, 0), four_under(1, 0), four_under(0, 1), four_under(1, 1)};
  }
};

// A key is a square, and its value the same square transposed and mirrored as the flags say.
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

// A key is a node and the set of the rectangle's edges that cross it, and its value is the node
// cropped. `Fenced` empties the squares that lie outside, so one that no edge crosses is kept
// whole.
struct Cropping : Fenced {
  using Value = Id;

  std::optional<Id> shortcut(Key key, int) const {
    if (crossing_of(key)) return std::nullopt;
    return low_of(key);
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
    // A leaf has no children. So each quarter of the next level is cut out of four leaves, of which
    // three are empty.
    const auto centre_of = [&](const Quad& four) {
      return store.leaf(store.cutout(four, kLeafSide / 2, kLeafSide / 2));
    };
    quarters = {centre_of({kEmpty, kEmpty, kEmpty, square.id}),
                centre_of({kEmpty, kEmpty, square.id, kEmpty}),
                centre_of({kEmpty, square.id, kEmpty, kEmpty}),
                centre_of({square.id, kEmpty, kEmpty, kEmpty})};
    ++square.level;
  } else {
    quarters = store.children(square.id);
  }
  // At each level, every quarter moves to the inner corner of one that is twice as wide.
  for (; square.level < level; ++square.level)
    quarters = {store.join({kEmpty, kEmpty, kEmpty, quarters.nw}),
                store.join({kEmpty, kEmpty, quarters.ne, kEmpty}),
                store.join({kEmpty, quarters.sw, kEmpty, kEmpty}),
                store.join({quarters.se, kEmpty, kEmpty, kEmpty})};
  return {store.join(quarters), level};
}

Square trimmed(Store& store, Square square) {
  constexpr int kLeast = kLeafLevel + 1;  // The level of the smallest branch.
  if (square.id == kEmpty) return {kEmpty, kLeast};
  square = padded(store, square, kLeast);
  Quad quarters = store.children(square.id);
  for (; square.level > kLeast; --square.level) {
    const Quad middle = store.middle(quarters);
    const bool is_all_in_middle =
        store.children(quarters.nw) == Quad{kEmpty, kEmpty, kEmpty, middle.nw} &&
        store.children(quarters.ne) == Quad{kEmpty, kEmpty, middle.ne, kEmpty} &&
        store.children(quarters.sw) == Quad{kEmpty, middle.sw, kEmpty, kEmpty} &&
        store.children(quarters.se) == Quad{middle.se, kEmpty, kEmpty, kEmpty};
    if (!is_all_in_middle) break;
    quarters = middle;
  }
  return {store.join(quarters), square.level};
}

Square embedded(Store& store, Square square, int level, const Bits& x, const Bits& y) {
  for (; square.level < level; ++square.level) {
    Id four[4] = {};
    const int column = x[square.level];
    const int row = y[square.level];
    four[2 * row + column] = square.id;
    square.id = store.join({four[0], four[1], four[2], four[3]});
    store.interrupter.tick(4);
  }
  return square;
}

Square combined(Store& store, Square a, Square b, SetOperation operation, bool has_states) {
  using enum SetOperation;
  const bool keeps_only_a = operation != kIntersection;
  const bool keeps_only_b = operation == kUnion || operation == kSymmetricDifference;
  const bool keeps_both = operation == kUnion || operation == kIntersection;
  const Combining walk{{{{store}}}, keeps_only_a, keeps_only_b, keeps_both, has_states};
  a = padded(store, a, b.level);
  b = padded(store, b, a.level);
  return {fold(store, walk, pack(a.id, b.id), a.level), a.level};
}

Square convolved(Store& store, Square a, Square b) {
  const int level = std::max(a.level, b.level);
  const auto in_corner = [&](Square square) { return embedded(store, square, level, {}, {}).id; };
  const Quad quarters = fold(store, Convolving{store}, pack(in_corner(a), in_corner(b)), level);
  return {store.join(quarters), level + 1};
}

Square full(Store& store, int level) {
  Cells cells;
  std::fill_n(cells.rows, kLeafSide, 0xFFFF);
  Square square{store.leaf(cells), kLeafLevel};
  for (; square.level < level; ++square.level)
    square.id = store.join({square.id, square.id, square.id, square.id});
  return square;
}

Square cutout(Store& store, const Four& four, const Bits& x, const Bits& y) {
  int aligned = 0;  // How many low bits are zero in both x and y.
  while (aligned < four.level && !x[aligned] && !y[aligned]) ++aligned;
  return {fold(store, CuttingOut{{{store}}, x, y, aligned}, four.ids, four.level), four.level};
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
