// The steps of rules with many states.
//
// The leaves and tiles here hold a cell as a *block* of 4x4 bits (see store/states.hpp). Row 0 of a
// block is the low four bits of the state, and row 1 is the high four. `finish_blocks` fills in the
// other two rows from those. A step unpacks blocks to a byte for each cell, and packs them again.
//
// The rest of the kernel takes each bit for a cell, and counts a generation for each bit that light
// crosses. So four of its generations are one generation of cells. An argument called `generations`
// is in the kernel's count.
#include <utility>

#include "leaf/leaf_step.hpp"
#include "store/states.hpp"

namespace hashlife {
namespace {

// Each family of rules has a `step`, which takes `count` cells of a row, a byte to each, and writes
// their next states to `later`. The rows above and below are `stride` bytes away.
constexpr int kMostCellsInStep = 6;

// The states of a cell's neighbours, in the order of a Neighbourhood.
template <int kNeighbours>
[[gnu::always_inline]] inline std::array<uint8_t, kNeighbours> around(const uint8_t* cell,
                                                                      int stride) {
  const uint8_t* const above = cell - stride;
  const uint8_t* const below = cell + stride;
  if constexpr (kNeighbours == 4)
    return {*above, cell[-1], cell[1], *below};
  else
    return {above[-1], above[1], below[-1], below[1], *above, cell[-1], cell[1], *below};
}

// A rule that is given as a DecisionTree.
template <int kNeighbours>
struct Tree {
  static void step(const StateRule& rule, const uint8_t* cell, int stride, int count,
                   uint8_t* later) {
    const auto& tree = static_cast<const DecisionTree&>(*rule.transitions);
    const uint32_t* const entries = tree.entries.data();
    const size_t root = tree.root();
    for (const uint8_t* const end = cell + count; cell != end; ++cell) {
      size_t node = root;
      for (const uint8_t state : around<kNeighbours>(cell, stride)) node = entries[node + state];
      *later++ = uint8_t(entries[node + *cell]);
    }
  }
};

// A rule that is given as a table, and so is run by way of a TableMemo.
template <int kNeighbours>
struct Tabled {
  static void step(const StateRule& rule, const uint8_t* cell, int stride, int count,
                   uint8_t* later) {
    GrowingTree& tree = rule.memo->tree;
    if (tree.is_full()) return step_by_cache(rule, cell, stride, count, later);
    const uint32_t* const entries = tree.entries();
    const uint32_t* const root = entries + tree.root();
    for (const uint8_t* const end = cell + count; cell != end; ++cell) {
      size_t entry = load_relaxed(root[*cell]);
#pragma GCC unroll 8
      for (const uint8_t state : around<kNeighbours>(cell, stride))
        entry = load_relaxed(entries[entry + state]);
      *later++ = entry ? uint8_t(entry - 1) : learn(tree, cell, stride);
    }
  }

  // These two are kept out of line, so that the walk above has all the registers.
  [[gnu::noinline, gnu::cold]] static uint8_t learn(GrowingTree& tree, const uint8_t* cell,
                                                    int stride) {
    return tree.learn(neighbourhood_of(cell, stride));
  }

  [[gnu::noinline]] static void step_by_cache(const StateRule& rule, const uint8_t* cell,
                                              int stride, int count, uint8_t* later) {
    // All the slots are fetched before any is read, so that the waits for memory overlap.
    NeighbourhoodCache::Probe probes[kMostCellsInStep];
    for (int i = 0; i < count; ++i) {
      uint64_t neighbours = 0;
#pragma GCC unroll 8
      for (const uint8_t state : around<kNeighbours>(cell + i, stride))
        neighbours = (neighbours << 8) | state;
      probes[i] = rule.memo->cache.probe(cell[i], neighbours);
    }
    for (int i = 0; i < count; ++i)
      later[i] = NeighbourhoodCache::next_state(probes[i], [&] {
        return rule.transitions->next_state(neighbourhood_of(cell + i, stride));
      });
  }

  static Neighbourhood neighbourhood_of(const uint8_t* cell, int stride) {
    Neighbourhood cells{*cell};
    std::copy_n(around<kNeighbours>(cell, stride).begin(), kNeighbours, cells.begin() + 1);
    return cells;
  }
};

// A family in which a two-state rule decides which cells are alive. `Family::is_alive` says which
// states that rule sees as alive. `Family::next` gives a cell's next state, once it is told whether
// the cell `lives` in the next generation of that rule.
template <class Family>
struct OnTwoStates {
  static void step(const StateRule& rule, const uint8_t* cell, int stride, int count,
                   uint8_t* later) {
    const auto column = [&](const uint8_t* at) {
      return (Family::is_alive(at[-stride]) << 6) | (Family::is_alive(*at) << 3) |
             Family::is_alive(at[stride]);
    };
    // `alive` has a bit for each cell of a neighbourhood: from bit 8 down, NW N NE W centre E SW S
    // SE. For each cell it slides east, dropping its west column and taking in a new east one.
    unsigned alive = (column(cell - 1) << 1) | column(cell);
    for (const uint8_t* const end = cell + count; cell != end; ++cell) {
      alive = ((alive << 1) & 0b110'110'110) | column(cell + 1);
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

// Golly's Super rules. A History rule is the same, but has only the first seven states. Odd states
// are alive. Even states above 0 are *marks*, which are dead cells that record something, such as
// that a cell has died there. The numbers and their exceptions are as Golly defines them.
struct Marks : OnTwoStates<Marks> {
  // A boundary never changes, and kills the live cells next to it.
  static constexpr uint8_t kBoundary = 6;
  static constexpr uint8_t kHistoryStates = 7;

  // From this state up, a cell that dies leaves no mark.
  static constexpr uint8_t kFirstUnmarking = 13;

  // A set of states has a bit for each.
  using States = uint32_t;
  static constexpr States kLiveStates = 0xAAAAAAAA;  // The odd ones.
  static constexpr States kUnmarkingStates = ~0u << kFirstUnmarking;
  static bool has(States states, int state) { return (states >> state) & 1; }

  static unsigned is_alive(uint8_t state) { return state & 1; }

  static uint8_t next(const StateRule& rule, const uint8_t* cell, int stride, bool lives) {
    const uint8_t own = *cell;
    const bool stays_dead = !lives && !is_alive(own);
    if (own == kBoundary || (stays_dead && own < kHistoryStates)) return own;

    const States near = neighbours_of(rule, cell, stride);
    const bool is_by_boundary = has(near, kBoundary);
    if (is_by_boundary && (own == 7 || own == 8 || own >= kFirstUnmarking)) return 0;
    if (is_alive(own)) return lives && !is_by_boundary ? own : after_death(own);
    return lives ? after_birth(own, near & kLiveStates) : after_staying_dead(own, near);
  }

  // The set of states among a cell's neighbours. `rule.neighbourhood` has a bit for each of the
  // nine cells, from SE as bit 0 back to NW as bit 8, which is set if that cell is a neighbour.
  static States neighbours_of(const StateRule& rule, const uint8_t* cell, int stride) {
    States near = 0;
    for (int bit = 0; bit < 9; ++bit) {
      const int dx = 1 - bit % 3;
      const int dy = 1 - bit / 3;
      const uint8_t state = cell[dy * stride + dx];
      near |= ((rule.neighbourhood >> bit) & 1) << state;
    }
    return near;
  }

  // The mark that a live cell leaves is the state after its own, but 5 leaves the same mark as 3.
  static uint8_t after_death(uint8_t own) {
    if (own >= kFirstUnmarking) return 0;
    return own == 5 ? 4 : own + 1;
  }

  // The state of a cell that is born, where `parents` is the set of states of its live neighbours.
  // The marks 4 and 8 turn back into 3 and 7. Any other cell inherits a state from 9 up if its
  // parents agree on it, ignoring any in state 3 (for a state from 13 up) or 7 (for 9 and 11).
  // Failing that, it gets 13 if every parent is 7 or unmarking, and otherwise 1.
  static uint8_t after_birth(uint8_t own, States parents) {
    if (own == 4 || own == 8) return own - 1;
    const States without_3 = parents & ~(1 << 3);
    const States without_7 = parents & ~(1 << 7);
    if (std::has_single_bit(without_3) && (without_3 & kUnmarkingStates))
      return uint8_t(std::countr_zero(without_3));
    if (without_7 == (1 << 9)) return 9;
    if (without_7 == (1 << 11)) return 11;
    if (parents && !(without_7 & ~kUnmarkingStates)) return kFirstUnmarking;
    return 1;
  }

  // The marks from 14 up can change while they are dead, in answer to each other and to live cells.
  static uint8_t after_staying_dead(uint8_t own, States near) {
    const bool is_by_live_cell = near & kLiveStates;
    if (own == 14) return 0;
    if (own == 16 && (is_by_live_cell || has(near, 14))) return 14;
    if (own == 18 && has(near, 22)) return 22;
    if (own == 20 && has(near, 18)) return 18;
    if (own == 22 && has(near, 20)) return 20;
    if (own == 24 && (is_by_live_cell || has(near, 14) || has(near, 18))) return 18;
    return own;
  }
};

// Turns eight blocks that lie side by side into a byte for each. `low` is their row 0, and `high`
// their row 1.
void unpack(uint32_t low, uint32_t high, uint8_t* states) {
  // This moves each group of four bits into the low half of a byte of its own.
  const auto spread = [](uint64_t bits) {
    bits = (bits | (bits << 16)) & 0x0000FFFF0000FFFF;
    bits = (bits | (bits << 8)) & 0x00FF00FF00FF00FF;
    return (bits | (bits << 4)) & 0x0F0F0F0F0F0F0F0F;
  };
  const uint64_t bytes = spread(low) | (spread(high) << 4);
  std::memcpy(states, &bytes, sizeof bytes);
}

// Turns eight bytes into row 0 or row 1 of their blocks.
uint64_t packed(const uint8_t* states, int row) {
  uint64_t bits;
  std::memcpy(&bits, states, sizeof bits);
  bits = (bits >> (4 * row)) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | (bits >> 4)) & 0x00FF00FF00FF00FF;
  bits = (bits | (bits >> 8)) & 0x0000FFFF0000FFFF;
  return uint32_t(bits | (bits >> 16));
}

// Steps `count` *base squares*, and gives the leaf at the centre of each. A base square is four
// leaves, and so 8x8 cells. Its whole stride, kBaseGenerations, is two generations of cells, and
// its only other stride is one.
template <class Family>
void step_squares(const Circuit& circuit, const Leaf* leaves, const Quad* squares, size_t count,
                  int generations, Cells* centres) {
  const StateRule& rule = static_cast<const StateRule&>(circuit);
  constexpr int kLeafCells = kLeafSide / kBlockSide;  // Along one side.
  constexpr int kSide = 2 * kLeafCells;
  static_assert(kSide - 2 <= kMostCellsInStep);
  for (size_t i = 0; i < count; ++i) {
    uint8_t now[kSide][kSide];
    const auto ids = squares[i].ids();
#pragma GCC unroll 8
    for (int y = 0; y < kSide; ++y) {
      const int west_quarter = (y / kLeafCells) * 2;  // The ids are NW, NE, SW and SE.
      const int row = (y % kLeafCells) * kBlockSide;  // In bits.
      const uint16_t* const west = leaves[index_of(ids[west_quarter])].key.rows + row;
      const uint16_t* const east = leaves[index_of(ids[west_quarter + 1])].key.rows + row;
      unpack(west[0] | (uint32_t{east[0]} << 16), west[1] | (uint32_t{east[1]} << 16), now[y]);
    }

    // The centre begins at cell (2, 2). Its rows are padded to the eight bytes that `packed` reads.
    uint8_t later[kLeafCells][kSide] = {};
    const auto step_centre = [&](const auto& before) {
      for (int y = 0; y < kLeafCells; ++y)
        Family::step(rule, before[y + 2] + 2, kSide, kLeafCells, later[y]);
    };
    if (generations == kBaseGenerations) {
      uint8_t midway[kSide][kSide];
      for (int y = 1; y < kSide - 1; ++y)
        Family::step(rule, now[y] + 1, kSide, kSide - 2, midway[y] + 1);
      step_centre(midway);
    } else {
      step_centre(now);
    }

    for (int y = 0; y < kLeafCells; ++y) {
      uint16_t* const rows = centres[i].rows + kBlockSide * y;
      rows[0] = uint16_t(packed(later[y], 0));
      rows[1] = uint16_t(packed(later[y], 1));
      finish_blocks(rows);
    }
  }
}

// Steps a base cube, which is 4x4 cells for four generations. Its side faces have a byte for each
// cell. Each generation begins as a *window*, which is the leaf with the west and north faces
// beside it. The middle of the window then gives the leaf of the next generation.
template <class Family>
void step_cube(const Circuit& circuit, bool, BaseCube& cube) {
  const StateRule& rule = static_cast<const StateRule&>(circuit);
  constexpr int kLeafCells = kLeafSide / kBlockSide;  // Along one side.
  constexpr int kWindowSide = kFaceThickness + kLeafCells;
  uint8_t* west = reinterpret_cast<uint8_t*>(cube.west.words);
  uint8_t* north = reinterpret_cast<uint8_t*>(cube.north.words);

  uint8_t leaf[kLeafCells][8];  // Its rows are padded to the bytes that `unpack` writes.
  for (int y = 0; y < kLeafCells; ++y)
    unpack(cube.bottom.words[kBlockSide * y], cube.bottom.words[kBlockSide * y + 1], leaf[y]);

  for (int generation = 0; generation < kLeafCells; ++generation) {
    uint8_t window[kWindowSide][kWindowSide];
    for (int y = 0; y < kLeafCells; ++y) {
      uint8_t* const row = window[kFaceThickness + y];
      std::copy_n(west, kFaceThickness, row);
      std::copy_n(leaf[y], kLeafCells, row + kFaceThickness);
      west = std::copy_n(row + kLeafCells, kFaceThickness, west);
    }
    for (int y = 0; y < kFaceThickness; ++y) {
      std::copy_n(north, kWindowSide, window[y]);
      north = std::copy_n(window[kLeafCells + y], kWindowSide, north);
    }
    for (int y = 0; y < kLeafCells; ++y)
      Family::step(rule, window[y + 1] + 1, kWindowSide, kLeafCells, leaf[y]);
  }

  for (int y = 0; y < kLeafCells; ++y) {
    uint32_t* const rows = cube.bottom.words + kBlockSide * y;
    rows[0] = uint32_t(packed(leaf[y], 0));
    rows[1] = uint32_t(packed(leaf[y], 1));
    finish_blocks(rows);
  }
}

// A tile is 14x14 cells, which are computed from an input of 16x16. Row n of the tile depends on
// rows n to n + 2 of the input, and likewise for columns. This takes a set of the input's rows or
// columns, with a bit for each, and gives the set of the tile's that depend on them.
unsigned dependent_on(unsigned of_input) {
  constexpr int kTileCells = kTileSide / kBlockSide;
  return (of_input | (of_input >> 1) | (of_input >> 2)) & ((1 << kTileCells) - 1);
}

// Overwrites a tile with the centre of its input, after one generation of cells or after none. The
// input lies on `four` other tiles (NW, NE, SW, SE). `blocks` comes in as the rows and columns of
// cells in which the input has changed, and goes out as those in which the tile has.
//
// The tile still holds what its earlier input gave, so only the cells beside a change are stepped.
// They are taken in strips of up to six columns, which with a column on either side are the eight
// that `unpack` takes.
template <class Family, int kPhase>
TileChange step_tile(const Circuit& circuit, const Tile* const* four, int generations, Tile& tile,
                     ChangedBlocks& blocks) {
  using Input = TileInput<kPhase>;
  constexpr int kInputCells = kWideSide / kBlockSide;
  constexpr int kReadColumns = 8;
  constexpr int kStripColumns = kReadColumns - 2;
  static_assert(kStripColumns <= kMostCellsInStep);
  const StateRule& rule = static_cast<const StateRule&>(circuit);
  const unsigned rows = dependent_on(blocks.rows);
  const unsigned rows_read = rows | (rows << 1) | (rows << 2);  // Of the input.
  unsigned columns_left = dependent_on(blocks.columns);
  unsigned changed_rows = 0;
  TileChange change{};

  while (columns_left) {
    // The strip is `count` columns from `first`, and ends at the last of its six that is needed.
    const int first = std::countr_zero(columns_left);
    const int count = int(std::bit_width((columns_left >> first) & ((1u << kStripColumns) - 1)));
    const int left = kBlockSide * first;  // In bits.

    // This gives the strip's eight blocks in row y of the input, where y counts bits. On each axis,
    // the input begins at bit kCorner of the first tile, and has kInFirstTile bits in that tile.
    const auto read = [&](int y) {
      const bool is_north = y < Input::kInFirstTile;
      const Tile* const* const pair = is_north ? four : four + 2;
      const int row = is_north ? y + Input::kCorner : y - Input::kInFirstTile;
      const uint64_t bits =
          (pair[0]->rows[row] >> Input::kCorner) | (pair[1]->rows[row] << Input::kInFirstTile);
      return uint32_t(bits >> left);
    };
    uint8_t now[kInputCells][kReadColumns];
    each_bit(rows_read,
             [&](int y) { unpack(read(kBlockSide * y), read(kBlockSide * y + 1), now[y]); });

    uint8_t later[kInputCells][kReadColumns] = {};
    each_bit(rows, [&](int y) {
      if (generations == 0)
        std::copy_n(now[y + 1] + 1, count, later[y]);
      else
        Family::step(rule, now[y + 1] + 1, kReadColumns, count, later[y]);
    });

    // Write the strip into the tile, and note the columns of bits that this changes. Those in the
    // *rim*, the rows that lie in a neighbouring tile's input, are also noted separately.
    const uint64_t strip = ((uint64_t{1} << (kBlockSide * count)) - 1) << left;
    each_bit(rows, [&](int y) {
      const int top = kBlockSide * y;
      uint64_t* const own = tile.rows + top;
      const uint64_t low_change = (own[0] ^ (packed(later[y], 0) << left)) & strip;
      const uint64_t high_change = (own[1] ^ (packed(later[y], 1) << left)) & strip;
      own[0] ^= low_change;
      own[1] ^= high_change;
      finish_blocks(own);
      const uint64_t changed = low_change | high_change;
      change.columns |= changed;
      changed_rows |= unsigned{changed != 0} << y;  // A branch here could not be predicted.
      if (top >= Input::kRimBegin && top < Input::kRimBegin + kTileRim)
        change.rim_columns |= changed;
    });
    columns_left &= ~0u << (first + kStripColumns);
  }

  // Turn the changed columns of bits into columns of cells.
  unsigned changed_columns = 0;
  const uint64_t one_bit_for_each_block = whole_blocks(change.columns) & 0x1111111111111111;
  each_bit(one_bit_for_each_block, [&](int x) { changed_columns |= 1 << (x / kBlockSide); });
  blocks = {uint16_t(changed_columns), uint16_t(changed_rows)};
  return change;
}

// These are for base squares, base cubes, and tiles from each of their phases. The steps of small
// tiles depend on the width of a vector, so they belong to a path.
template <class Family>
constexpr VectorSteps kSteps = {
    .base = step_squares<Family>,
    .counted = nullptr,
    .cube = step_cube<Family>,
    .tile = {step_tile<Family, 0>, step_tile<Family, 1>},
    .small_tiles = {},
};

}  // namespace

const VectorSteps& steps_of(const StateRule& rule) {
  switch (rule.family) {
    case StateFamily::kGenerations:
      return kSteps<Generations>;
    case StateFamily::kMarks:
      return kSteps<Marks>;
    case StateFamily::kTree:
      return rule.transitions->neighbours == 4 ? kSteps<Tree<4>> : kSteps<Tree<8>>;
    default:
      return rule.transitions->neighbours == 4 ? kSteps<Tabled<4>> : kSteps<Tabled<8>>;
  }
}

}  // namespace hashlife
