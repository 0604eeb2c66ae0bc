// Small tiles, and the analysis of ash that runs on them.
#pragma once

#include "ash/ash.hpp"
#include "support.hpp"

namespace hashlife {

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

}  // namespace hashlife
