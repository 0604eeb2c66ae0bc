#include "ash/shapes.hpp"

#include <map>

namespace hashlife {
namespace {

constexpr size_t kMostMemoBytes = 8 << 20;

// A hash that does not depend on where the cells stand. It is never zero, so it can be a map's key.
uint64_t hash_of_shape(PointSpan cells) {
  uint64_t hash = 0;
  for (const Point cell : cells) {
    const uint64_t place = key_of(cell.x - cells[0].x, cell.y - cells[0].y);
    hash = hash * 0x9E3779B97F4A7C15 + place + (uint64_t(cell.state) << 16);
  }
  return hash | 1;
}

// What a code says before its underscore: s and the population of a still life, p and the period of
// an oscillator, or q and the period of a ship.
std::string kind_of(const Shape& shape) {
  const Cycle& cycle = shape.cycle;
  if (cycle.moves()) return 'q' + std::to_string(cycle.period);
  if (cycle.period > 1) return 'p' + std::to_string(cycle.period);
  return 's' + std::to_string(shape.cells.size());
}

// Whether one list of cells is the other, in the same states, moved to some place.
bool have_one_shape(PointSpan a, PointSpan b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](Point p, Point q) { return p - a[0] == q - b[0]; });
}

}  // namespace

void ShapeMemo::trim() {
  if (bytes <= kMostMemoBytes) return;
  by_hash = {};
  shapes = {};
  bytes = 0;
}

// Finds the cells' shape in the memo, or else runs them and adds it. It gives null unless they come
// back within `longest` generations, without growing to more than `most_cells`.
Shape* Shapes::periodic(PointSpan cells, int64_t longest, size_t most_cells) {
  const uint64_t hash = hash_of_shape(cells);
  if (Shape* const known = known_shape(cells, hash))
    return is_within(*known, longest, most_cells) ? known : nullptr;

  const std::optional<Cycle> cycle = cycle_of(cells, longest, most_cells);
  if (!cycle) return nullptr;
  Points own(cells.begin(), cells.end());
  for (Point& cell : own) cell = cell - cells[0];
  Shape*& first_with_hash = memo.by_hash.at(hash, meter_.store.interrupter);
  // This is only an estimate, as it also covers the fields that are filled in later.
  memo.bytes += 2 * sizeof(Shape) + sizeof(Point) * own.size() + sizeof(uint32_t) * cycle->period;
  memo.shapes.push_back(Shape{std::move(own), *cycle, first_with_hash});
  first_with_hash = &memo.shapes.back();
  return first_with_hash;
}

Shape* Shapes::known_shape(PointSpan cells, uint64_t hash) const {
  Shape* const* const first_with_hash = memo.by_hash.find(hash);
  if (!first_with_hash) return nullptr;
  for (Shape* known = *first_with_hash; known; known = known->next_with_hash)
    if (have_one_shape(known->cells, cells)) return known;
  return nullptr;
}

// Whether a search with these limits would find a known shape's cycle. If not, the shape must be
// refused, or an answer would depend on what is remembered.
bool Shapes::is_within(Shape& shape, int64_t longest, size_t most_cells) {
  if (most_cells != SIZE_MAX) {
    const std::vector<uint32_t>& populations = measured(shape).populations;
    if (*std::max_element(populations.begin(), populations.end()) > most_cells) return false;
  }
  return shape.cycle.period <= longest;
}

// The kernel's one way to find a repeat: it steps the cells until they are back. Python's search
// for a period is for patterns of any size, which need not repeat from the start. This one must
// stay apart from it, as a soup never returns to Python.
std::optional<Cycle> Shapes::cycle_of(PointSpan cells, int64_t longest, size_t most_cells) {
  if (cells.empty()) return Cycle{1, 0, 0};
  plane_.load(cells);
  size_t population = cells.size();
  for (int64_t age = 1; age <= longest && population <= most_cells; ++age) {
    const auto [born, died] = plane_.advance_counting(1);
    population += born - died;
    if (population == cells.size()) {
      plane_.read(phase_);
      const Point way = phase_[0] - cells[0];
      if (have_one_shape(cells, phase_)) return Cycle{age, way.x, way.y};
    }
    if (born == 0 && died == 0) break;  // The cells have become some other still life.
  }
  return std::nullopt;
}

// Calls `visit(age, cells)` for each phase. It stops, and returns false, if a visit returns false.
bool Shapes::each_phase(const Shape& shape, auto visit) {
  if (!visit(0, shape.cells)) return false;
  if (shape.cycle.period > 1) plane_.load(shape.cells);
  for (int64_t age = 1; age < shape.cycle.period; ++age) {
    plane_.advance(1);
    plane_.read(phase_);
    if (!visit(age, phase_)) return false;
  }
  return true;
}

// Fills in the population of each phase, and the *extent*. That is a range of each of x, y, x + y
// and x - y, which holds the cells in every generation if it is moved at the shape's velocity.
const Shape& Shapes::measured(Shape& shape) {
  if (shape.extent) return shape;
  const int64_t period = shape.cycle.period;
  const std::array<int64_t, kOctagonAxes> moves = along_axes(shape.cycle.dx, shape.cycle.dy);
  Octagon<int64_t> extent{};  // It begins as the point (0, 0), which is the shape's first cell.
  shape.populations.clear();
  each_phase(shape, [&](int64_t age, PointSpan cells) {
    meter_.spend(cells.size() / 8);
    shape.populations.push_back(uint32_t(cells.size()));
    // Each phase is moved back by the shape's velocity times its age. That distance need not be a
    // whole number of cells, so it is rounded down for the lows, and up for the highs.
    Octagon<int64_t> back;
    for (int i = 0; i < kOctagonAxes; ++i) {
      back.lows[i] = floor_divided(-age * moves[i], period);
      back.highs[i] = -floor_divided(age * moves[i], period);
    }
    for (const Point cell : cells) {
      Octagon<int64_t> own = back;
      const std::array<int64_t, kOctagonAxes> place = along_axes(cell.x, cell.y);
      for (int i = 0; i < kOctagonAxes; ++i) {
        own.lows[i] += place[i];
        own.highs[i] += place[i];
      }
      extent.include(own);
    }
    return true;
  });
  shape.extent = extent;
  return shape;
}

const Shape& Shapes::with_heat(Shape& shape) {
  if (shape.heat) return shape;
  phase_of(shape, -Plane::kMostGenerations, phase_);
  plane_.load(phase_);
  const auto [born, died] = plane_.advance_counting(Plane::kMostGenerations);
  shape.heat = born + died;
  return shape;
}

// Fills in the objects, which are the parts of the shape that each run alone as they do together.
const Shape& Shapes::divided(Shape& shape) {
  if (!shape.objects.empty() || shape.cells.empty()) return shape;
  std::optional<Division> parts = parts_of(shape.cells, shape.cycle);
  shape.is_divided = parts.has_value();
  std::map<Shape*, int64_t> counts;
  if (parts && parts->count > 1) {
    parts->gather(shape.cells);
    // A part has the cycle of the whole, or a shorter one.
    for (uint32_t label = 0; label < parts->count; ++label)
      ++counts[periodic(parts->part(label), shape.cycle.period, SIZE_MAX)];
  } else {
    counts[&shape] = 1;
  }
  shape.objects.assign(counts.begin(), counts.end());
  return shape;
}

// Fills in the code. The speller is shown every phase, and keeps the best spelling of any. A shape
// that is too large or too slow for an apgcode is labelled `ov_`, for oversized.
const Shape& Shapes::spelt(Shape& shape) {
  if (!shape.code.empty()) return shape;
  Speller speller(memo.orientations, memo.layers);
  const auto show = [&](int64_t, PointSpan cells) {
    meter_.spend(std::min(cells.size(), Speller::kMostCells) * memo.orientations.size());
    return speller.show(cells);
  };
  const bool is_small = shape.cycle.period <= Speller::kLongestPeriod && each_phase(shape, show);
  if (is_small && !speller.best().empty())
    shape.code = 'x' + kind_of(shape) + '_' + speller.best();
  else
    shape.code = "ov_" + kind_of(shape);
  memo.bytes += shape.code.size();
  return shape;
}

void Shapes::phase_of(const Shape& shape, int64_t age, Points& cells) {
  const int64_t laps = floor_divided(age, shape.cycle.period);
  const int64_t phase = age - laps * shape.cycle.period;
  if (phase == 0) {
    cells = shape.cells;
  } else {
    plane_.load(shape.cells);
    plane_.run(phase);
    plane_.read(cells);
  }
  for (Point& cell : cells) cell = cell + Point{laps * shape.cycle.dx, laps * shape.cycle.dy};
}

}  // namespace hashlife
