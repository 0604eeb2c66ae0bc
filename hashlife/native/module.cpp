// The bindings, typed by _core.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "kernel.hpp"
#include "step/counter.hpp"
#include "step/grid_leap.hpp"
#include "step/leap.hpp"
#include "store/states.hpp"
#include "text/text.hpp"
#include "walks/algebra.hpp"
#include "walks/builder.hpp"
#include "walks/measure.hpp"
#include "walks/shading.hpp"

namespace hashlife {
namespace {

Bits bits_of(const nb::bytes& bytes) { return {std::string(view_of(bytes))}; }
Edges edges_of(const std::array<nb::bytes, 4>& sides) {
  return {bits_of(sides[0]), bits_of(sides[1]), bits_of(sides[2]), bits_of(sides[3])};
}

struct KernelLeap {
  std::optional<Leap> leap;  // Empty once dropped.
  uint64_t kernel;
};

struct KernelCounter {
  Counter counter;
  uint64_t kernel;
};

Quad quad_of(const Kernel& k, const std::array<Node, 4>& nodes) {
  for (const Node& node : nodes) require(node.level == nodes[0].level, "levels differ");
  return {k.square(nodes[0]).id, k.square(nodes[1]).id, k.square(nodes[2]).id,
          k.square(nodes[3]).id};
}

void bind_algebra(nb::class_<Kernel>& kernel) {
  kernel.def("empty", [](Kernel& k, int level) {
    require(level >= kLeafLevel, "below the leaves");
    return k.make([&] { return Square{kEmpty, level}; });
  });
  kernel.def("full", [](Kernel& k, int level) {
    require(level >= kLeafLevel, "below the leaves");
    return k.make([&] { return Square{full(k.store, level), level}; });
  });
  kernel.def("convolved", [](Kernel& k, const Node& a, const Node& b) {
    return k.make([&] { return convolved(k.store, k.square(a), k.square(b)); });
  });
  kernel.def("selected", [](Kernel& k, const Node& node, const std::vector<uint8_t>& states) {
    std::bitset<256> chosen;
    for (const uint8_t state : states) chosen.set(state);
    return k.make([&] { return selected(k.store, k.square(node), chosen); });
  });
  kernel.def("painted", [](Kernel& k, const Node& states, const Node& plain, uint8_t bits) {
    return k.make([&] {
      const int level = std::max(states.level, plain.level + kBlockLevel);
      const Id under = padded(k.store, k.square(states), level).id;
      const Square over = padded(k.store, k.square(plain), level - kBlockLevel);
      return Square{painted(k.store, under, over, bits), level};
    });
  });
  kernel.def("padded", [](Kernel& k, const Node& node, int level) {
    return k.make([&] { return padded(k.store, k.square(node), level); });
  });
  kernel.def("trimmed", [](Kernel& k, const Node& node) {
    return k.make([&] { return trimmed(k.store, k.square(node)); });
  });
  kernel.def("embedded", [](Kernel& k, const Node& node, int level, nb::bytes x, nb::bytes y) {
    require(level >= node.level, "the node does not fit");
    const Bits left = bits_of(x), top = bits_of(y);
    return k.make(
        [&] { return Square{embedded(k.store, k.square(node), level, left, top), level}; });
  });
  kernel.def("combined", [](Kernel& k, const Node& a, const Node& b, SetOperation operation,
                            bool has_states) {
    return k.make([&] {
      const int level = std::max(a.level, b.level);
      const Id first = padded(k.store, k.square(a), level).id;
      const Id second = padded(k.store, k.square(b), level).id;
      return Square{combined(k.store, first, second, level, operation, has_states), level};
    });
  });
  kernel.def("window", [](Kernel& k, const std::array<Node, 4>& four, nb::bytes x, nb::bytes y) {
    const int level = four[0].level;
    const Bits left = bits_of(x), top = bits_of(y);
    return k.make(
        [&] { return Square{window(k.store, quad_of(k, four), level, left, top), level}; });
  });
  kernel.def("joined", [](Kernel& k, const std::array<Node, 4>& four) {
    return k.make([&] { return Square{k.store.join(quad_of(k, four)), four[0].level + 1}; });
  });
  kernel.def("transformed", [](Kernel& k, const Node& node, bool transpose, bool x, bool y,
                               bool has_states) {
    return k.make([&] {
      return Square{transformed(k.store, k.square(node), transpose, x, y, has_states), node.level};
    });
  });
  kernel.def("cropped", [](Kernel& k, const Node& node, const std::array<nb::bytes, 4>& sides) {
    const Edges kept = edges_of(sides);
    return k.make([&] { return Square{cropped(k.store, k.square(node), kept), node.level}; });
  });
}

using StretchTuple = std::tuple<nb::bytes, nb::bytes, int64_t, nb::bytes, int64_t>;

Stretch stretch_of(const StretchTuple& tuple) {
  const auto& [first, last, units, cut, pixel] = tuple;
  require(units > 0 && units < int64_t{1} << 50, "too many pixels");
  return {bits_of(first), bits_of(last), units, bits_of(cut), pixel};
}

template <class Pixel>
using Array = nb::ndarray<Pixel, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class Pixel>
Grid<Pixel> grid_of(const Array<Pixel>& array) {
  return {array.data(), int64_t(array.shape(1)), int64_t(array.shape(0))};
}

template <class Pixel>
void paint_array(Kernel& k, const Node& node, int pixel_level, StretchTuple columns,
                 StretchTuple rows, Array<Pixel> array, std::vector<float> weights) {
  require(weights.empty() || (weights.size() == 256 && pixel_level >= kBlockLevel),
          "each state has a weight");
  require(pixel_level >= 0, "a pixel is at least a cell");
  const Stretch across = stretch_of(columns), down = stretch_of(rows);
  const Grid<Pixel> grid = grid_of(array);
  bool is_begun = false;
  k.measure([&] {
    // A walk that begins again after a collection must not add to what it left.
    if (std::exchange(is_begun, true)) std::fill_n(grid.pixels, grid.width * grid.height, 0);
    paint(k.store, k.square(node), pixel_level, across, down, grid,
          weights.empty() ? nullptr : weights.data());
  });
}

std::optional<uint64_t> if_countable(uint64_t count) {
  return count == kUncountable ? std::nullopt : std::optional(count);
}

void bind_shading(nb::module_& module) {
  module.def(
      "shade",
      [](Array<float> densities, nb::bytes table, int most_company, Array<uint8_t> shades) {
        require(densities.size() == shades.size() && table.size(), "the arrays do not match");
        shade({densities.data(), densities.size()},
              {static_cast<const uint8_t*>(table.data()), table.size()}, shades.data());
        if (most_company) thicken(grid_of(shades), most_company);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().noconvert());
}

void bind_measures(nb::class_<Kernel>& kernel) {
  kernel.def("children", [](Kernel& k, const Node& node) {
    require(node.level > kLeafLevel, "a leaf has no children");
    return k.run([&] {
      const Quad four = k.store.children(k.square(node).id);
      const auto child = [&](Id id) { return k.node({id, node.level - 1}); };
      return std::tuple(child(four.nw), child(four.ne), child(four.sw), child(four.se));
    });
  });
  kernel.def("rows", [](Kernel& k, const Node& node) {
    require(node.level == kLeafLevel, "only a leaf has rows");
    return k.run(
        [&] { return std::to_array(k.store.leaves[index_of(k.square(node).id)].key.rows); });
  });
  kernel.def("population", [](Kernel& k, const Node& node) {
    return if_countable(k.measure([&] { return population(k.store, k.square(node)); }));
  });
  kernel.def("population_within", [](Kernel& k, const Node& node, std::array<nb::bytes, 4> sides) {
    const Edges kept = edges_of(sides);
    return if_countable(
        k.measure([&] { return population_within(k.store, k.square(node), kept); }));
  });
  kernel.def("distinct", [](Kernel& k, const Node& node) {
    return k.measure([&] { return distinct_nodes(k.store, k.square(node)); });
  });
  kernel.def("edges", [](Kernel& k, const Node& node) {
    require(!node.empty, "empty space has no edges");
    const Edges found = k.run([&] { return edges(k.store, k.square(node)); });
    return std::tuple(bytes_of(found.left.bytes), bytes_of(found.top.bytes),
                      bytes_of(found.right.bytes), bytes_of(found.bottom.bytes));
  });
  const auto exact = nb::arg().noconvert();
  kernel.def("paint", paint_array<float>, nb::arg(), nb::arg(), nb::arg(), nb::arg(), exact,
             nb::arg());
  kernel.def("paint", paint_array<uint8_t>, nb::arg(), nb::arg(), nb::arg(), nb::arg(), exact,
             nb::arg());
}

void bind_bulk(nb::class_<Kernel>& kernel) {
  using Runs = nb::ndarray<const int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  kernel.def("read_runs", [](Kernel& k, Runs runs) {
    return k.make([&] {
      constexpr int64_t kSide = int64_t{1} << kWidestLevel;
      Builder builder(k.store);
      int64_t last_x = 0, last_y = 0;
      for (size_t i = 0; i + 3 <= runs.size(); i += 3) {
        const int64_t x = runs(i), y = runs(i + 1), length = runs(i + 2);
        require(y >= last_y && y < kSide && x >= (y == last_y ? last_x : 0) && length > 0 &&
                    length <= kSide - x,
                "runs are in reading order and in range");
        builder.add_run(x, y, length);
        last_x = x + length, last_y = y;
      }
      return builder.finish();
    });
  });
  kernel.def("write_runs", [](Kernel& k, const Node& node, nb::callable write) {
    require(node.level <= kWidestLevel, "too wide to scan");
    k.run([&] { write_runs(k.store, k.square(node), k.flush_to(write)); });
  });
  kernel.def("read_rle", [](Kernel& k, nb::bytes text, size_t start, std::string live,
                            std::string dead, uint32_t x, uint32_t y) {
    const std::string_view view = view_of(text);
    RleBody body;
    const Node node =
        k.make([&] { return (body = read_rle(k.store, view, start, live, dead, x, y)).square; });
    return std::tuple(node, body.has_end_mark, body.width, body.height);
  });
  kernel.def("write_rle", [](Kernel& k, const Node& node, int64_t left, int64_t top,
                             bool has_states, nb::callable write) {
    require(node.level <= kWidestLevel, "too wide to scan");
    k.run([&] { write_rle(k.store, k.square(node), left, top, has_states, k.flush_to(write)); });
  });
  kernel.def("read_macrocell",
             [](Kernel& k, nb::bytes text, size_t start, std::string states, int highest_level) {
               const std::string_view view = view_of(text);
               MacrocellBody body;
               const Node node = k.make([&] {
                 return (body = read_macrocell(k.store, view, start, states, highest_level)).square;
               });
               return std::tuple(node, body.unused_nodes);
             });
  kernel.def("write_macrocell",
             [](Kernel& k, const Node& node, bool has_states, nb::callable write) {
               const Flush flush = k.flush_to(write);
               size_t written = 0;
               k.measure([&] {
                 // A walk that begins again after a collection repeats its chunks.
                 size_t made = 0;
                 write_macrocell(
                     k.store, k.square(node),
                     [&](std::string_view chunk) {
                       if (++made <= written) return;
                       flush(chunk);
                       ++written;
                     },
                     has_states);
               });
             });
}

template <class Operation>
auto landed(Kernel& k, KernelLeap& begun, Operation operation) {
  require(begun.kernel == k.serial && begun.leap, "the leap is another engine's, or dropped");
  return k.run([&]() -> std::optional<std::tuple<Node, std::optional<uint64_t>>> {
    const std::optional<Landing> landing = operation(*begun.leap);
    if ((k.is_in_mid_leap = !landing)) return std::nullopt;
    return std::tuple(k.node(landing->square), landing->short_at);
  });
}

void bind_engine(nb::class_<Kernel>& kernel) {
  kernel.def(nb::init<size_t, int, const std::string&, nb::callable, nb::callable>());
  kernel.def(
      "leap",
      [](Kernel& k, const Node& node, int level, const Rule& rule, nb::bytes less_one,
         Method method) {
        const Bits bits = bits_of(less_one);
        return k.run([&] {
          return KernelLeap{Leap(k.store, k.square(node), level, rule, bits, method), k.serial};
        });
      },
      nb::keep_alive<0, 4>());
  kernel.def("resume", [](Kernel& k, KernelLeap& begun, uint64_t slice) {
    return landed(k, begun, [&](Leap& leap) { return k.leaper.resume(leap, slice); });
  });
  kernel.def("land", [](Kernel& k, KernelLeap& begun) {
    return landed(k, begun, [&](Leap& leap) { return k.leaper.land(leap); });
  });
  using Sides = std::array<int64_t, 4>;
  kernel.def("step_grid",
             [](Kernel& k, const Node& node, const Rule& first, const Rule& second, Sides grid,
                const std::vector<std::tuple<Sides, std::array<int64_t, 6>>>& given,
                uint64_t generations) {
               require(node.level <= Field::kHighestLevel, "too wide for tiles");
               std::vector<Seam> seams;
               for (const auto& [cells, map] : given)
                 seams.push_back({std::bit_cast<Field::Rectangle>(cells), map});
               return k.make([&] {
                 return stepped_on_grid(k.store, k.square(node), k.vector_path, {&first, &second},
                                        std::bit_cast<Field::Rectangle>(grid), seams, generations);
               });
             });
  kernel.def(
      "counter",
      [](Kernel& k, const Rule& rule) {
        return new KernelCounter{{rule, k.vector_path}, k.serial};
      },
      nb::keep_alive<0, 2>());
  using Counts = nb::ndarray<uint64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  kernel.def(
      "count",
      [](Kernel& k, KernelCounter& kept, const Node& node, Counts populations) {
        const int step_log2 = std::countr_zero(populations.size());
        require(kept.kernel == k.serial, "the counter is another engine's");
        require(std::has_single_bit(populations.size()) && step_log2 >= Counter::kLeastStepLog2 &&
                    step_log2 <= Counter::kMostStepLog2,
                "no such step");
        return k.make([&] {
          const Square square =
              padded(k.store, k.square(node), std::max(node.level, step_log2 + 2) + 2);
          return Square{kept.counter.leap(k.store, square, step_log2, populations.data()),
                        square.level - 1};
        });
      },
      nb::arg(), nb::arg(), nb::arg().noconvert());
  kernel.def("work", [](Kernel& k) { return k.work(); });
  kernel.def("borrow", [](Kernel& k, size_t bytes) {
    k.run([&] {
      if (!k.store.lends_freely(bytes)) k.store.trim_populations();
      k.store.with_room([&] { k.store.borrow(bytes); });
    });
  });
  kernel.def("repay", [](Kernel& k, size_t bytes) { k.store.repay(bytes); });
  kernel.def("dismiss_helpers", [](Kernel& k) { k.dismiss_helpers(); });
  kernel.def("collect", [](Kernel& k) { k.run([&] { k.store.collect(); }); });
  kernel.def("check", [](Kernel& k) { k.run([&] { k.store.check(); }); });
  kernel.def("statistics", [](Kernel& k) {
    return std::tuple(k.store.node_count(), k.store.resident_bytes(), k.leaper.solved(),
                      k.store.collections());
  });
}

}  // namespace
}  // namespace hashlife

NB_MODULE(_core, m) {
  using namespace hashlife;
  // A daemon thread or a default engine may rightly outlive the interpreter.
  nb::set_leak_warnings(false);

  m.attr("LEAF_LEVEL") = kLeafLevel;
  m.attr("WIDEST_LEVEL") = kWidestLevel;
  m.def("vector_paths", [] {
    std::vector<std::string> names;
    for (const VectorPath* path : usable_paths()) names.push_back(path->name);
    return names;
  });

  nb::enum_<SetOperation>(m, "SetOperation")
      .value("UNION", SetOperation::kUnion)
      .value("INTERSECTION", SetOperation::kIntersection)
      .value("DIFFERENCE", SetOperation::kDifference)
      .value("SYMMETRIC_DIFFERENCE", SetOperation::kSymmetricDifference);

  nb::enum_<Method>(m, "Method")
      .value("AUTO", Method::kAuto)
      .value("PLAIN", Method::kPlain)
      .value("LAYERS", Method::kLayers)
      .value("TILES", Method::kTiles);

  nb::enum_<Failure>(m, "Failure")
      .value("OUT_OF_MEMORY", Failure::kOutOfMemory)
      .value("MEMORY_REFUSED", Failure::kMemoryRefused)
      .value("IN_USE", Failure::kInUse)
      .value("WORK_SPENT", Failure::kWorkSpent);

  nb::enum_<Flaw>(m, "Flaw")
      .value("UNKNOWN_SYMBOL", Flaw::kUnknownSymbol)
      .value("ZERO_COUNT", Flaw::kZeroCount)
      .value("COUNT_WITHOUT_SYMBOL", Flaw::kCountWithoutSymbol)
      .value("TOO_WIDE", Flaw::kTooWide)
      .value("UNKNOWN_LINE", Flaw::kUnknownLine)
      .value("LARGE_LEAF", Flaw::kLargeLeaf)
      .value("UNDEFINED_NODE", Flaw::kUndefinedNode)
      .value("WRONG_LEVEL", Flaw::kWrongLevel)
      .value("TOO_DEEP", Flaw::kTooDeep)
      .value("UNKNOWN_STATE", Flaw::kUnknownState);

  nb::class_<Rule>(m, "Rule")
      .def("__init__",
           [](Rule* self, nb::bytes next) { new (self) Rule(std::string(view_of(next))); })
      .def("__init__", [](Rule* self, nb::bytes identity, int states, int family, nb::bytes next,
                          uint32_t neighbourhood, nb::bytes tree) {
        const auto* const entries = static_cast<const uint32_t*>(tree.data());
        new (self)
            Rule(std::string(view_of(identity)), states, StateFamily(family & 3),
                 std::string(view_of(next)), neighbourhood, {entries, entries + tree.size() / 4});
      });

  nb::class_<Node>(m, "Node")
      .def_ro("level", &Node::level)
      .def("__bool__", [](const Node& node) { return !node.empty; })
      .def("__hash__",
           [](const Node& node) { return reinterpret_cast<intptr_t>(node.pin.get()) / 16; })
      .def(
          "__eq__",
          [](const Node& a, const Node& b) { return a.pin == b.pin && a.level == b.level; },
          nb::is_operator());

  nb::class_<KernelLeap>(m, "Leap").def("drop", [](KernelLeap& begun) { begun.leap.reset(); });

  nb::class_<KernelCounter>(m, "Counter");

  nb::class_<Kernel> kernel(m, "Kernel");
  bind_engine(kernel);
  bind_algebra(kernel);
  bind_measures(kernel);
  bind_bulk(kernel);
  bind_shading(m);
  bind_ash(m, kernel);
}
