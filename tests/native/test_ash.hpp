// Small tiles, and the analysis of ash that runs on them.
#pragma once

#include <map>

#include "ash/ash.hpp"
#include "leaf/small_states.hpp"
#include "support.hpp"

namespace hashlife {

Points points_of(const CellSet& cells) {
  Points points;
  for (const auto& [y, x] : cells) points.push_back({x, y});
  return points;
}

struct Advance {
  int generations;
  CellSet cells_after;
};

// Most advances are as long as the last, so that tiles sleep. The others wake them.
std::vector<Advance> random_advances(CellSet cells, const std::string& next, int count) {
  std::vector<Advance> advances;
  int generations = 0;
  for (int i = 0; i < count; ++i) {
    if (chance() % 3 == 0 || i == 0) generations = 1 + int(chance() % Plane::kMostGenerations);
    cells = naive(cells, next, generations);
    advances.push_back({generations, cells});
  }
  return advances;
}

// The soups lie across the corners of tiles.
void test_small_tiles() {
  Store store(kMiB, 1);
  Meter meter{store, UINT64_MAX};
  for (int round = 0; round < 12; ++round) {
    const std::string next = some_table(round);
    const Rule rule(next);
    const CellSet start = soup(12);
    // Most other rules explode, which is slow for the naive steps.
    const std::vector<Advance> advances = random_advances(start, next, next == kLife ? 60 : 6);
    for (const VectorPath* path : paths_to_test()) {
      Plane plane(rule, *path, meter);
      Points cells = points_of(start);
      plane.load(cells);
      for (const auto& [generations, expected] : advances) {
        const auto [born, died] = plane.advance_counting(generations);
        const size_t population = cells.size() + born - died;
        plane.read(cells);
        expect(cells == points_of(expected) && population == cells.size(),
               "small tiles equal the naive steps");
      }
    }
  }
}

// One generation, with the rule asked about each cell by itself.
Points naive_states(const Points& cells, const Rule& rule) {
  std::map<Point, NineStates> around;
  for (const Point cell : cells)
    for (int i = 0; i < 9; ++i) around[cell + Point{i % 3 - 1, i / 3 - 1}][i] = uint8_t(cell.state);
  Points later;
  for (const auto& [place, states] : around)
    if (const uint8_t state = next_state_of(static_cast<const StateRule&>(rule.circuit()), states))
      later.push_back({place.x, place.y, state});
  return later;
}

void test_small_tiles_of_states() {
  Store store(kMiB, 1);
  Meter meter{store, UINT64_MAX};
  const std::string identity(sizeof(RuleTable), 'i');
  constexpr uint32_t kMoore = 0b111'101'111;
  for (const auto& [family, states] :
       {std::pair(StateFamily::kGenerations, 3), std::pair(StateFamily::kGenerations, 256),
        std::pair(StateFamily::kMarks, 26)}) {
    const Rule rule(identity, states, family, kLife, kMoore);
    Points start = points_of(soup(12));
    for (Point& cell : start)
      if (chance() % 4 == 0) cell.state = 1 + chance() % (states - 1);
    for (const VectorPath* path : paths_to_test()) {
      Plane plane(rule, *path, meter);
      plane.load(start);
      Points expected = start;
      for (const int generations : {1, 2, 3, 4, 4, 4}) {
        size_t population = expected.size();
        for (int i = 0; i < generations; ++i) expected = naive_states(expected, rule);
        const auto [born, died] = plane.advance_counting(generations);
        population += born - died;
        Points cells;
        plane.read(cells);
        expect(cells == expected && population == cells.size(), "small tiles keep their states");
      }
    }
  }
}

void test_ash() {
  Store store(kMiB, 1);
  Meter meter{store, UINT64_MAX};
  const Rule life(kLife);
  ShapeMemo memo{life, {{1, 0, 0, 1}, {0, 1, 1, 0}, {-1, 0, 0, 1}}};
  for (const VectorPath* path : paths_to_test()) {
    AshAnalysis analysis(memo, life, *path, meter);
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

}  // namespace hashlife
