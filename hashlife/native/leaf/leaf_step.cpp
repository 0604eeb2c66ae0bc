#include "leaf/leaf_step.hpp"

#include <optional>
#include <stdexcept>

namespace hashlife {
namespace {

constexpr uint32_t kNeighbourhoods = 512;
constexpr uint32_t kCentre = 0b000'010'000, kEdges = 0b010'101'010;
constexpr uint32_t kNwSe = 0b100'000'001, kNeSw = 0b001'000'100;

std::optional<Counting> as_counting(const std::string& next, bool nw_se, bool ne_sw) {
  const uint32_t counted = kEdges | (nw_se ? kNwSe : 0) | (ne_sw ? kNeSw : 0);
  Counting rule{0, 0, nw_se, ne_sw};
  const auto set_for = [&](uint32_t cells) -> uint32_t& {
    return cells & kCentre ? rule.survival : rule.birth;
  };
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells)
    if (next[cells]) set_for(cells) |= 1u << std::popcount(cells & counted);
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells)
    if (!next[cells] && (set_for(cells) >> std::popcount(cells & counted) & 1)) return {};
  return rule;
}

// A tile is 2x2 cells, and a block 2x2 tiles. Each reads NW NE SW SE from its low bits up.
std::vector<uint8_t> block_table(const std::string& next) {
  std::vector<uint8_t> blocks(1 << 16);
  constexpr uint32_t kReversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    const uint32_t by_rows = (block & 0xC3C3) | (block & 0x0C0C) << 2 | (block & 0x3030) >> 2;
    for (int cell = 0; cell < 4; ++cell) {
      const uint32_t near = by_rows >> (cell / 2 * 4 + cell % 2);
      const uint32_t cells =
          kReversed[near & 7] << 6 | kReversed[near >> 4 & 7] << 3 | kReversed[near >> 8 & 7];
      if (next[cells]) blocks[block] |= static_cast<uint8_t>(1 << cell);
    }
  }
  return blocks;
}

constexpr int kTilesPerLeaf = kLeafSide / 2;

// Each pair of a row's cells goes to the low bits of a byte.
uint64_t spread(uint64_t row) {
  row = (row | row << 24) & 0x000000FF000000FF;
  row = (row | row << 12) & 0x000F000F000F000F;
  return (row | row << 6) & 0x0303030303030303;
}

// The reverse of `spread`, for the upper or lower row of eight tiles.
uint32_t gathered(const uint8_t* tiles, bool lower) {
  uint64_t row;
  std::memcpy(&row, tiles, sizeof row);
  row = row >> 2 * lower & 0x0303030303030303;
  row = (row | row >> 6) & 0x000F000F000F000F;
  row = (row | row >> 12) & 0x000000FF000000FF;
  return static_cast<uint16_t>(row | row >> 24);
}

}  // namespace

std::vector<const VectorPath*> usable_paths() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return {&kAvx2Path, &kPortablePath};
#endif
  return {&kPortablePath};
}

Rule::Rule(const std::string& next) {
  if (next.size() != kNeighbourhoods || next[0])
    throw std::invalid_argument("a rule has 512 entries, and the first is dead");
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells)
    if (next[cells]) table_[cells / 256].rows[cells / 16 % 16] |= uint16_t(1 << cells % 16);
  auto counting = as_counting(next, true, true);
  if (!counting) counting = as_counting(next, true, false);
  if (!counting) counting = as_counting(next, false, false);
  if (counting)
    counting_ = *counting;
  else
    blocks_ = block_table(next);
}

const VectorSteps& Rule::steps_on(const VectorPath& path) const {
  const auto [birth, survival, nw_se, ne_sw] = counting_;
  return birth == 0b1000 && survival == 0b1100 && nw_se && ne_sw ? path.life : path.counting;
}

void Rule::step(const VectorPath& path, const Leaf* leaves, const Quad* squares, size_t count,
                int generations, Cells* centres) const {
  if (blocks_.empty())
    return steps_on(path).base(counting_, leaves, squares, count, generations, centres);
  for (size_t i = 0; i < count; ++i) centres[i] = step_by_table(leaves, squares[i], generations);
}

Cells Rule::step_by_table(const Leaf* leaves, const Quad& square, int generations) const {
  constexpr int kTiles = 2 * kTilesPerLeaf;
  // With a spare column, every row's blocks can be put together at full width, as one vector.
  uint8_t tiles[kTiles][kTiles + 1] = {};
  const Id quarters[4] = {square.nw, square.ne, square.sw, square.se};
  for (int i = 0; i < 4; ++i) {
    const Cells& cells = leaves[index_of(quarters[i])].key;
    for (int y = 0; y < kTilesPerLeaf; ++y) {
      const uint64_t eight = spread(cells.rows[2 * y]) | spread(cells.rows[2 * y + 1]) << 2;
      std::memcpy(&tiles[i / 2 * kTilesPerLeaf + y][i % 2 * kTilesPerLeaf], &eight, sizeof eight);
    }
  }

  // Each generation loses a cell on every side; what remains moves to the north-west corner.
  const uint8_t* const centre_of = blocks_.data();
  for (int side = kTiles - 1; side >= kTiles - generations; --side) {
    uint16_t blocks[kTiles - 1][kTiles];
    for (int y = 0; y < side; ++y)
#pragma GCC unroll 1  // Unrolled, this loop is not vectorised.
      for (int x = 0; x < kTiles; ++x)
        blocks[y][x] = static_cast<uint16_t>(tiles[y][x] | tiles[y][x + 1] << 4 |
                                             tiles[y + 1][x] << 8 | tiles[y + 1][x + 1] << 12);
    for (int y = 0; y < side; ++y)
#pragma GCC unroll 16
      for (int x = 0; x < side; ++x) tiles[y][x] = centre_of[blocks[y][x]];
  }

  const int margin = kLeafSide / 2 - generations;
  Cells centre;
  for (int y = 0; y < kLeafSide; ++y) {
    const uint8_t* const row = tiles[(margin + y) / 2];
    const bool lower = (margin + y) % 2;
    const uint32_t cells = gathered(row, lower) | gathered(row + kTilesPerLeaf, lower) << kLeafSide;
    centre.rows[y] = static_cast<uint16_t>(cells >> margin);
  }
  return centre;
}

}  // namespace hashlife
