// Streams that pass each other.
#pragma once

#include "support.hpp"

namespace hashlife {

// Two streams of gliders that meet head on, `gap` lanes apart.
CellSet streams(int count, int gap) {
  CellSet cells;
  for (const int sign : {1, -1}) {
    const int offset = sign > 0 ? gap : 0;
    int distance = 20;
    for (int i = 0; i < count; ++i) {
      for (const auto& [y, x] : naive(kGlider, kLife, chance() % 4))
        cells.insert({sign * (y - distance), sign * (x - distance) + offset});
      distance += 7 + static_cast<int>(chance() % 20);
    }
  }
  return cells;
}

void test_layers() {
  const Rule life(kLife);
  for (const int gap : {0, 6, 9, 40}) {
    const bool they_collide = gap < 9;
    const CellSet cells = streams(they_collide ? 6 : 100, gap);
    std::set<CellSet> outcomes;
    for (const Method method : {Method::kPlain, Method::kAuto, Method::kLayers})
      for (const auto& [threads, bytes] : {Resources{2, kAmpleBytes}, {5, kMiB}}) {
        Store store(bytes, threads);
        Leaper leaper(store, best_path());
        const Square start = square_of(store, cells);
        outcomes.insert(
            cells_of(store, advanced(store, leaper, start, life, Bits::of(2222), 15, method)));
      }
    expect(outcomes.size() == 1, "layers do not change the result");
  }
}

// The four leaves of a base square.
struct BaseSquare {
  Cells leaves[4] = {};

  void set(uint64_t x, uint64_t y) {
    leaves[y / kLeafSide * 2 + x / kLeafSide].rows[y % kLeafSide] |= uint16_t(1 << x % kLeafSide);
  }
  Quad in(Store& store) const {
    return {store.leaf(leaves[0]), store.leaf(leaves[1]), store.leaf(leaves[2]),
            store.leaf(leaves[3])};
  }
};

// Two layers and then their union. Each layer is a ragged row near an edge of the square. By turns,
// the second is one cell along from the first, a gap along and across, and a gap along.
std::array<Quad, 3> random_layers(Store& store, int round) {
  constexpr uint64_t kSide = 2 * kLeafSide;
  const uint64_t row = chance() % 6;
  const uint64_t start = chance() % kSide;
  const uint64_t length = 1 + chance() % 8;
  const uint64_t orientation = chance() % 4;
  const uint64_t spacing = 1 + chance() % 3;
  const uint64_t gap = chance() % 12;
  const uint64_t along = round % 3 == 0 ? 1 : gap;
  const uint64_t across = round % 3 == 1 ? gap : 0;

  BaseSquare layers[2];
  BaseSquare both;
  for (uint64_t layer = 0; layer < 2; ++layer)
    for (uint64_t i = 0; i < length; ++i) {
      uint64_t x = (start + spacing * i + layer * along) % kSide;
      uint64_t y = row + chance() % 2 + layer * across;
      if (orientation & 1) y = kSide - 1 - y;
      if (orientation & 2) std::swap(x, y);
      layers[layer].set(x, y);
      both.set(x, y);
    }
  return {layers[0].in(store), layers[1].in(store), both.in(store)};
}

// Whatever is in the two layers, and however near their edge, flows that keep apart must mean that
// each runs as if alone. Rows that live only together are the hard case.
void test_flows() {
#ifdef __SANITIZE_THREAD__
  return;  // This has one thread, and would take most of that sanitizer's time.
#endif
  Store store(kAmpleBytes, 1);
  const VectorPath& path = best_path();
  int independent_pairs = 0;
  int wrong_rows = 0;
  const Rule life(kLife);
  std::optional<Rule> other;
  for (int round = 0; round < 30000; ++round) {
    if (round % 50 == 0) other.emplace(counting_table(chance() & 0x1FC, chance() & 0x1FF));
    const Rule& rule = round % 2 ? life : *other;
    const std::array<Quad, 3> squares = random_layers(store, round);
    const Motion motion(store, rule, path);
    const Axis axis = kAxes[chance() % kAxisCount];
    const Flow first = motion.flow_of(squares[0], axis);
    const Flow second = motion.flow_of(squares[1], axis);
    if (!first.slides() || !second.slides() || first.shares_a_lane_with(second)) continue;
    ++independent_pairs;
    Cells later[3];
    rule.step(path, store.leaves.view().nodes, squares.data(), 3, kBaseGenerations, later);
    for (int y = 0; y < kLeafSide; ++y)
      if ((later[0].rows[y] | later[1].rows[y]) != later[2].rows[y]) ++wrong_rows;
  }
  expect(independent_pairs > 1000 && wrong_rows == 0, "independent layers run as if alone");

  const Id even = store.leaf({{0x5555}}), odd = store.leaf({{0xAAAA}});
  const Motion motion(store, life, path);
  for (const Axis axis : kAxes) {
    const Flow first = motion.flow_of({even, even, kEmpty, kEmpty}, axis);
    const Flow second = motion.flow_of({odd, odd, kEmpty, kEmpty}, axis);
    expect(first.shares_a_lane_with(second), "the rim has lanes too");
  }
}

}  // namespace hashlife
