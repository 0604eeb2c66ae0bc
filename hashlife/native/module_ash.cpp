// The bindings of the ash analysis, typed by _core.pyi. Cells come and go as pairs of 64-bit
// integers, in reading order.
#include <map>

#include "ash/soups.hpp"
#include "kernel.hpp"
#include "walks/scanner.hpp"

namespace hashlife {

// The items of a vector, which Python is given as bytes.
struct Packed {
  template <class Item>
  Packed(const std::vector<Item>& items)
      : bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)) {}
  std::string bytes;
};

}  // namespace hashlife

template <>
struct nanobind::detail::type_caster<hashlife::Packed> {
  static constexpr auto Name = const_name("bytes");
  static handle from_cpp(const hashlife::Packed& packed, rv_policy, cleanup_list*) noexcept {
    return PyBytes_FromStringAndSize(packed.bytes.data(), Py_ssize_t(packed.bytes.size()));
  }
};

namespace hashlife {
namespace {

// Python takes and gives a cycle as its period, dx and dy, and an extent as its lows and highs.
using Triple = std::array<int64_t, 3>;
using Extent = std::pair<std::array<int64_t, kOctagonAxes>, std::array<int64_t, kOctagonAxes>>;

Triple triple_of(const Cycle& cycle) { return {cycle.period, cycle.dx, cycle.dy}; }
Cycle cycle_of(const Triple& triple) { return {triple[0], triple[1], triple[2]}; }

Points points_of(const nb::bytes& bytes, int64_t furthest = kFurthestPoint) {
  Points cells(bytes.size() / sizeof(Point));
  std::copy_n(bytes.c_str(), cells.size() * sizeof(Point), reinterpret_cast<char*>(cells.data()));
  const auto is_out_of_order = [](Point a, Point b) { return !(a < b); };
  require(std::adjacent_find(cells.begin(), cells.end(), is_out_of_order) == cells.end(),
          "cells are in reading order");
  for (const auto [x, y] : cells)
    require(-furthest < std::min(x, y) && std::max(x, y) < furthest, "cells are in range");
  return cells;
}

// For each cell, the index of the first cell of its part.
Packed firsts_of(const Division& division) {
  std::vector<int64_t> starts;  // For each part.
  std::vector<int64_t> firsts;
  for (const uint32_t label : division.labels) {
    if (label == starts.size()) starts.push_back(int64_t(firsts.size()));
    firsts.push_back(starts[label]);
  }
  return firsts;
}

// For each shape among the bodies: its cells, cycle and extent, and the first cell of each copy.
using Copies = std::vector<std::tuple<Packed, Triple, Extent, std::vector<int64_t>>>;

// Without `measures`, the extents are left as zeros.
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

Packed points(Kernel& k, const Node& node) {
  Points cells;
  auto add = [&](int64_t x, int64_t y, int64_t length) {
    for (int64_t i = 0; i < length; ++i) cells.push_back({x + i, y});
  };
  k.run([&] { scan_runs(k.store, k.square(node), add); });
  return cells;
}

Packed clusters(Kernel& k, double most_work, nb::bytes pairs, const std::vector<Triple>& rows) {
  const Points cells = points_of(pairs, int64_t{1} << 61);
  return k.analyse(most_work, [&](Meter& meter) {
    Segments halo;
    for (const auto& [y, first, last] : rows) halo.push_back({y, first, last});
    Segments envelope;  // It is just the cells themselves.
    for (const auto [x, y] : cells) envelope.push_back({y, x, x});
    return firsts_of(Clusters().divide(cells, envelope, halo, meter));
  });
}

auto envelope_clusters(AshAnalysis& ash, const Points& cells, int64_t generations) {
  ash.plane.load(cells);
  ash.plane.mark_envelope(generations, SIZE_MAX);
  return std::pair(firsts_of(ash.divided_by_marks(cells)), ash.plane.mark_count());
}

// With a period of 0, the cells need have no cycle, and are divided for just one generation.
std::optional<Packed> parts(AshAnalysis& ash, const Points& cells, Triple given) {
  for (const auto [x, y] : cells) require(std::max(std::abs(x), std::abs(y)) < 1 << 29, "too wide");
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
  Speller speller(ash.shapes.memo.orientations);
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

// It gives nothing if there are too many marks, and no copies if the cells are not ash.
std::optional<std::pair<Copies, Packed>> dissect(AshAnalysis& ash, const Points& cells,
                                                 int64_t past, int64_t window) {
  ash.plane.load(cells);
  if (!ash.plane.mark_envelope(past, AshAnalysis::kMostMarks)) return std::nullopt;
  const Dissection found = ash.dissect(window);
  if (found == Dissection::kTooLarge) return std::nullopt;
  if (found == Dissection::kNotAsh) ash.bodies.clear();
  const bool has_one_velocity = std::all_of(ash.bodies.begin(), ash.bodies.end(), [&](Body body) {
    return body.shape->cycle.has_velocity_of(ash.bodies[0].shape->cycle);
  });
  return std::pair(copies_in(ash, /*measures=*/!has_one_velocity), firsts_of(*ash.division));
}

std::optional<std::tuple<Triple, Copies, Packed>> settle(AshAnalysis& ash, const Points& start,
                                                         int64_t last_age, uint64_t most_steps) {
  if (ash.settle(start, last_age, most_steps) != Fate::kSettles) return std::nullopt;
  const Copies copies = copies_in(ash, /*measures=*/false);
  // The runs are for `read_runs`, so they are moved to where no coordinate is negative.
  std::vector<Triple> runs;
  for (const auto [x, y] : ash.cells) runs.push_back({x + kFurthestPoint, y + kFurthestPoint, 1});
  const Triple ages{ash.settling_age(start), ash.ash_age, ash.checked_age};
  return std::tuple(ages, copies, Packed(runs));
}

auto soups(Kernel& k, double most_work, ShapeMemo& memo, nb::bytes digests,
           const std::vector<nb::bytes>& places, uint64_t most_steps, int64_t long_age) {
  require(places.size() == 8 * Haul::kDigestBytes, "each bit has its cells");
  std::vector<Points> cells_of_bits;
  for (const nb::bytes& pairs : places) cells_of_bits.push_back(points_of(pairs));
  const std::string_view view = view_of(digests);
  const Haul haul = k.analyse(most_work, [&](Meter& meter) {
    AshAnalysis ash(memo, k.vector_path, meter);
    return haul_of(view, cells_of_bits, most_steps, long_age, ash);
  });
  nb::dict census;
  for (const auto& [name, found] : haul.census)
    census[name.c_str()] = std::pair(found.count, found.soups);
  return std::tuple(census, haul.longest, haul.unsettled);
}

// Binds a part of the analysis as a method, which takes an allowance of work, a memo and cells
// before the part's own arguments.
template <class Result, class... Arguments>
void bind(nb::class_<Kernel>& kernel, const char* name,
          Result (*step)(AshAnalysis&, const Points&, Arguments...)) {
  kernel.def(name, [step](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes pairs,
                          Arguments... arguments) {
    const Points cells = points_of(pairs);
    return k.analyse(most_work, [&](Meter& meter) {
      AshAnalysis ash(memo, k.vector_path, meter);
      return step(ash, cells, arguments...);
    });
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
               size_t most_changes) {
  new (self) ShapeMemo{rule, std::move(orientations), most_changes};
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
  kernel.def("soups", soups);
  bind(kernel, "envelope_clusters", envelope_clusters);
  bind(kernel, "parts", parts);
  bind(kernel, "cycle", cycle);
  bind(kernel, "code", code);
  bind(kernel, "spelling", spelling);
  bind(kernel, "objects", objects);
  bind(kernel, "dissect", dissect);
  bind(kernel, "settle", settle);
}

}  // namespace hashlife
