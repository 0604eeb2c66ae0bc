// Streams that pass each other.
#pragma once

#include "support.hpp"

namespace hashlife {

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

}  // namespace hashlife
