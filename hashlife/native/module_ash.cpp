// The bindings of the ash analysis, typed by _core.pyi. Cells come and go as pairs of 64-bit
// integers, in reading order.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "ash/parts.hpp"
#include "ash/soups.hpp"
#include "kernel.hpp"
#include "walks/scanner.hpp"

namespace hashlife {
namespace {

using Triple = std::array<int64_t, 3>;
using Extent = std::pair<std::array<int64_t, kOctagonAxes>, std::array<int64_t, kOctagonAxes>>;

Triple triple_of(const Cycle& cycle) { return {cycle.period, cycle.dx, cycle.dy}; }
Cycle cycle_of(const Triple& triple) { return {triple[0], triple[1], triple[2]}; }

template <class Item>
nb::bytes packed(const std::vector<Item>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(Item));
}

Points points_of(const nb::bytes& bytes, int64_t furthest = kFurthestPoint) {
  Points cells(bytes.size() / sizeof(Point));
  std::copy_n(bytes.c_str(), cells.size() * sizeof(Point), reinterpret_cast<char*>(cells.data()));
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto [x, y] = cells[i];
    require(
        -furthest < std::min(x, y) && std::max(x, y) < furthest && (!i || cells[i - 1] < cells[i]),
        "cells are in reading order and in range");
  }
  return cells;
}

// Measured from the node's corner.
Points points_of(Kernel& k, const Node& node) {
  require(int64_t{1} << std::min(node.level, kWidestLevel) < kFurthestPoint, "too wide to analyse");
  Points cells;
  auto add = [&](int64_t x, int64_t y, int64_t length) {
    for (int64_t i = 0; i < length; ++i) cells.push_back({x + i, y});
  };
  scan_runs(k.store, k.square(node), add);
  return cells;
}

// For each cell, the index of the first cell of its part.
std::vector<int64_t> firsts_of(const Division& division) {
  std::vector<int64_t> starts, firsts;
  for (const uint32_t label : division.labels) {
    if (label == starts.size()) starts.push_back(int64_t(firsts.size()));
    firsts.push_back(starts[label]);
  }
  return firsts;
}

// The bodies of one shape.
struct Copies {
  Points cells;
  Cycle cycle;
  Extent extent;
  std::vector<int64_t> firsts;
};

std::vector<Copies> copies_in(AshAnalysis& analysis, bool measures) {
  const Points& cells = analysis.cells;
  std::vector<Copies> all;
  std::map<const Shape*, size_t> numbers;
  for (const auto& [shape, place] : analysis.bodies) {
    const auto [entry, is_new] = numbers.emplace(shape, all.size());
    if (is_new) {
      const Octagon<int64_t> extent =
          measures ? *analysis.shapes.measured(*shape).extent : Octagon<int64_t>{};
      all.push_back({shape->cells, shape->cycle, {extent.lows, extent.highs}, {}});
    }
    all[entry->second].firsts.push_back(std::lower_bound(cells.begin(), cells.end(), place) -
                                        cells.begin());
  }
  return all;
}

nb::list listed(const std::vector<Copies>& all) {
  nb::list list;
  for (const Copies& each : all)
    list.append(
        nb::make_tuple(packed(each.cells), triple_of(each.cycle), each.extent, each.firsts));
  return list;
}

template <class Operation>
auto analyse(Kernel& k, ShapeMemo& memo, double most_work, Operation operation) {
  return k.analyse(most_work, [&](Meter& meter) {
    const struct Trimming {
      ShapeMemo& memo;
      ~Trimming() { memo.trim(); }
    } afterwards{memo};
    AshAnalysis analysis(memo, k.vector_path, meter);
    return operation(analysis);
  });
}

void bind_divisions(nb::class_<Kernel>& kernel) {
  kernel.def("clusters",
             [](Kernel& k, double most_work, nb::bytes pairs, const std::vector<Triple>& rows) {
               const Points cells = points_of(pairs, int64_t{1} << 61);
               return packed(k.analyse(most_work, [&](Meter& meter) {
                 Segments halo, each;
                 for (const auto& [y, first, last] : rows) halo.push_back({y, first, last});
                 for (const auto [x, y] : cells) each.push_back({y, x, x});
                 return firsts_of(Clusters().divide(cells, each, halo, meter));
               }));
             });
  kernel.def("envelope_clusters", [](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes pairs,
                                     int64_t generations) {
    const Points cells = points_of(pairs);
    const auto [firsts, marks] = k.analyse(most_work, [&](Meter& meter) {
      Plane plane(memo.rule, k.vector_path, meter);
      plane.load(cells);
      plane.sweep(generations, SIZE_MAX);
      Segments envelope;
      plane.read_marks(envelope);
      return std::pair(firsts_of(Clusters().divide(cells, envelope, kWithinReach, meter)),
                       plane.mark_count());
    });
    return std::pair(packed(firsts), marks);
  });
  kernel.def(
      "parts",
      [](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes pairs,
         std::optional<Triple> cycle) {
        const Points cells = points_of(pairs, 1 << 29);
        const auto parts = k.analyse(most_work, [&](Meter& meter) {
          return parts_of(cells, cycle ? std::optional(cycle_of(*cycle)) : std::nullopt,
                          memo.most_changes, memo.neighbourhoods, meter);
        });
        return parts ? std::optional(packed(firsts_of(*parts))) : std::nullopt;
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

void bind_shapes(nb::class_<Kernel>& kernel) {
  kernel.def("cycle", [](Kernel& k, double most_work, ShapeMemo& memo, const Node& node,
                         int64_t longest, size_t most_cells) {
    return analyse(k, memo, most_work, [&](AshAnalysis& analysis) {
      const Shape* const shape = analysis.shapes.periodic(points_of(k, node), longest, most_cells);
      return shape ? std::optional(triple_of(shape->cycle)) : std::nullopt;
    });
  });
  kernel.def("code", [](Kernel& k, double most_work, ShapeMemo& memo, const Node& node) {
    return analyse(k, memo, most_work, [&](AshAnalysis& analysis) {
      Shape* const shape = analysis.shapes.periodic(points_of(k, node), Speller::kLongestPeriod,
                                                    Speller::kMostCells);
      return shape ? std::optional(analysis.shapes.spelt(*shape).code) : std::nullopt;
    });
  });
  kernel.def("spelling", [](Kernel& k, double most_work, ShapeMemo& memo, const Node& node) {
    return k.analyse(most_work, [&](Meter&) {
      Speller speller(memo.orientations);
      speller.show(points_of(k, node));
      return speller.best();
    });
  });
  kernel.def("objects", [](Kernel& k, double most_work, ShapeMemo& memo,
                           const std::vector<std::tuple<nb::bytes, int64_t, int64_t>>& given) {
    std::vector<std::tuple<Points, int64_t, int64_t>> bodies;
    for (const auto& [pairs, period, number] : given)
      bodies.emplace_back(points_of(pairs), period, number);
    return analyse(k, memo, most_work, [&](AshAnalysis& analysis) {
      std::map<std::pair<std::string, Triple>, int64_t> counts;
      bool is_complete = true;
      for (const auto& [cells, period, number] : bodies) {
        Shape* const shape = analysis.shapes.periodic(cells, period, SIZE_MAX);
        require(shape, "a body has its period");
        is_complete &= analysis.shapes.divided(*shape).is_divided;
        for (const auto& [object, count] : shape->objects)
          counts[{analysis.shapes.spelt(*object).code, triple_of(object->cycle)}] += number * count;
      }
      return std::pair(std::vector<std::pair<std::pair<std::string, Triple>, int64_t>>(
                           counts.begin(), counts.end()),
                       is_complete);
    });
  });
}

void bind_proofs(nb::class_<Kernel>& kernel) {
  kernel.def("points", [](Kernel& k, const Node& node) {
    return packed(k.run([&] { return points_of(k, node); }));
  });
  kernel.def("dissect", [](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes pairs,
                           int64_t past, int64_t window) {
    const Points cells = points_of(pairs);
    std::vector<Copies> copies;
    std::vector<int64_t> firsts;
    const Dissection found = analyse(k, memo, most_work, [&](AshAnalysis& analysis) {
      analysis.plane.load(cells);
      if (!analysis.plane.sweep(past, AshAnalysis::kMostMarks)) return Dissection::kTooLarge;
      const Dissection found = analysis.dissect(window);
      if (found != Dissection::kAsh) return found;
      const bool has_one_velocity =
          std::all_of(analysis.bodies.begin(), analysis.bodies.end(), [&](const Body& body) {
            return body.shape->cycle.keeps_pace_with(analysis.bodies[0].shape->cycle);
          });
      copies = copies_in(analysis, !has_one_velocity), firsts = firsts_of(*analysis.division);
      return found;
    });
    return std::tuple(found, listed(copies), packed(firsts));
  });
  kernel.def("settle", [](Kernel& k, double most_work, ShapeMemo& memo, const Node& node,
                          int64_t last_age, uint64_t most_steps) {
    std::vector<Copies> copies;
    std::vector<Triple> runs;
    const auto ages =
        analyse(k, memo, most_work, [&](AshAnalysis& analysis) -> std::optional<Triple> {
          const Points start = points_of(k, node);
          if (analysis.settle(start, last_age, most_steps) != Fate::kSettles) return std::nullopt;
          copies = copies_in(analysis, false), runs.clear();
          for (const auto [x, y] : analysis.cells)
            runs.push_back({x + kFurthestPoint, y + kFurthestPoint, 1});
          return Triple{analysis.settling_age(start), analysis.ash_age, analysis.checked_age};
        });
    return std::tuple(ages, listed(copies), packed(runs));
  });
  kernel.def("soups",
             [](Kernel& k, double most_work, ShapeMemo& memo, nb::bytes digests,
                const std::vector<nb::bytes>& places, uint64_t most_steps, int64_t long_age) {
               require(places.size() == 8 * Haul::kDigestBytes, "each bit has its cells");
               std::vector<Points> cells_of_bits;
               for (const nb::bytes& pairs : places) cells_of_bits.push_back(points_of(pairs));
               const std::string_view view = view_of(digests);
               const Haul haul = analyse(k, memo, most_work, [&](AshAnalysis& analysis) {
                 return haul_of(view, cells_of_bits, most_steps, long_age, memo, analysis);
               });
               nb::dict census;
               for (const auto& [code, tally] : haul.census)
                 census[code.c_str()] = std::pair(tally.count, tally.soups);
               return std::tuple(census, haul.longest, haul.unsettled);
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

void bind_encounters(nb::module_& module) {
  using Any = Encounters<Integer>;
  nb::class_<Any>(module, "Encounters")
      .def(nb::init<>())
      .def("add",
           [](Any& self, const Triple& cycle, const Extent& extent, nb::int_ x, nb::int_ y) {
             require(cycle[0] > 0, "a period is positive");
             self.add(cycle_of(cycle), {extent.first, extent.second}, Integer(x), Integer(y));
           })
      .def("first", [](Any& self, nb::int_ start, nb::callable spend) -> nb::object {
        constexpr int kTicksAtOnce = 1024;
        int ticks = 0;
        const auto time = self.first(Integer(start), [&] {
          if (++ticks == kTicksAtOnce) spend(std::exchange(ticks, 0));
        });
        spend(ticks);
        return time ? time->value : nb::none();
      });
}

}  // namespace

void bind_ash(nb::module_& module, nb::class_<Kernel>& kernel) {
  module.attr("FURTHEST_POINT") = kFurthestPoint;
  module.attr("MOST_CODED_CELLS") = Speller::kMostCells;
  module.attr("MOST_MARKS") = AshAnalysis::kMostMarks;
  nb::enum_<Dissection>(module, "Dissection")
      .value("ASH", Dissection::kAsh)
      .value("NOT_ASH", Dissection::kNotAsh)
      .value("TOO_LARGE", Dissection::kTooLarge);
  nb::class_<ShapeMemo>(module, "ShapeMemo")
      .def(
          "__init__",
          [](ShapeMemo* self, const Rule& rule, std::vector<Orientation> orientations,
             size_t most_changes) {
            new (self) ShapeMemo{rule, std::move(orientations), most_changes};
          },
          nb::keep_alive<1, 2>());
  bind_divisions(kernel);
  bind_shapes(kernel);
  bind_proofs(kernel);
  bind_encounters(module);
}

}  // namespace hashlife
