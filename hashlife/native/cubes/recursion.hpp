// The recursion on cubes. To *solve* a cube is to compute its opposite faces, and remember them.
//
// A cube has eight *parts*, each half as wide and half as high. A part takes its faces from the
// parts below it, to its west and to its north, or else from the whole cube's. So all of it is:
//
//     for t in 0, 1:  for y in 0, 1:  for x in 0, 1:
//         bottom[y][x], west[t][y], north[t][x] = cube(bottom[y][x], west[t][y], north[t][x])
//
// A flat cube has only the four parts with t = 0. Half of the parts must follow one another, so
// there is nothing to share, and the recursion runs on one thread.
//
// The *trail* lists the finished parts of every cube in progress. When the recursion stops, the
// memo is told to keep those. So it can start again from the top, and find its place through them.
// The memo's tables grow and are collected only during such a stop.
#pragma once

#include <optional>

#include "cubes/memo.hpp"

namespace hashlife {

// The recursion is on the caller's stack, so it takes no cube above this level.
inline constexpr int kHighestCubeLevel = 128;

// How far one run of the recursion came.
struct CubeProgress {
  std::optional<Faces> opposite;  // The cube's opposite faces, unless the recursion stopped first.
  uint64_t solved;
};

// Solves a cube, unless that takes more than `most` cubes in all, or fills a table of the memo. In
// those cases, it fills `trail` with the numbers of the cubes that the memo must keep.
CubeProgress solve_cube(CubeMemo& memo, const Rule& rule, const VectorPath& path, Cube cube,
                        uint64_t most, std::vector<Id>& trail);

}  // namespace hashlife
