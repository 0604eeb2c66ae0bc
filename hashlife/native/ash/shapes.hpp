// What is known of periodic shapes in one rule. Ash is mostly the same few shapes, so each is run
// alone, divided into its objects and spelt as an apgcode only once. No answer depends on what is
// remembered.
#pragma once

#include <deque>

#include "ash/apgcode.hpp"
#include "ash/encounters.hpp"
#include "ash/parts.hpp"
#include "ash/plane.hpp"

namespace hashlife {

// One phase, in one orientation, of something that repeats when it is alone.
struct Shape {
  Points cells;                     // In reading order, with the first at (0, 0).
  Cycle cycle;                      // Its shortest cycle.
  Shape* next_with_hash = nullptr;  // The memo keeps the shapes of one hash in a list.

  // The rest is filled in when it is first asked for, by the methods of Shapes.
  //
  // The extent is a range of each of x, y, x + y and x - y. If it is moved along at the shape's
  // velocity, it holds the cells in every generation.
  std::optional<Octagon<int64_t>> extent = {};
  std::vector<uint32_t> populations = {};  // Of each phase.
  // The births and deaths that the plane's longest advance counts, if it ends in this phase.
  std::optional<int64_t> heat = {};
  std::vector<std::pair<Shape*, int64_t>> objects = {};  // Each with how many of it there are.
  bool is_divided = true;  // False if it is too large to divide, and so counts as one object.
  std::string code = {};   // An apgcode, or else a label in Catagolue's manner, such as ov_p30.
};

struct Body {
  Shape* shape;
  Point place;  // Of its first cell.
};

// The shapes that are known in one rule. It outlasts the operations that use it.
struct ShapeMemo {
  const Rule& rule;
  const std::vector<Orientation> orientations;  // The rule's symmetries.
  // For each state, a bit for each of an apgcode's layers that has the cells of that state.
  const std::vector<uint32_t> layers = {0, 1};
  // In a rule of many states, a bit for each neighbour that can affect a cell (see Neighbourhoods).
  const uint32_t neighbours = 0;
  // A body with more changes of state than this in its period is not divided.
  const size_t most_changes = SIZE_MAX;
  const Neighbourhoods neighbourhoods{rule, neighbours};
  std::deque<Shape> shapes = {};
  FlatMap<uint64_t, Shape*> by_hash = {};  // The first shape in each hash's list.
  size_t bytes = 0;                        // Roughly the memory that the shapes take.

  // Forgets every shape if they take much memory.
  void trim();
};

// Finds out about shapes for one operation, and keeps what it finds in a memo.
class Shapes {
 public:
  // `rule` is the memo's own, in a form that can be stepped (step/table_memory.hpp).
  Shapes(ShapeMemo& known, const Rule& rule, const VectorPath& path, Meter& meter)
      : memo(known), rule_(rule), meter_(meter), plane_(rule, path, meter) {}
  ~Shapes() { memo.trim(); }

  ShapeMemo& memo;

  // Divides cells into parts that each run alone just as they do together: through the cycle if one
  // is given, or else for one generation. It gives nothing if they have too many changes of state.
  std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle) {
    return hashlife::parts_of(cells, cycle, memo.most_changes, rule_, memo.neighbourhoods, plane_,
                              meter_);
  }

  // The cells' shape if they come back within so many generations, and otherwise null. The search
  // is given up if they grow to more than `most_cells`.
  Shape* periodic(PointSpan cells, int64_t longest, size_t most_cells);

  // Each of these returns the shape with some fields filled in: `measured` with its extent and
  // populations, `with_heat` with its heat, `divided` with its objects, and `spelt` with its code.
  const Shape& measured(Shape& shape);
  const Shape& with_heat(Shape& shape);
  const Shape& divided(Shape& shape);
  const Shape& spelt(Shape& shape);

  // Sets `cells` to the shape as it is so many generations later. The age may be negative.
  void phase_of(const Shape& shape, int64_t age, Points& cells);

 private:
  Shape* known_shape(PointSpan cells, uint64_t hash) const;
  bool is_within(Shape& shape, int64_t longest, size_t most_cells);
  std::optional<Cycle> cycle_of(PointSpan cells, int64_t longest, size_t most_cells);
  bool each_phase(const Shape& shape, auto visit);

  const Rule& rule_;
  Meter& meter_;
  Plane plane_;
  Points phase_;  // This is only room to read the plane's cells into.
};

}  // namespace hashlife
