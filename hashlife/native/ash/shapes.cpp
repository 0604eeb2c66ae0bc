#include "ash/shapes.hpp"

#include <map>

namespace hashlife {
namespace {

constexpr size_t kMostMemoBytes = 8 << 20;

bool have_one_shape(PointSpan a, PointSpan b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](Point p, Point q) { return p - a[0] == q - b[0]; });
}

}  // namespace

void ShapeMemo::trim() {
  if (bytes > kMostMemoBytes) by_hash = {}, shapes = {}, bytes = 0;
}

Shape* Shapes::periodic(PointSpan cells, int64_t longest, size_t most_cells) {
  uint64_t hash = 0;
  for (const Point cell : cells)
    hash = hash * 0x9E3779B97F4A7C15 + key_of(cell.x - cells[0].x, cell.y - cells[0].y);
  hash |= 1;
  Shape* const* const first = memo.by_hash.find(hash);
  for (Shape* known = first ? *first : nullptr; known; known = known->next_with_hash)
    if (have_one_shape(known->cells, cells)) {
      // It is refused exactly if a search would have refused it.
      const bool may_outgrow = most_cells != SIZE_MAX;
      const auto& counts = may_outgrow ? measured(*known).populations : known->populations;
      if (known->cycle.period > longest ||
          (may_outgrow && *std::max_element(counts.begin(), counts.end()) > most_cells))
        return nullptr;
      return known;
    }

  const std::optional<Cycle> cycle = cycle_of(cells, longest, most_cells);
  if (!cycle) return nullptr;
  Points own(cells.begin(), cells.end());
  for (Point& cell : own) cell = cell - cells[0];
  Shape*& latest = memo.by_hash.at(hash, meter_.store.interrupter);
  memo.bytes += 2 * sizeof(Shape) + sizeof(Point) * own.size() + sizeof(uint32_t) * cycle->period;
  return latest = &memo.shapes.emplace_back(Shape{std::move(own), *cycle, latest});
}

std::optional<Cycle> Shapes::cycle_of(PointSpan cells, int64_t longest, size_t most_cells) {
  if (cells.empty()) return Cycle{1, 0, 0};
  plane_.load(cells);
  size_t population = cells.size();
  for (int64_t age = 1; age <= longest && population <= most_cells; ++age) {
    const auto [born, died] = plane_.advance_counting(1);
    population += born - died;
    if (population == cells.size()) {
      plane_.read(phase_);
      const auto [dx, dy] = phase_[0] - cells[0];
      if (have_one_shape(cells, phase_)) return Cycle{age, dx, dy};
    }
    if (!born && !died) break;
  }
  return std::nullopt;
}

// Calls `visit(age, cells)` for each phase, until that gives false.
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

const Shape& Shapes::measured(Shape& shape) {
  if (shape.extent) return shape;
  const auto [period, dx, dy] = shape.cycle;
  const std::array<int64_t, kOctagonAxes> ways = along_axes(dx, dy);
  Octagon<int64_t> extent{};  // The first cell is at the origin.
  shape.populations.clear();
  each_phase(shape, [&, period = period](int64_t age, PointSpan cells) {
    meter_.spend(cells.size() / 8);
    shape.populations.push_back(uint32_t(cells.size()));
    // Each phase is taken back by the way that it has come, which need not be whole cells.
    Octagon<int64_t> back;
    for (int i = 0; i < kOctagonAxes; ++i)
      back.lows[i] = floor_divided(-age * ways[i], period),
      back.highs[i] = -floor_divided(age * ways[i], period);
    for (const Point cell : cells) {
      Octagon<int64_t> own = back;
      const std::array<int64_t, kOctagonAxes> place = along_axes(cell.x, cell.y);
      for (int i = 0; i < kOctagonAxes; ++i) own.lows[i] += place[i], own.highs[i] += place[i];
      extent.include(own);
    }
    return true;
  });
  shape.extent = extent;
  return shape;
}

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

const Shape& Shapes::spelt(Shape& shape) {
  if (!shape.code.empty()) return shape;
  const Cycle& cycle = shape.cycle;
  Speller speller(memo.orientations);
  const bool is_small =
      cycle.period <= Speller::kLongestPeriod && each_phase(shape, [&](int64_t, PointSpan cells) {
        meter_.spend(std::min(cells.size(), Speller::kMostCells) * memo.orientations.size());
        return speller.show(cells);
      });
  const bool has_code = is_small && !speller.best().empty();
  std::string code(has_code ? "x" : "ov_");
  code += cycle.moves() ? 'q' : cycle.period > 1 ? 'p' : 's';
  code += std::to_string(code.back() == 's' ? int64_t(shape.cells.size()) : cycle.period);
  if (has_code) code.append(1, '_').append(speller.best());
  shape.code = std::move(code);
  memo.bytes += shape.code.size();
  return shape;
}

void Shapes::phase_of(const Shape& shape, int64_t age, Points& cells) {
  const int64_t laps = floor_divided(age, shape.cycle.period);
  plane_.load(shape.cells);
  plane_.run(age - laps * shape.cycle.period);
  plane_.read(cells);
  for (Point& cell : cells) cell = cell + Point{laps * shape.cycle.dx, laps * shape.cycle.dy};
}

}  // namespace hashlife
