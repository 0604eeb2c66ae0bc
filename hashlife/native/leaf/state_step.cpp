// The steps of rules with many states. Light crosses a bit in a generation of the kernel's, so four
// of those are one generation of cells.
#include <utility>

#include "leaf/leaf_step.hpp"
#include "store/states.hpp"

namespace hashlife {
namespace {

constexpr int kWindowCells = kWindowSide / kBlockSide;

// A family of rules steps a row of cells. The rows above and below are `stride` away.
template <int kNeighbours>
struct Tree {
  static void step(const StateRule& rule, const uint8_t* cell, int stride, int count,
                   uint8_t* later) {
    const uint32_t* const tree = rule.tree.data();
    const size_t root = rule.tree.size() - rule.states;
    for (const uint8_t* const end = cell + count; cell != end; ++cell) {
      const uint8_t *const above = cell - stride, *const below = cell + stride;
      size_t node = root;
      if constexpr (kNeighbours == 8)
        for (const uint8_t state : {above[-1], above[1], below[-1], below[1]})
          node = tree[node + state];
      for (const uint8_t state : {*above, cell[-1], cell[1], *below, *cell})
        node = tree[node + state];
      *later++ = uint8_t(node);
    }
  }
};

// A family in which a two-state rule decides which cells are alive.
template <class Family>
struct OnTwoStates {
  static void step(const StateRule& rule, const uint8_t* cell, int stride, int count,
                   uint8_t* later) {
    const auto column = [&](const uint8_t* at) {
      return Family::is_alive(at[-stride]) << 6 | Family::is_alive(*at) << 3 |
             Family::is_alive(at[stride]);
    };
    unsigned alive = column(cell - 1) << 1 | column(cell);
    for (const uint8_t* const end = cell + count; cell != end; ++cell) {
      alive = (alive << 1 & 0b110'110'110) | column(cell + 1);
      *later++ = Family::next(rule, cell, stride, rule.lives[alive]);
    }
  }
};

struct Generations : OnTwoStates<Generations> {
  static unsigned is_alive(uint8_t state) { return state == 1; }
  static uint8_t next(const StateRule& rule, const uint8_t* cell, int, bool lives) {
    return rule.next[lives][*cell];
  }
};

// Golly's Super rules. A History rule is the same, but has only the first seven states.
struct Marks : OnTwoStates<Marks> {
  static constexpr uint32_t kOdd = 0xAAAAAAAA, kFrom13 = ~0u << 13;

  static unsigned is_alive(uint8_t state) { return state & 1; }
  static uint8_t next(const StateRule& rule, const uint8_t* cell, int stride, bool lives) {
    const uint8_t own = *cell;
    if (own == 6 || (!lives && own % 2 == 0 && own < 7)) return own;
    uint32_t near = 0;  // A bit for each state among the neighbours.
    for (int bit = 0; bit < 9; ++bit)
      near |= (rule.neighbourhood >> bit & 1) << cell[(1 - bit / 3) * stride + 1 - bit % 3];
    const auto is_near = [&](int state) { return near >> state & 1; };
    const uint32_t live = near & kOdd;

    if (is_near(6) && (own == 7 || own == 8 || own >= 13)) return 0;
    if (own % 2) return lives && !is_near(6) ? own : own >= 13 ? 0 : own == 5 ? 4 : own + 1;
    if (lives) return own == 4 || own == 8 ? own - 1 : born_of(live);
    if (own == 14) return 0;
    if (own == 16 && (live || is_near(14))) return 14;
    if (own == 18 && is_near(22)) return 22;
    if ((own == 20 || own == 22) && is_near(own - 2)) return own - 2;
    return own == 24 && (live || is_near(14) || is_near(18)) ? 18 : own;
  }
  static uint8_t born_of(uint32_t live) {
    const uint32_t but_3 = live & ~(1 << 3), but_7 = live & ~(1 << 7);
    if (std::has_single_bit(but_3) && but_3 & kFrom13) return uint8_t(std::countr_zero(but_3));
    if (but_7 == 1 << 9 || but_7 == 1 << 11) return uint8_t(std::countr_zero(but_7));
    return live && !(but_7 & ~kFrom13) ? 13 : 1;
  }
};

// Between eight blocks of a row and a byte for each.
void unpack(uint32_t low, uint32_t high, uint8_t* states) {
  const auto spread = [](uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    return (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  };
  const uint64_t bytes = spread(low) | spread(high) << 4;
  std::memcpy(states, &bytes, sizeof bytes);
}
uint64_t packed(const uint8_t* states, int half) {
  uint64_t bits;
  std::memcpy(&bits, states, sizeof bits);
  bits = bits >> 4 * half & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits >> 4) & 0x00FF00FF00FF00FF;
  bits = (bits | bits >> 8) & 0x0000FFFF0000FFFF;
  return uint32_t(bits | bits >> 16);
}

template <class Family>
void step_squares(const Circuit& circuit, const Leaf* leaves, const Quad* squares, size_t count,
                  int generations, Cells* centres) {
  const StateRule& rule = static_cast<const StateRule&>(circuit);
  constexpr int kSide = 2 * kBlockSide;
  for (size_t i = 0; i < count; ++i) {
    uint8_t now[kSide][kSide], midway[kSide][kSide], later[kBlockSide][kSide] = {};
    const auto ids = squares[i].ids();
    for (int y = 0; y < kSide; ++y) {
      const uint16_t* const west = leaves[index_of(ids[y / 4 * 2])].key.rows + y % 4 * 4;
      const uint16_t* const east = leaves[index_of(ids[y / 4 * 2 + 1])].key.rows + y % 4 * 4;
      unpack(west[0] | uint32_t{east[0]} << 16, west[1] | uint32_t{east[1]} << 16, now[y]);
    }
    const bool is_whole = generations == kBaseGenerations;
    for (int y = 1; is_whole && y < kSide - 1; ++y)
      Family::step(rule, now[y] + 1, kSide, 6, midway[y] + 1);
    for (int y = 0; y < kBlockSide; ++y)
      Family::step(rule, (is_whole ? midway : now)[y + 2] + 2, kSide, 4, later[y]);
    for (int y = 0; y < kBlockSide; ++y) {
      uint16_t* const rows = centres[i].rows + kBlockSide * y;
      rows[0] = uint16_t(packed(later[y], 0)), rows[1] = uint16_t(packed(later[y], 1));
      finish_blocks(rows);
    }
  }
}

// A cell can differ from what the tile has only beside a change in the window. Those cells are
// stepped in strips, each with the columns on either side of it.
template <class Family, bool kIsBack>
TileChange step_tile(const Circuit& circuit, const Tile* const* four, int generations, Tile& tile,
                     ChangedBlocks& blocks) {
  constexpr int kRim = 2 * kTileGenerations, kCorner = kIsBack ? kTileSide - kRim : 0;
  constexpr int kNorthRows = kTileSide - kCorner, kRead = 8, kStrip = kRead - 2;
  const auto beside = [](unsigned bits) {
    return (bits | bits >> 1 | bits >> 2) & ((1 << kTileSide / kBlockSide) - 1);
  };
  const unsigned rows = beside(blocks.rows), rows_read = rows | rows << 1 | rows << 2;
  unsigned columns = beside(blocks.columns), changed_columns = 0, changed_rows = 0;
  TileChange change{};
  while (columns) {
    const int first = std::countr_zero(columns), left = kBlockSide * first;
    const int count = int(std::bit_width(columns >> first & ((1u << kStrip) - 1)));
    const auto read = [&](int y) {
      const Tile* const* const pair = four + 2 * (y >= kNorthRows);
      const int row = y < kNorthRows ? y + kCorner : y - kNorthRows;
      return uint32_t((pair[0]->rows[row] >> kCorner | pair[1]->rows[row] << kNorthRows) >> left);
    };
    uint8_t now[kWindowCells][kRead], later[kWindowCells][kRead] = {};
    each_bit(rows_read,
             [&](int y) { unpack(read(kBlockSide * y), read(kBlockSide * y + 1), now[y]); });
    each_bit(rows, [&](int y) {
      if (!generations) return void(std::copy_n(now[y + 1] + 1, count, later[y]));
      Family::step(static_cast<const StateRule&>(circuit), now[y + 1] + 1, kRead, count, later[y]);
    });
    const uint64_t strip = ((uint64_t{1} << kBlockSide * count) - 1) << left;
    each_bit(rows, [&](int y) {
      uint64_t* const own = tile.rows + kBlockSide * y;
      const uint64_t low = (own[0] ^ packed(later[y], 0) << left) & strip;
      const uint64_t high = (own[1] ^ packed(later[y], 1) << left) & strip;
      own[0] ^= low, own[1] ^= high;
      finish_blocks(own);
      change.columns |= low | high, changed_rows |= unsigned{(low | high) != 0} << y;
      if (kIsBack ? kBlockSide * y < kRim : kBlockSide * y >= kTileSide - kRim)
        change.rim_columns |= low | high;
    });
    columns &= ~0u << (first + kStrip);
  }
  each_bit(whole_blocks(change.columns) & 0x1111111111111111,
           [&](int x) { changed_columns |= 1 << x / kBlockSide; });
  blocks = {uint16_t(changed_columns), uint16_t(changed_rows)};
  return change;
}

template <class Family>
constexpr VectorSteps kSteps = {
    step_squares<Family>, {}, {step_tile<Family, false>, step_tile<Family, true>}, {}};

}  // namespace

const VectorSteps& steps_of(StateFamily family) {
  static constexpr const VectorSteps* kAll[] = {&kSteps<Generations>, &kSteps<Marks>,
                                                &kSteps<Tree<4>>, &kSteps<Tree<8>>};
  return *kAll[static_cast<int>(family)];
}

}  // namespace hashlife
