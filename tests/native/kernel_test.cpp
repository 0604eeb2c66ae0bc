// The kernel without Python, for the sanitizers: more threads than cores, tiny stores, leaps cut
// into the shortest slices, interruptions in mid-collection, deep trees and mangled text.
#include <cstdio>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "ash/ash.hpp"
#include "emulated_avx512.hpp"
#include "step/counter.hpp"
#include "step/leap.hpp"
#include "step/tile_leap.hpp"
#include "text/text.hpp"
#include "walks/algebra.hpp"
#include "walks/measure.hpp"
#include "walks/painting.hpp"
#include "walks/scanner.hpp"

namespace {
using namespace hashlife;

using Cell = std::pair<int64_t, int64_t>;  // Row first, so that a set is in reading order.
using CellSet = std::set<Cell>;

int passed = 0, failed = 0;
std::mt19937_64 chance(1);

void expect(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  ++(holds ? passed : failed);
}

std::string counting_table(unsigned birth, unsigned survival) {
  std::string next(512, 0);
  for (unsigned cells = 0; cells < 512; ++cells)
    next[cells] = (cells & 16 ? survival : birth) >> std::popcount(cells & ~16u) & 1;
  return next;
}
const std::string kLife = counting_table(0b1000, 0b1100);
const CellSet kGlider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};

CellSet naive(CellSet cells, const std::string& next, int generations) {
  while (generations-- > 0) {
    std::map<Cell, size_t> states;
    for (const auto& [y, x] : cells)
      for (int i = 0; i < 9; ++i) states[{y - (i / 3 - 1), x - (i % 3 - 1)}] += 256 >> i;
    cells.clear();
    for (const auto& [cell, state] : states)
      if (next[state]) cells.insert(cell);
  }
  return cells;
}

// Cells are measured from the centre of their square.
CellSet soup(int side) {
  CellSet cells;
  for (int i = 0; i < side * side; ++i)
    if (chance() % 2) cells.insert({i / side - side / 2, i % side - side / 2});
  return cells;
}

Square square_of(Store& store, const CellSet& cells) {
  constexpr int kLevel = 12, kHalf = 1 << (kLevel - 1);
  return store.with_room([&] {
    Builder builder(store);
    for (const auto& [y, x] : cells) builder.add_run(x + kHalf, y + kHalf, 1);
    Square square = builder.finish();
    for (; square.level < kLevel; ++square.level)
      square.id = store.join({square.id, kEmpty, kEmpty, kEmpty});
    return trimmed(store, square);
  });
}

CellSet cells_of(Store& store, Square square) {
  CellSet cells;
  const int64_t half = int64_t{1} << (square.level - 1);
  auto gather = [&](int64_t x, int64_t y, int64_t length) {
    for (int64_t i = 0; i < length; ++i) cells.insert({y - half, x + i - half});
  };
  scan_runs(store, square, gather);
  return cells;
}

struct Interruption {};

Square advanced(Store& store, Leaper& leaper, Square square, const Rule& rule, Bits less_one,
                int level, Method method = Method::kAuto) {
  Leap leap(store, square, level, rule, less_one, method);
  store.interrupter.interval = {};
  store.interrupter.check = [] {
    if (chance() % 4 == 0) throw Interruption{};
  };
  std::optional<Landing> landing;
  while (!landing) {
    try {
      landing = leaper.resume(leap, chance() % 2 * 20000);
    } catch (const Interruption&) {
    }
  }
  store.interrupter.check = nullptr;
  store.check();
  const Pin pin = store.roots.pin(landing->square.id);
  const Square later =
      store.with_room([&] { return trimmed(store, {*pin, landing->square.level}); });
  if (!landing->short_at) return later;
  const Bits rest = Bits::of(less_one.at_most(UINT32_MAX) - *landing->short_at);
  return advanced(store, leaper, later, rule, rest, level, method);
}

std::vector<const VectorPath*> paths_to_test() {
  std::vector<const VectorPath*> paths = usable_paths();
  paths.push_back(&kEmulatedAvx512Path);
  return paths;
}

// Life, a counting rule, one that nearly counts and an arbitrary table, by turns.
std::string some_table(int round) {
  std::string next = round % 4 ? counting_table(chance() & 0x1FE, chance() & 0x1FF) : kLife;
  for (int flips = round % 4 == 3 ? 300 : round % 4 == 2; flips > 0; --flips)
    next[1 + chance() % 511] ^= 1;
  return next;
}

void test_rules_against_naive() {
  struct Runner {
    explicit Runner(const VectorPath& path) : leaper(store, path) {}
    Store store{128 << 10, 3};
    Leaper leaper;
  };
  std::list<Runner> runners;
  for (const VectorPath* path : paths_to_test()) runners.emplace_back(*path);
  for (int round = 0; round < 16; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet cells = soup(round < 4 ? 70 : 20);  // The large ones take the wide step.
    const uint64_t generations = round < 4 ? 32 : 1 + chance() % 24;
    const CellSet expected = naive(cells, next, static_cast<int>(generations));
    for (auto& [store, leaper] : runners)
      for (const Method method : {Method::kPlain, Method::kTiles}) {
        const Square later = advanced(store, leaper, square_of(store, cells), rule,
                                      Bits::of(generations - 1), 10, method);
        expect(cells_of(store, later) == expected, "a leap equals the naive steps");
      }
  }
}

using States = std::map<Cell, uint8_t>;

CellSet blocks_of(const States& states) {
  CellSet bits;
  for (const auto& [cell, state] : states)
    for (int bit = 0; bit < 16; ++bit)
      if ((state >> bit % 8 ^ bit / 8) & 1)
        bits.insert({4 * cell.first + bit / 4, 4 * cell.second + bit % 4});
  return bits;
}

// A Generations rule, or else a random tree, on the plane and on a grid with dead edges.
void test_states() {
  for (int round = 0; round < 8; ++round) {
    const int states = round % 4 ? 3 + int(chance() % 20) : 256;
    const bool is_tree = round % 2;
    const std::string next = some_table(round / 2);
    std::vector<uint32_t> tree;  // Two nodes at each depth. The first keeps empty space empty.
    for (int node = 0; node < 9; ++node)
      for (int state = 0; state < states; ++state) {
        const bool is_quiet = node % 2 == 0 && state == 0;
        tree.push_back(node < 2
                           ? uint32_t(!is_quiet * (chance() % states))
                           : uint32_t((node / 2 * 2 - 2 + !is_quiet * (chance() % 2)) * states));
      }
    const Rule rule(std::string(64, char(round)), states,
                    is_tree ? StateFamily::kTreeOfFour : StateFamily::kGenerations, next, 0757,
                    tree);
    const auto stepped = [&](States now, int reach) {
      for (int generation = 0; generation < 21; ++generation) {
        States later;
        for (int i = 0; i < 4 * reach * reach; ++i) {
          const int y = i / (2 * reach) - reach, x = i % (2 * reach) - reach;
          const auto at = [&](int place) -> unsigned {
            const auto found = now.find({y + place / 3 - 1, x + place % 3 - 1});
            return found == now.end() ? 0 : found->second;
          };
          unsigned alive = 0, state = 8 * states;
          for (int place = 0; place < 9; ++place) alive = 2 * alive + (at(place) == 1);
          for (const int place : {1, 3, 5, 7, 4}) state = tree[state + at(place)];
          if (!is_tree) state = at(4) < 2 && next[alive] ? 1 : at(4) ? (at(4) + 1) % states : 0;
          if (state) later[{y, x}] = uint8_t(state);
        }
        now = later;
      }
      return blocks_of(now);
    };
    States start;
    for (const Cell& cell : soup(14))
      start[cell] = uint8_t(chance() % 2 ? 1 : 1 + chance() % (states - 1));
    const CellSet expected = stepped(start, 28);
    for (const VectorPath* path : paths_to_test())
      for (const Method method : {Method::kPlain, Method::kTiles}) {
        Store store(256 << 10, 3);
        Leaper leaper(store, *path);
        const Square later = advanced(store, leaper, square_of(store, blocks_of(start)), rule,
                                      Bits::of(4 * 21 - 1), 11, method);
        expect(cells_of(store, later) == expected, "states equal the naive steps");
      }
    Store store(1 << 24, 1);
    const Square bounded =
        stepped_on_grid(store, square_of(store, blocks_of(start)), *usable_paths()[0],
                        {&rule, &rule}, {-8, -8, 8, 8}, {}, 21);
    expect(cells_of(store, trimmed(store, bounded)) == stepped(start, 8), "a grid has edges");
  }
}

Points points_of(const CellSet& cells) {
  Points points;
  for (const auto& [y, x] : cells) points.push_back({x, y});
  return points;
}

// Advances of mixed lengths wake what has slept, and the soups lie across the corners of tiles.
void test_small_tiles() {
  Store store(1 << 20, 1);
  Meter meter{store, UINT64_MAX};
  for (int round = 0; round < 12; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    std::vector<std::pair<int, CellSet>> course{{0, soup(12)}};
    for (int i = 0; i < (round % 4 ? 6 : 60); ++i) {
      const int generations = chance() % 3 && i ? course.back().first : 1 + int(chance() % 4);
      course.emplace_back(generations, naive(course.back().second, next, generations));
    }
    for (const VectorPath* path : paths_to_test()) {
      Plane plane(rule, *path, meter);
      Points cells = points_of(course[0].second);
      plane.load(cells);
      for (const auto& [generations, expected] : std::span(course).subspan(1)) {
        const auto [born, died] = plane.advance_counting(generations);
        const size_t population = cells.size() + born - died;
        plane.read(cells);
        expect(cells == points_of(expected) && population == cells.size(),
               "small tiles equal the naive steps");
      }
    }
  }
}

void test_ash() {
  Store store(1 << 20, 1);
  Meter meter{store, UINT64_MAX};
  const Rule life(kLife);
  ShapeMemo memo{life, {{1, 0, 0, 1}, {0, 1, 1, 0}, {-1, 0, 0, 1}}};
  for (const VectorPath* path : paths_to_test()) {
    AshAnalysis analysis(memo, *path, meter);
    const Points r_pentomino{{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};
    expect(analysis.settle(r_pentomino, 2000, 1 << 20) == Fate::kSettles &&
               analysis.settling_age(r_pentomino) == 1103,
           "the R-pentomino settles at 1103");
    for (int round = 0; round < 20; ++round) {
      if (analysis.settle(points_of(soup(16)), 5000, 1 << 20) != Fate::kSettles) continue;
      size_t population = 0;
      for (const Body& body : analysis.bodies)
        for (const auto& [object, count] : analysis.shapes.divided(*body.shape).objects)
          population += analysis.shapes.spelt(*object).cells.size() * count;
      expect(population == analysis.cells.size(), "the objects hold every cell");
    }
  }
}

void test_counting() {
  for (int round = 0; round < 8; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet start = soup(20);
    const int step_log2 = round % 4 == 0 ? 6 : 4;
    CellSet cells = start;
    std::vector<uint64_t> expected;
    for (; expected.size() < 2u << step_log2; cells = naive(cells, next, 1))
      expected.push_back(cells.size());
    for (const VectorPath* path : paths_to_test()) {
      Store store{256 << 10, 1};
      Counter counter(rule, *path);
      std::vector<uint64_t> counted(expected.size());
      Square square = square_of(store, start);
      for (const size_t age : {size_t{0}, counted.size() / 2}) {
        const Pin pin = store.roots.pin(square.id);
        if (round % 2) store.collect();
        square = store.with_room([&] {
          return counter.leap(store, {*pin, square.level}, {&counted[age], counted.size() / 2});
        });
      }
      expect(counted == expected, "a counting leap gives the naive populations");
      expect(cells_of(store, square) == cells, "a counting leap lands on the naive cells");
    }
  }
}

void test_threads_and_collections() {
  const CellSet cells = soup(480);
  const Rule life(kLife);
  std::set<CellSet> outcomes;
  for (const auto& [threads, memory] :
       {std::pair{1, 1 << 28}, {2, 1 << 28}, {24, 2 << 20}, {3, 1 << 19}}) {
    Store store(static_cast<size_t>(memory), threads);
    Leaper leaper(store, *usable_paths()[0]);
    const Square later =
        advanced(store, leaper, square_of(store, cells), life, Bits::of(1500), 14, Method::kPlain);
    outcomes.insert(cells_of(store, later));
    expect((store.collections() > 0) == (memory < 1 << 28), "a small store collects");
  }
  expect(outcomes.size() == 1, "threads and memory do not change the result");
}

// The soups are large enough for `auto` to change to tiles and back, and for threads to share them.
void test_tiles() {
  for (int round = 0; round < 6; ++round) {
    const Rule rule(round < 4    ? some_table(round)
                    : round == 4 ? kLife
                                 : counting_table(0b101000, 0b1001100));
    const CellSet cells = soup(200 + static_cast<int>(chance() % 200));
    const uint64_t less_one = round < 4 ? 100 + chance() % 40 : round == 4 ? 9000 : 700;
    std::set<CellSet> outcomes;
    for (const auto& [method, threads] :
         {std::pair{Method::kPlain, 1}, {Method::kAuto, 2}, {Method::kTiles, 5}}) {
      Store store(4 << 20, threads);
      Leaper leaper(store, *usable_paths()[0]);
      const Square start = square_of(store, cells);
      outcomes.insert(
          cells_of(store, advanced(store, leaper, start, rule, Bits::of(less_one), 17, method)));
      if (method == Method::kTiles) expect(leaper.solved() == 0, "tiles need no recursion");
    }
    expect(outcomes.size() == 1, "tiles do not change the result");
  }
}

// Two streams of gliders that meet head on, `gap` lanes apart.
CellSet streams(int count, int gap) {
  CellSet cells;
  for (const int sign : {1, -1})
    for (int i = 0, way = 20; i < count; ++i, way += 7 + static_cast<int>(chance() % 20))
      for (const auto& [y, x] : naive(kGlider, kLife, chance() % 4))
        cells.insert({sign * (y - way), sign * (x - way) + (sign > 0) * gap});
  return cells;
}

void test_layers() {
  const Rule life(kLife);
  for (const int gap : {0, 6, 9, 40}) {
    const CellSet cells = streams(gap < 9 ? 6 : 100, gap);
    std::set<CellSet> outcomes;
    for (const Method method : {Method::kPlain, Method::kAuto, Method::kLayers})
      for (const auto& [threads, memory] : {std::pair{2, 1 << 28}, {5, 1 << 20}}) {
        Store store(static_cast<size_t>(memory), threads);
        Leaper leaper(store, *usable_paths()[0]);
        const Square start = square_of(store, cells);
        outcomes.insert(
            cells_of(store, advanced(store, leaper, start, life, Bits::of(2222), 15, method)));
      }
    expect(outcomes.size() == 1, "layers do not change the result");
  }
}

// Whatever is in the two layers, and however near their edge, flows that keep apart must mean that
// each runs as if alone. Rows that live only together are the hard case.
void test_flows() {
#ifdef __SANITIZE_THREAD__
  return;  // This has one thread, and would take most of that sanitizer's time.
#endif
  Store store(1 << 28, 1);
  const VectorPath& path = *usable_paths()[0];
  int independent = 0, wrong = 0;
  const Rule life(kLife);
  std::optional<Rule> other;
  for (int round = 0; round < 30000; ++round) {
    if (round % 50 == 0) other.emplace(counting_table(chance() & 0x1FC, chance() & 0x1FF));
    const Rule& rule = round % 2 ? life : *other;
    Cells leaves[3][4] = {};
    const uint64_t row = chance() % 6, start = chance() % 32, length = 1 + chance() % 8;
    const uint64_t turn = chance() % 4, spacing = 1 + chance() % 3, gap = chance() % 12;
    for (uint64_t layer = 0; layer < 2; ++layer)
      for (uint64_t i = 0; i < length; ++i) {
        uint64_t x = (start + spacing * i + layer * (round % 3 ? gap : 1)) % 32;
        uint64_t y = row + chance() % 2 + layer * (round % 3 == 1 ? gap : 0);
        if (turn & 1) y = 31 - y;
        if (turn & 2) std::swap(x, y);
        for (const uint64_t which : {layer, uint64_t{2}})
          leaves[which][y / 16 * 2 + x / 16].rows[y % 16] |= static_cast<uint16_t>(1 << x % 16);
      }
    Quad squares[3];
    for (int i = 0; i < 3; ++i)
      squares[i] = {store.leaf(leaves[i][0]), store.leaf(leaves[i][1]), store.leaf(leaves[i][2]),
                    store.leaf(leaves[i][3])};
    const Motion motion(store, rule, path);
    const Axis axis = kAxes[chance() % kAxisCount];
    const Flow first = motion.flow_of(squares[0], axis), second = motion.flow_of(squares[1], axis);
    if (!first.slides() || !second.slides() || first.shares_a_lane_with(second)) continue;
    ++independent;
    Cells later[3];
    rule.step(path, store.leaves.view().nodes, squares, 3, kBaseGenerations, later);
    for (int y = 0; y < kLeafSide; ++y)
      wrong += (later[0].rows[y] | later[1].rows[y]) != later[2].rows[y];
  }
  expect(independent > 1000 && wrong == 0, "independent layers run as if alone");

  const Id even = store.leaf({{0x5555}}), odd = store.leaf({{0xAAAA}});
  const Motion motion(store, life, path);
  for (const Axis axis : kAxes)
    expect(motion.flow_of({even, even, kEmpty, kEmpty}, axis)
               .shares_a_lane_with(motion.flow_of({odd, odd, kEmpty, kEmpty}, axis)),
           "the rim has lanes too");
}

void test_out_of_memory() {
  Store store(64 << 10, 2);
  Leaper leaper(store, *usable_paths()[0]);
  const CellSet cells = soup(64);
  const Square start = square_of(store, cells);
  const Pin pin = store.roots.pin(start.id);
  bool refused = false;
  try {
    advanced(store, leaper, start, Rule(counting_table(0b100, 0)), Bits::of(4000), 16);
  } catch (const OutOfMemory&) {
    refused = true;
  }
  store.interrupter.check = nullptr;
  store.check();
  expect(refused && cells_of(store, {*pin, start.level}) == cells, "running out loses nothing");
}

std::string macrocell_of(Store& store, Square square) {
  std::string text;
  write_macrocell(store, square, [&](std::string_view chunk) { text += chunk; });
  return text;
}

void test_loans() {
  constexpr size_t kMiB = 1 << 20;
  Store store(8 * kMiB, 1);
  const CellSet cells = soup(400);
  const Square square = square_of(store, cells);
  const Pin pin = store.roots.pin(square.id);
  for (int garbage = 0; garbage < 40; ++garbage) square_of(store, soup(400));
  size_t borrowed = 0;
  try {
    for (;; borrowed += kMiB / 8) store.with_room([&] { store.borrow(kMiB / 8); });
  } catch (const OutOfMemory&) {
  }
  expect(borrowed > 55 * kMiB && borrowed < 56 * kMiB, "a loan may take what the nodes leave");
  expect(store.collections() > 0 && store.resident_bytes() < kMiB / 4, "the tables make way");
  const auto count = [&] { return distinct_nodes(store, {*pin, square.level}); };
  store.borrow(8 * kMiB);
  expect(store.at_any_cost(count) == store.node_count(), "counting works in a full store");
  store.repay(borrowed + 8 * kMiB);
  store.check();
  expect(cells_of(store, {*pin, square.level}) == cells, "a loan loses no cell");
}

// It is moved while it is small or outgrows its reservation, and is otherwise resized in place.
void test_mapping() {
  constexpr size_t kKiB = 1 << 10, kMostBytes = 8192 * kKiB;
  Mapping mapping;
  for (const size_t kib : {5, 70, 9, 3000, 8000, 2500, 6000, 11000, 4000, 600, 5000}) {
    const size_t before = mapping.bytes();
    mapping.resize(kib * kKiB, kMostBytes);
    char *const first = mapping.as<char>(), *const end = first + mapping.bytes();
    char* const fresh = first + std::min(before, mapping.bytes());
    expect(mapping.bytes() >= kib * kKiB && std::count(first, fresh, 1) == fresh - first &&
               std::count(fresh, end, 0) == end - fresh,
           "a mapping keeps its content, and gains only zeros");
    std::fill(first, end, 1);
  }
}

void test_deep_tree() {
#ifdef __SANITIZE_THREAD__
  // This sanitizer keeps every call stack it meets, which takes 9 GB at 5,000 levels.
  constexpr int kLevel = 500;
#else
  constexpr int kLevel = 5000;
#endif
  Store store(1 << 28, 2);
  Leaper leaper(store, *usable_paths()[0]);
  Bits less_one;
  for (int bit = 0; bit < kLevel - 3; ++bit)
    if (chance() % 2) less_one.set(bit);
  const Rule life(kLife);
  const Square far = advanced(store, leaper, square_of(store, kGlider), life, less_one, kLevel);
  expect(advanced(store, leaper, square_of(store, kGlider), life, less_one, kLevel, Method::kLayers)
                 .id == far.id,
         "layers go as deep");
  const std::string text = macrocell_of(store, far);
  expect(population(store, far) == 5, "a glider is five cells for ever");
  expect(read_macrocell(store, text, 0, "01", kLevel).square.id == far.id,
         "a deep tree reads back");
}

void test_algebra() {
  Store store(1 << 28, 1);
  const CellSet cells = soup(60);
  const Square square = square_of(store, cells);
  CellSet turned, moved, inside;
  for (const auto& [y, x] : cells) {
    turned.insert({-1 - x, y});
    if (x - 5 >= -32 && y - 19 >= -32) moved.insert({y - 19, x - 5});
    if (x >= -29 && x <= 8 && y >= -15 && y <= 18) inside.insert({y, x});
  }
  const auto holds = [&](Id id, const CellSet& expected) {
    return cells_of(store, {id, square.level}) == expected;
  };
  expect(holds(transformed(store, square, true, false, true).id, turned), "turning");
  expect(
      holds(window(store, {{square.id, kEmpty, kEmpty, kEmpty}, 6}, Bits::of(5), Bits::of(19)).id,
            moved),
      "shifting");
  const Id part =
      cropped(store, square, {Bits::of(3), Bits::of(17), Bits::of(40), Bits::of(50)}).id;
  expect(holds(part, inside), "cropping");
  expect(combined(store, {part, 6}, square, SetOperation::kUnion).id == square.id, "union");
  expect(edges(store, {part, 6}).top.low(8) == 17, "edges");
  float shares[7 * 7] = {};
  const Stretch south_east{Bits::of(32), Bits::of(59), 2, {}, 0};
  paint(store, square, 2, south_east, south_east, Grid<float>{shares, 7, 7});
  const auto corner = std::count_if(cells.begin(), cells.end(), [](const Cell& cell) {
    return std::min(cell.first, cell.second) >= 0 && std::max(cell.first, cell.second) < 4;
  });
  expect(shares[0] * 16 == static_cast<float>(corner), "painting");
  for (int pixel_level = 0; pixel_level <= 6; ++pixel_level) {
    const Bits cut = Bits::of(3 % (1 << pixel_level));
    const Stretch whole{{}, Bits::of(63), 64 >> std::max(pixel_level, kLeafLevel), cut, 1};
    std::vector<float> pixels(65 * 65);
    paint(store, square, pixel_level, whole, whole, Grid<float>{pixels.data(), 65, 65});
    const float painted = std::accumulate(pixels.begin(), pixels.end(), 0.0f);
    expect(painted * float(1 << 2 * pixel_level) == float(cells.size()), "painting off the grid");
  }
}

void test_mangled_text() {
  Store store(1 << 28, 1);
  const Square square = square_of(store, soup(24));
  std::string rle;
  write_rle(store, square, 0, 0, false, [&](std::string_view chunk) { rle += chunk; });
  expect(read_rle(store, rle, 0, "o", "b", 0, 0).square.id == square.id, "RLE reads back");
  const std::string macrocell = macrocell_of(store, square) + "1 1 0 0 1\n2 0 0 0 0\n";
  const std::string pieces[] = {
      "\n", "#", "$", "!", "*", " ", "0", "1", "o", "\xff", "999999999999999999"};
  int faults = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string text = round % 2 ? rle : macrocell;
    for (uint64_t edits = chance() % 5; edits > 0; --edits)
      text.replace(chance() % text.size(), chance() % 3, pieces[chance() % std::size(pieces)]);
    try {
      const Square read = round % 2 ? read_rle(store, text, 0, "o", "b", UINT32_MAX, 7).square
                                    : read_macrocell(store, text, 0, "01", 99).square;
      population(store, read);
    } catch (const TextFault& fault) {
      faults += fault.offset < text.size();
    }
  }
  store.check();
  expect(faults > 0 && faults < 6000, "mangled text is read or refused");
}

}  // namespace

int main() {
  test_rules_against_naive();
  test_states();
  test_small_tiles();
  test_ash();
  test_counting();
  test_threads_and_collections();
  test_tiles();
  test_layers();
  test_flows();
  test_out_of_memory();
  test_loans();
  test_mapping();
  test_deep_tree();
  test_algebra();
  test_mangled_text();
  std::printf("kernel: %d passed, %d failed\n", passed, failed);
  return failed != 0;
}
