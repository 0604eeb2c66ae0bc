#include "cubes/recursion.hpp"

namespace hashlife {
namespace {

constexpr int kPartCount = 8;
constexpr uint32_t kFaceCount = 3;

// Where a part lies in its cube.
struct Place {
  int t, y, x;
};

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

// Finds or makes three faces. Their slots are all fetched first, so that the waits overlap.
template <class Node>
[[gnu::always_inline]] inline Faces intern(const typename Table<Node>::View& table, Allotment& free,
                                           const typename Node::Key& bottom,
                                           const typename Node::Key& west,
                                           const typename Node::Key& north) {
  const auto probes = std::array{table.probe(bottom), table.probe(west), table.probe(north)};
  for (const auto& probe : probes) prefetch(table.slots + probe.slot);
  const auto id_of = [&](const typename Node::Key& key, auto probe) {
    return key.empty() ? kEmpty : Id{table.find_or_add(key, probe, free) | Node::kIdBit};
  };
  return {id_of(bottom, probes[0]), id_of(west, probes[1]), id_of(north, probes[2])};
}

// This is thrown to stop the recursion.
struct Stopped {
  const Id* trail_end;
};

// A cube, and the place in the index at which its search begins.
struct Lookup {
  Cube cube;
  Table<CubeEntry>::Probe probe;
};

// One run of the recursion. It holds all the free numbers of the memo's tables while it lasts.
class Solver {
 public:
  Solver(CubeMemo& memo, const Rule& rule, const VectorPath& path, uint64_t most)
      : memo_(memo), rule_(rule), path_(path), most_(most) {
    memo.cubes.allot(free_cubes_, memo.cubes.capacity());
    memo.branches.allot(free_branches_, memo.branches.capacity());
    memo.leaves.allot(free_leaves_, memo.leaves.capacity());
  }
  Solver(const Solver&) = delete;
  ~Solver() {
    memo_.cubes.take_back(free_cubes_);
    memo_.branches.take_back(free_branches_);
    memo_.leaves.take_back(free_leaves_);
  }

  // A lookup is in two halves, so that several may wait for memory at once.
  Lookup begin_lookup(Cube cube) const;
  Faces finish_lookup(const Lookup& lookup, Id*& trail_end);

  uint64_t solved() const { return solved_; }

 private:
  uint32_t solve(Cube cube, Id* trail_end);
  Faces solve_by_parts(Cube cube, Id* trail_end);
  Faces solve_base(Faces faces, Id* trail_end);
  void stop_if_due(const Id* trail_end) const;

  CubeMemo& memo_;
  const Rule& rule_;
  const VectorPath& path_;
  const uint64_t most_;
  const Table<CubeEntry>::View cubes_ = memo_.cubes.view();
  const Table<FaceBranch>::View branches_ = memo_.branches.view();
  const Table<FaceLeaf>::View leaves_ = memo_.leaves.view();
  Allotment free_cubes_, free_branches_, free_leaves_;
  uint64_t solved_ = 0;
};

// This is called just before a cube makes its faces, and nothing can stop it after that.
inline void Solver::stop_if_due(const Id* trail_end) const {
  const bool is_full = free_cubes_.empty() || free_branches_.size() < kFaceCount ||
                       free_leaves_.size() < kFaceCount;
  if (is_full || solved_ == most_) throw Stopped{trail_end};
}

[[gnu::always_inline]] inline Lookup Solver::begin_lookup(Cube cube) const {
  const auto probe = cubes_.probe(cube);
  prefetch(cubes_.slots + probe.slot);
  return {cube, probe};
}

// Returns a cube's opposite faces, and first solves it if it is not remembered.
[[gnu::always_inline]] inline Faces Solver::finish_lookup(const Lookup& lookup,
                                                              Id*& trail_end) {
  if (lookup.cube.faces().empty()) return {};
  uint32_t number = cubes_.find(lookup.cube, lookup.probe);
  if (number)
    cubes_.nodes[number].was_used = true;
  else
    number = solve(lookup.cube, trail_end);
  *trail_end++ = Id{number};
  return cubes_.nodes[number].opposite;
}

[[gnu::always_inline]] inline Faces Solver::solve_by_parts(Cube cube, Id* trail_end) {
  Quarters bottom(branches_.nodes[cube.faces().bottom].key);
  Quarters west(branches_.nodes[cube.faces().west].key);
  Quarters north(branches_.nodes[cube.faces().north].key);
  const Shape shape = cube.shape().of_parts();

  // A *wave* is some parts of which none needs another, so their lookups can all begin together.
  // Its loops are unrolled, which lets the quarters stay in registers.
  const auto wave = [&]<size_t kCount>(const Place (&places)[kCount]) __attribute__((always_inline)) {
    Lookup lookups[kCount];
#pragma GCC unroll 3
    for (size_t i = 0; i < kCount; ++i) {
      const auto [t, y, x] = places[i];
      lookups[i] = begin_lookup({{bottom.at[y][x], west.at[t][y], north.at[t][x]}, shape});
    }
#pragma GCC unroll 3
    for (size_t i = 0; i < kCount; ++i) {
      const auto [t, y, x] = places[i];
      const Faces opposite = finish_lookup(lookups[i], trail_end);
      bottom.at[y][x] = opposite.bottom;
      west.at[t][y] = opposite.west;
      north.at[t][x] = opposite.north;
    }
  };

  wave({{0, 0, 0}});
  if (cube.shape().is_flat()) {
    wave({{0, 0, 1}, {0, 1, 0}});
    wave({{0, 1, 1}});
  } else {
    wave({{0, 0, 1}, {0, 1, 0}, {1, 0, 0}});
    wave({{0, 1, 1}, {1, 0, 1}, {1, 1, 0}});
    wave({{1, 1, 1}});
  }

  stop_if_due(trail_end);
  return intern<FaceBranch>(branches_, free_branches_, bottom.joined(), west.joined(),
                            north.joined());
}

// This is kept out of line, as its cells would otherwise take room in every frame of the recursion.
[[gnu::noinline]] Faces Solver::solve_base(Faces faces, Id* trail_end) {
  stop_if_due(trail_end);
  const auto cells_of = [&](Id face) { return leaves_.nodes[index_of(face)].key; };
  BaseCube cube{cells_of(faces.bottom), cells_of(faces.west), cells_of(faces.north)};
  rule_.step(path_, cube);
  return intern<FaceLeaf>(leaves_, free_leaves_, cube.bottom, cube.west, cube.north);
}

// Returns the number of the cube's new entry.
uint32_t Solver::solve(Cube cube, Id* trail_end) {
  const bool is_base = cube.shape().level == kLeafLevel;
  const Faces opposite =
      is_base ? solve_base(cube.faces(), trail_end) : solve_by_parts(cube, trail_end);
  const uint32_t number = cubes_.find_or_add(cube, cubes_.probe(cube), free_cubes_);
  cubes_.nodes[number].opposite = opposite;
  ++solved_;
  return number;
}

}  // namespace

CubeProgress solve_cube(CubeMemo& memo, const Rule& rule, const VectorPath& path, Cube cube,
                        uint64_t most, std::vector<Id>& trail) {
  Solver solver(memo, rule, path, most);
  Id finished[kPartCount * kHighestCubeLevel];
  Id* end = finished;
  try {
    const Faces opposite = solver.finish_lookup(solver.begin_lookup(cube), end);
    return {opposite, solver.solved()};
  } catch (const Stopped& stopped) {
    trail.assign(std::cbegin(finished), stopped.trail_end);
    return {std::nullopt, solver.solved()};
  }
}

}  // namespace hashlife
