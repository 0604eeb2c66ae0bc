#include "leaf_step.hpp"

#include <atomic>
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

// A block has four bits a row, north and west in the low bits; its centre has two a row.
std::vector<uint8_t> block_table(const std::string& next) {
  std::vector<uint8_t> blocks(1 << 16);
  constexpr uint32_t kReversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    for (int cell = 0; cell < 4; ++cell) {
      const uint32_t near = block >> (cell / 2 * 4 + cell % 2);
      const uint32_t cells =
          kReversed[near & 7] << 6 | kReversed[near >> 4 & 7] << 3 | kReversed[near >> 8 & 7];
      if (next[cells]) blocks[block] |= static_cast<uint8_t>(1 << cell);
    }
  }
  return blocks;
}

std::atomic<uint64_t> rules_made{0};

}  // namespace

std::vector<const VectorPath*> usable_paths() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return {&kAvx2Path, &kPortablePath};
#endif
  return {&kPortablePath};
}

Rule::Rule(const std::string& next) : serial_(++rules_made) {
  if (next.size() != kNeighbourhoods || next[0])
    throw std::invalid_argument("a rule has 512 entries, and the first is dead");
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
  const auto row_of = [&](Id leaf, int y) -> uint32_t {
    return leaves[index_of(leaf)].key.rows[y];
  };
  uint32_t rows[2 * kLeafSide];
  for (int y = 0; y < kLeafSide; ++y) {
    rows[y] = row_of(square.nw, y) | row_of(square.ne, y) << 16;
    rows[kLeafSide + y] = row_of(square.sw, y) | row_of(square.se, y) << 16;
  }
  // Each generation loses a cell on every side; what remains moves to the north-west corner.
  for (int side = 2 * kLeafSide - 2, left = generations; left > 0; side -= 2, --left) {
    for (int y = 0; y < side; y += 2) {
      uint32_t upper = 0, lower = 0;
      const uint32_t occupied = rows[y] | rows[y + 1] | rows[y + 2] | rows[y + 3];
      for (int x = 0; x < side && occupied >> x; x += 2) {
        const uint32_t centre =
            blocks_[(rows[y] >> x & 15) | (rows[y + 1] >> x & 15) << 4 |
                    (rows[y + 2] >> x & 15) << 8 | (rows[y + 3] >> x & 15) << 12];
        upper |= (centre & 3) << x;
        lower |= (centre >> 2) << x;
      }
      rows[y] = upper, rows[y + 1] = lower;
    }
  }
  const int margin = kLeafSide / 2 - generations;
  Cells centre;
  for (int y = 0; y < kLeafSide; ++y)
    centre.rows[y] = static_cast<uint16_t>(rows[margin + y] >> margin);
  return centre;
}

}  // namespace hashlife
