// The bindings of the ash analysis. _core.pyi gives the types of each, and says what it does.
//
// Cells come and go as bytes, which hold the x, y and state of each cell as 64-bit integers, in
// reading order. A *shape* is one phase of something that repeats when it is alone
// (ash/shapes.hpp). Cells are run on a *plane*, which can *mark* every cell that is ever alive. The
// marks are the cells' *envelope*.
#include "module_ash.hpp"

#include <map>

#include "ash/ash.hpp"
#include "walks/scanner.hpp"

namespace hashlife {
namespace {

// A shape's *extent* is the octagon that bounds it: the least values of x, y, x + y and x - y, and
// then the greatest.
using Extent = std::pair<std::array<int64_t, kOctagonAxes>, std::array<int64_t, kOctagonAxes>>;

// Puts a division of cells into the form that Python takes: for each cell, the index of the first
// cell of its part. A division labels its parts 0, 1, 2 and so on, in the order of their first
// cells.
Packed firsts_of(const Division& division) {
  std::vector<int64_t> starts;  // The index of the first cell of each part that has been met.
  std::vector<int64_t> firsts;
  for (const uint32_t label : division.labels) {
    if (label == starts.size()) starts.push_back(int64_t(firsts.size()));
    firsts.push_back(starts[label]);
  }
  return firsts;
}

// For each shape among the bodies: its cells, cycle and extent, and a list of its *copies*, which
// are the bodies of that shape. A copy is given as the index of its first cell among the ash's
// cells.
using Copies = std::vector<std::tuple<Packed, Triple, Extent, std::vector<int64_t>>>;

// Groups the bodies that the analysis has found by shape. Unless `measures` is set, the extents are
// left as zeros.
Copies copies_in(AshAnalysis& ash, bool measures) {
  Copies all;
  std::map<const Shape*, size_t> numbers;  // Each shape's place in `all`.
  for (const auto& [shape, place] : ash.bodies) {
    const auto [entry, is_new] = numbers.emplace(shape, all.size());
    if (is_new) {
      const auto extent = measures ? *ash.shapes.measured(*shape).extent : Octagon<int64_t>{};
      all.push_back({shape->cells, triple_of(shape->cycle), {extent.lows, extent.highs}, {}});
    }
    auto& first_cells = std::get<std::vector<int64_t>>(all[entry->second]);
    const auto first = std::lower_bound(ash.cells.begin(), ash.cells.end(), place);
    first_cells.push_back(first - ash.cells.begin());
  }
  return all;
}

Packed points(Kernel& k, const Node& node, bool has_states) {
  Points cells;
  auto add = [&](int64_t x, int64_t y, int64_t length, uint8_t state) {
    for (int64_t i = 0; i < length; ++i) cells.push_back({x + i, y, state});
  };
  auto add_live = [&](int64_t x, int64_t y, int64_t length) { add(x, y, length, 1); };
  k.run([&] {
    if (has_states)
      scan_runs(k.store, k.square(node), add);
    else
      scan_runs(k.store, k.square(node), add_live);
  });
  return cells;
}

// Two cells are linked if the offset between them is in the *halo*. Each of `rows` is a row of such
// offsets, given as its dy and its first and last dx.
Packed clusters(Kernel& k, double most_work, nb::bytes triples, const std::vector<Triple>& rows) {
  // These cells are never run, so they may be far beyond the usual limit.
  const Points cells = points_of(triples, kMostStates, int64_t{1} << 61);
  return k.analyse(most_work, [&](Meter& meter) {
    Segments halo;
    for (const auto& [y, first, last] : rows) halo.push_back({y, first, last});
    Segments envelope;  // It is just the cells themselves.
    for (const Point cell : cells) envelope.push_back({cell.y, cell.x, cell.x});
    return firsts_of(Clusters().divide(cells, envelope, halo, meter));
  });
}

// Divides cells by the connected parts of their envelope, and also gives the envelope's area.
auto envelope_clusters(AshAnalysis& ash, const Points& cells, int64_t generations) {
  ash.plane.load(cells);
  ash.plane.mark_envelope(generations, SIZE_MAX);
  return std::pair(firsts_of(ash.divided_by_marks(cells)), ash.plane.mark_count());
}

// Divides cells into parts that each run alone just as they do together, through the `given` cycle.
// A period of 0 stands for no cycle, and then the parts need only do so for one generation.
std::optional<Packed> parts(AshAnalysis& ash, const Points& cells, Triple given) {
  std::optional<Cycle> cycle = cycle_of(given);
  if (cycle->period == 0) cycle.reset();
  const std::optional<Division> found = ash.shapes.parts_of(cells, cycle);
  if (!found) return std::nullopt;
  return firsts_of(*found);
}

std::optional<Triple> cycle(AshAnalysis& ash, const Points& cells, int64_t longest,
                            size_t most_cells) {
  const Shape* const shape = ash.shapes.periodic(cells, longest, most_cells);
  if (!shape) return std::nullopt;
  return triple_of(shape->cycle);
}

std::string code(AshAnalysis& ash, const Points& cells) {
  Shape* const shape = ash.shapes.periodic(cells, Speller::kLongestPeriod, Speller::kMostCells);
  return shape ? ash.shapes.spelt(*shape).code : "";
}

std::string spelling(AshAnalysis& ash, const Points& cells) {
  Speller speller(ash.shapes.memo.orientations, ash.shapes.memo.layers);
  speller.show(cells);
  return speller.best();
}

// Gives the code, cycle and count of each object in a body, and whether the body could be divided.
auto objects(AshAnalysis& ash, const Points& body, int64_t period) {
  Shape* const shape = ash.shapes.periodic(body, period, SIZE_MAX);
  require(shape, "a body has its period");
  std::vector<std::tuple<std::string, Triple, int64_t>> found;
  for (const auto& [object, count] : ash.shapes.divided(*shape).objects)
    found.emplace_back(ash.shapes.spelt(*object).code, triple_of(object->cycle), count);
  return std::pair(found, shape->is_divided);
}

// Runs cells for `past` generations, and then takes them apart as ash, over one window. It gives
// the copies of each shape, and the division of the cells into bodies. There are no copies if the
// cells are not ash, and there is no answer at all if their envelope is too large.
std::optional<std::pair<Copies, Packed>> dissect(AshAnalysis& ash, const Points& cells,
                                                 int64_t past, int64_t window) {
  ash.plane.load(cells);
  if (!ash.plane.mark_envelope(past, AshAnalysis::kMostMarks)) return std::nullopt;
  const Dissection found = ash.dissect(window);
  if (found == Dissection::kTooLarge) return std::nullopt;
  if (found == Dissection::kNotAsh) ash.bodies.clear();
  // Extents are needed only to find when bodies meet, and bodies of one velocity never do.
  const bool has_one_velocity = std::all_of(ash.bodies.begin(), ash.bodies.end(), [&](Body body) {
    return body.shape->cycle.has_velocity_of(ash.bodies[0].shape->cycle);
  });
  return std::pair(copies_in(ash, /*measures=*/!has_one_velocity), firsts_of(*ash.division));
}

// Cells in the form from which Python builds a tree. Plane n has those whose states have bit n set.
// It is given to `read_runs`, which takes the x, y and length of each run of live cells. So each
// cell becomes a run of one, and is moved to where no coordinate is negative.
std::vector<Packed> planes_of(PointSpan cells) {
  std::vector<std::vector<Triple>> planes(1);
  for (const Point cell : cells)
    each_bit(unsigned(cell.state), [&](size_t bit) {
      planes.resize(std::max(planes.size(), bit + 1));
      planes[bit].push_back({cell.x + kFurthestPoint, cell.y + kFurthestPoint, 1});
    });
  return {planes.begin(), planes.end()};
}

// Runs cells until they are proved to be bodies that never meet, or else gives nothing. The answer
// has three ages (see AshAnalysis), the copies of each shape, and the cells of the ash.
std::optional<std::tuple<Triple, Copies, std::vector<Packed>>> settle(AshAnalysis& ash,
                                                                      const Points& start,
                                                                      int64_t last_age,
                                                                      uint64_t most_steps) {
  if (ash.settle(start, last_age, most_steps) != Fate::kSettles) return std::nullopt;
  const Copies copies = copies_in(ash, /*measures=*/false);
  const std::vector<Packed> planes = planes_of(ash.cells);
  const Triple ages{ash.settling_age(start), ash.ash_age, ash.checked_age};
  return std::tuple(ages, copies, planes);
}

// Binds one of the functions above, `step`, as a method of the kernel. The method takes an
// allowance of work, a memo of shapes and the cells, and then any further arguments of `step`.
template <class Result, class... Arguments>
void bind(nb::class_<Kernel>& kernel, const char* name,
          Result (*step)(AshAnalysis&, const Points&, Arguments...)) {
  kernel.def(name, [step](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes triples,
                          Arguments... arguments) {
    const Points cells = points_of(triples, memo.rule.states());
    return with_analysis(k, most_work, memo,
                         [&](AshAnalysis& ash) { return step(ash, cells, arguments...); });
  });
}

// An integer of Python's, so that bodies may be any distance apart.
struct Integer {
  nb::object value;

  Integer(int64_t small = 0) : value(nb::int_(small)) {}
  Integer(nb::object any) : value(std::move(any)) {}
  Integer operator-() const { return -value; }
  friend Integer operator+(const Integer& a, const Integer& b) { return a.value + b.value; }
  friend Integer operator-(const Integer& a, const Integer& b) { return a.value - b.value; }
  friend Integer operator*(const Integer& a, const Integer& b) { return a.value * b.value; }
  friend bool operator<(const Integer& a, const Integer& b) { return a.value < b.value; }
  friend Integer floor_divided(const Integer& a, int64_t b) {
    return a.value.floor_div(nb::int_(b));
  }
};

void add_body(Encounters<Integer>& encounters, const Triple& cycle, const Extent& extent,
              nb::int_ x, nb::int_ y) {
  require(cycle[0] > 0, "a period is positive");
  const auto& [lows, highs] = extent;
  encounters.add(cycle_of(cycle), {lows, highs}, Integer(x), Integer(y));
}

// The first time, from `start` on, at which two bodies may meet, or else None. Each small step of
// the search is a *tick*, and the ticks are reported to `spend` in batches.
nb::object first_encounter(Encounters<Integer>& encounters, nb::int_ start, nb::callable spend) {
  constexpr int kTicksAtOnce = 1024;
  int ticks = 0;
  const auto tick = [&] {
    ++ticks;
    if (ticks < kTicksAtOnce) return;
    spend(ticks);
    ticks = 0;
  };
  const std::optional<Integer> time = encounters.first(Integer(start), tick);
  spend(ticks);
  return time ? time->value : nb::none();
}

void make_memo(ShapeMemo* self, const Rule& rule, std::vector<Orientation> orientations,
               std::vector<uint32_t> layers, uint32_t neighbours, size_t most_changes) {
  require(layers.size() == size_t(rule.states()), "each state has its layers");
  require(neighbours < kNeighbourhoods, "a neighbourhood has nine cells");
  new (self) ShapeMemo{rule, std::move(orientations), std::move(layers), neighbours, most_changes};
}

}  // namespace

void bind_ash(nb::module_& module, nb::class_<Kernel>& kernel) {
  module.attr("FURTHEST_POINT") = kFurthestPoint;
  module.attr("MOST_CODED_CELLS") = Speller::kMostCells;
  module.attr("MOST_MARKS") = AshAnalysis::kMostMarks;
  nb::class_<ShapeMemo>(module, "ShapeMemo").def("__init__", make_memo, nb::keep_alive<1, 2>());
  nb::class_<Encounters<Integer>>(module, "Encounters")
      .def(nb::init<>())
      .def("add", add_body)
      .def("first", first_encounter);
  kernel.def("points", points);
  kernel.def("clusters", clusters);
  bind(kernel, "envelope_clusters", envelope_clusters);
  bind(kernel, "parts", parts);
  bind(kernel, "cycle", cycle);
  bind(kernel, "code", code);
  bind(kernel, "spelling", spelling);
  bind(kernel, "objects", objects);
  bind(kernel, "dissect", dissect);
  bind(kernel, "settle", settle);
  bind_soups(kernel);
}

}  // namespace hashlife
