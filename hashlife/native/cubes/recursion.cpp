#include "cubes/recursion.hpp"

namespace hashlife {
namespace {

constexpr int kPartCount = 8;
constexpr uint32_t kFaceCount = 3;

// The quarters of a face, by row and column.
struct Quarters {
  explicit Quarters(const Quad& quad) : at{{quad.nw, quad.ne}, {quad.sw, quad.se}} {}

  // This builds whole rows. A row that is read just after its halves were written must wait for
  // both to reach the cache.
  Quad joined() const {
    return std::bit_cast<Quad>(std::array{pack(at[0][0], at[0][1]), pack(at[1][0], at[1][1])});
  }

  Id at[2][2];
};

// This is thrown to stop the recursion.
struct Stopped {
  const Id* trail_end;
};

// One run of the recursion.
struct Solver {
  CubeMemo& memo;
  const Rule& rule;
  const VectorPath& path;
  const uint64_t most;
  uint64_t solved = 0;

  // Returns a cube's opposite faces, and puts the cube on the trail.
  [[gnu::always_inline]] Faces opposite_of(Cube cube, Id*& trail_end) {
    if (cube.faces().empty()) return {};
    uint32_t number = memo.cubes.find(cube);
    if (number)
      memo.cubes[number].was_used = true;
    else
      number = solve(cube, trail_end);
    *trail_end++ = Id{number};
    return memo.cubes[number].opposite;
  }

  // Solves a cube that is not remembered, and returns the number of its new entry.
  uint32_t solve(Cube cube, Id* trail_end) {
    const bool is_base = cube.size().level == kLeafLevel;
    const Faces opposite = is_base ? step(cube, trail_end) : solve_parts(cube, trail_end);
    const uint32_t number = memo.cubes.find_or_add(cube);
    memo.cubes[number].opposite = opposite;
    ++solved;
    return number;
  }

  [[gnu::always_inline]] Faces solve_parts(Cube cube, Id* trail_end) {
    Quarters bottom(memo.quarters_of(cube.faces().bottom));
    Quarters west(memo.quarters_of(cube.faces().west));
    Quarters north(memo.quarters_of(cube.faces().north));
    const CubeSize size = cube.size().of_parts();
    // The loop is unrolled, so that the processor can learn the ways of each part by itself.
#pragma GCC unroll 8
    for (int part = 0; part < kPartCount; ++part) {
      const int t = part / 4, y = part / 2 % 2, x = part % 2;
      if (t == 1 && cube.size().is_flat()) break;
      const Faces faces{bottom.at[y][x], west.at[t][y], north.at[t][x]};
      const Faces opposite = opposite_of({faces, size}, trail_end);
      bottom.at[y][x] = opposite.bottom;
      west.at[t][y] = opposite.west;
      north.at[t][x] = opposite.north;
    }
    stop_if_due(trail_end);
    // These waits for memory can overlap with the bottom's.
    memo.branches.prefetch_slots(west.joined());
    memo.branches.prefetch_slots(north.joined());
    return {memo.join(bottom.joined()), memo.join(west.joined()), memo.join(north.joined())};
  }

  // This is kept out of line, as its cells would otherwise take room at every level of the stack.
  [[gnu::noinline]] Faces step(Cube cube, const Id* trail_end) {
    stop_if_due(trail_end);
    const auto [bottom, west, north] = cube.faces();
    BaseCube cells{memo.cells_of(bottom), memo.cells_of(west), memo.cells_of(north)};
    rule.step(path, cells);
    memo.leaves.prefetch_slots(cells.west);
    memo.leaves.prefetch_slots(cells.north);
    return {memo.leaf(cells.bottom), memo.leaf(cells.west), memo.leaf(cells.north)};
  }

  // This is called just before a cube makes its faces, and nothing can stop it after that.
  void stop_if_due(const Id* trail_end) const {
    const bool is_full = memo.cubes.room() == 0 || memo.branches.room() < kFaceCount ||
                         memo.leaves.room() < kFaceCount;
    if (is_full || solved == most) throw Stopped{trail_end};
  }
};

}  // namespace

CubeProgress solve_cube(CubeMemo& memo, const Rule& rule, const VectorPath& path, Cube cube,
                        uint64_t most, std::vector<Id>& trail) {
  Solver solver{memo, rule, path, most};
  Id finished[kPartCount * kHighestCubeLevel];
  Id* end = finished;
  try {
    const Faces opposite = solver.opposite_of(cube, end);
    return {opposite, solver.solved};
  } catch (const Stopped& stopped) {
    trail.assign(std::cbegin(finished), stopped.trail_end);
    return {std::nullopt, solver.solved};
  }
}

}  // namespace hashlife
