// The kernel's bindings for Python. _core.pyi gives their types, and says what each does.
//
// Python holds a square as a `Node`. `k.square` turns that into a `Square`, and `k.node` does the
// reverse. An operation on the store goes through one of three methods, which let go of the GIL:
//
//     k.run       runs the operation once.
//     k.make      is for an operation that makes a square, and returns that as a Node.
//     k.measure   is for one that only reads the tree, though it may borrow memory.
//
// If the store fills up, the last two collect it, and then begin the operation again.
#include <nanobind/ndarray.h>

#include "kernel.hpp"
#include "leaf/transition_table.hpp"
#include "step/counter.hpp"
#include "step/grid_leap.hpp"
#include "store/states.hpp"
#include "walks/builder.hpp"
#include "walks/gatherer.hpp"
#include "walks/measure.hpp"
#include "walks/painting.hpp"
#include "walks/shading.hpp"

namespace hashlife {
namespace {

// A leap, a counter and a gatherer each carry the serial number of the kernel that they belong to.
struct KernelLeap {
  std::optional<Leap> leap;  // Empty once dropped.
  uint64_t kernel;
};

struct KernelCounter {
  Counter counter;
  uint64_t kernel;
};

struct KernelGatherer {
  Gatherer gatherer;
  uint64_t kernel;
};

// Given<T> is the type that Python passes where a walk takes a T. It is T itself, but for the three
// cases below. Kernel::taken converts what is given into what the walk takes.
template <class Argument>
struct GivenFor {
  using Type = Argument;
};
template <>
struct GivenFor<Square> {
  using Type = Node;
};
template <>
struct GivenFor<Four> {
  using Type = std::array<Node, 4>;
};
template <>
struct GivenFor<Flush> {
  using Type = nb::callable;
};
template <class Argument>
using Given = typename GivenFor<std::decay_t<Argument>>::Type;

// Binds a *walk*, which is a function whose first argument is the store, as a method of the kernel.
// A walk that returns a square may make nodes, and any other only reads.
template <class Result, class... Arguments>
void bind(nb::class_<Kernel>& kernel, const char* name, Result (*walk)(Store&, Arguments...)) {
  kernel.def(name, [walk](Kernel& k, const Given<Arguments>&... arguments) {
    const auto operation = [&] { return walk(k.store, k.taken(arguments)...); };
    if constexpr (std::is_same_v<Result, Square>)
      return k.make(operation);
    else
      return k.measure(operation);
  });
}

void bind_walks(nb::class_<Kernel>& kernel) {
  bind(kernel, "empty", empty);
  bind(kernel, "full", full);
  bind(kernel, "joined", joined);
  bind(kernel, "padded", padded);
  bind(kernel, "trimmed", trimmed);
  bind(kernel, "embedded", embedded);
  bind(kernel, "cutout", cutout);
  bind(kernel, "cropped", cropped);
  bind(kernel, "transformed", transformed);
  bind(kernel, "combined", combined);
  bind(kernel, "convolved", convolved);
  bind(kernel, "selected", selected);
  bind(kernel, "painted", painted);
  bind(kernel, "population", population);
  bind(kernel, "population_within", population_within);
  bind(kernel, "distinct", distinct_nodes);
  bind(kernel, "edges", edges);
  bind(kernel, "write_runs", write_runs);
  bind(kernel, "write_rle", write_rle);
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
    return k.run([&] { return std::to_array(k.store.cells(k.square(node).id).rows); });
  });
}

// A ShownRange says which columns, or which rows, of a square a picture shows. Python gives its
// fields in order, and walks/painting.hpp explains them. `Bits` is a number of any size.
using GivenRange = std::tuple<Bits, Bits, int64_t, Bits, int64_t>;

ShownRange range_of(const GivenRange& given) {
  const auto& [first, last, units, cut, pixel] = given;
  require(units > 0 && units < (int64_t{1} << 50), "too many pixels");
  return {first, last, units, cut, pixel};
}

template <class Pixel>
using Array = nb::ndarray<Pixel, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class Pixel>
Grid<Pixel> grid_of(const Array<Pixel>& array) {
  return {array.data(), int64_t(array.shape(1)), int64_t(array.shape(0))};
}

// Fills an array of zeros with the share of each pixel that is alive. A pixel is 2^pixel_level bits
// of the tree wide. `weights` is empty for two states. Otherwise it says how much each state
// counts, and a pixel must be at least as wide as the block of bits that holds one cell.
template <class Pixel>
void paint_array(Kernel& k, const Node& node, int pixel_level, GivenRange columns, GivenRange rows,
                 Array<Pixel> array, std::vector<float> weights) {
  require(weights.empty() || (weights.size() == kMostStates && pixel_level >= kBlockLevel),
          "each state has a weight");
  require(pixel_level >= 0, "a pixel is at least a cell");
  const ShownRange across = range_of(columns);
  const ShownRange down = range_of(rows);
  const Grid<Pixel> grid = grid_of(array);
  bool has_begun = false;
  k.measure([&] {
    // A walk that begins again after a collection must not add to what it left.
    if (has_begun) std::fill_n(grid.pixels, grid.width * grid.height, 0);
    has_begun = true;
    paint(k.store, k.square(node), pixel_level, across, down, grid,
          weights.empty() ? nullptr : weights.data());
  });
}

// Turns a picture's densities into shades, by looking each up in a table. Unless `most_lit` is 0,
// each pixel with no more than that many lit ones near it is then thickened, to be easier to see.
void shade_array(Array<float> densities, nb::bytes table, int most_lit, Array<uint8_t> shades) {
  require(densities.size() == shades.size() && table.size(), "the arrays do not match");
  shade({densities.data(), densities.size()},
        {static_cast<const uint8_t*>(table.data()), table.size()}, shades.data());
  if (most_lit) thicken(grid_of(shades), most_lit);
}

template <class Item>
using Vector = nb::ndarray<Item, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Node node_of_runs(Kernel& k, Vector<const int64_t> runs) {
  return k.make([&] { return read_runs(k.store, {runs.data(), runs.size()}); });
}

auto node_of_rle(Kernel& k, nb::bytes text, size_t start, std::string states, uint32_t x,
                 uint32_t y) {
  const std::string_view view = view_of(text);
  RleBody body;
  const Node node = k.make([&] {
    body = read_rle(k.store, view, start, states, x, y);
    return body.square;
  });
  return std::tuple(node, body.has_end_mark, body.width, body.height);
}

auto node_of_macrocell(Kernel& k, nb::bytes text, size_t start, std::string states,
                       int highest_level) {
  const std::string_view view = view_of(text);
  MacrocellBody body;
  const Node node = k.make([&] {
    body = read_macrocell(k.store, view, start, states, highest_level);
    return body.square;
  });
  return std::tuple(node, body.unused_nodes);
}

// Passes the node lines of a macrocell file to `write`, in chunks. If the walk begins again after a
// collection, it makes the same chunks again, so those that were already written are skipped.
void write_node_as_macrocell(Kernel& k, const Node& node, bool has_states, nb::callable write) {
  const Flush write_chunk = k.taken(write);
  size_t made = 0;
  size_t written = 0;
  const Flush write_if_new = [&](std::string_view chunk) {
    ++made;
    if (made <= written) return;
    write_chunk(chunk);
    ++written;
  };
  k.measure([&] {
    made = 0;
    write_macrocell(k.store, k.square(node), write_if_new, has_states);
  });
}

void bind_texts(nb::class_<Kernel>& kernel) {
  kernel.def("read_runs", node_of_runs);
  kernel.def("read_rle", node_of_rle);
  kernel.def("read_macrocell", node_of_macrocell);
  kernel.def("write_macrocell", write_node_as_macrocell);
}

// Runs an operation on a leap, which may or may not bring it to a *landing*, where it ends. Python
// gets None if it does not. Otherwise it gets the square, and the generations that the leap has
// gone if it stopped short.
auto landed(Kernel& k, KernelLeap& begun, auto operation) {
  require(begun.kernel == k.serial && begun.leap, "the leap is another engine's, or dropped");
  return k.run([&]() -> std::optional<std::tuple<Node, std::optional<uint64_t>>> {
    const std::optional<Landing> landing = operation(*begun.leap);
    k.is_in_mid_leap = !landing;  // This keeps the helper threads for the next slice.
    if (!landing) return std::nullopt;
    return std::tuple(k.node(landing->square), landing->short_at);
  });
}

// A *seam* is some cells at an edge of a bounded grid, with where they are seen from the other
// side. Python gives a seam, and a rectangle, as the numbers in their fields, in order.
using GivenSeam = std::array<int64_t, 10>;
using GivenRectangle = std::array<int64_t, 4>;

// Runs a bounded grid, with the two rules taking turns. It stops short once a cell is alive in
// `watched`, so it returns the generations that it ran as well as the square.
std::tuple<Node, uint64_t> step_grid(Kernel& k, const Node& node, const Rule& first,
                                     const Rule& second, GivenRectangle grid,
                                     const std::vector<GivenSeam>& given, GivenRectangle watched,
                                     uint64_t generations) {
  require(node.level <= Field::kHighestLevel, "too wide for tiles");
  std::vector<Seam> seams;
  for (const auto& numbers : given) seams.push_back(std::bit_cast<Seam>(numbers));
  std::array<const Rule*, 2> rules = {&first, &second};
  if (first.has_states() || second.has_states()) {
    require(first.table() == second.table(), "only rules of two states take turns");
    rules.fill(k.run([&] { return &k.leaper.runnable(first); }));
  }
  SteppedGrid stepped;
  const Node later = k.make([&] {
    stepped = stepped_on_grid(k.store, k.square(node), k.vector_path, rules,
                              std::bit_cast<Field::Rectangle>(grid), seams,
                              std::bit_cast<Field::Rectangle>(watched), generations);
    return stepped.square;
  });
  return {later, stepped.age};
}

// Advances a square by as many generations as `populations` has entries, and adds the population of
// each generation to its entry.
Node count(Kernel& k, KernelCounter& kept, const Node& node, Vector<uint64_t> populations) {
  require(kept.kernel == k.serial, "the counter is another engine's");
  const std::span counts(populations.data(), populations.size());
  return k.make([&] { return kept.counter.leap(k.store, k.square(node), counts); });
}

void bind_gatherers(nb::module_& m, nb::class_<Kernel>& kernel) {
  nb::class_<KernelGatherer>(m, "Gatherer").def("gathered", [](const KernelGatherer& kept) {
    return kept.gatherer.gathered();
  });
  kernel.def("gatherer", [](Kernel& k, nb::bytes table, int states, std::vector<uint8_t> live) {
    return new KernelGatherer{{std::string(view_of(table)), states, live}, k.serial};
  });
  kernel.def("gather", [](Kernel& k, KernelGatherer& kept, const Node& node, int generations_log2,
                          bool is_background_alive) {
    require(kept.kernel == k.serial, "the gatherer is another engine's");
    return k.make([&] {
      return kept.gatherer.leap(k.store, k.square(node), generations_log2, is_background_alive);
    });
  });
}

// A binding may list one of these for each argument. nanobind may pass a converted copy of a kAny
// argument, but never of a kExact one. An array that is written to must therefore be kExact.
const auto kAny = nb::arg();
const auto kExact = nb::arg().noconvert();

void bind_engine(nb::class_<Kernel>& kernel) {
  kernel.def(nb::init<size_t, int, const std::string&, nb::callable, nb::callable>());
  const auto leap = [](Kernel& k, const Node& node, int level, const Rule& rule,
                       Bits generations_less_one, Method method) {
    return k.run([&] {
      return KernelLeap{Leap(k.store, k.square(node), level, rule, generations_less_one, method),
                        k.serial};
    });
  };
  // A leap refers to its rule, and so does a counter. keep_alive<0, n> keeps argument n alive for
  // as long as the value that is returned. The kernel itself is argument 1.
  kernel.def("leap", leap, nb::keep_alive<0, 4>());
  kernel.def("resume", [](Kernel& k, KernelLeap& begun, uint64_t slice) {
    return landed(k, begun, [&](Leap& leap) { return k.leaper.resume(leap, slice); });
  });
  kernel.def("land", [](Kernel& k, KernelLeap& begun) {
    return landed(k, begun, [&](Leap& leap) { return k.leaper.land(leap); });
  });
  kernel.def("step_grid", step_grid);
  const auto counter = [](Kernel& k, const Rule& rule) {
    return new KernelCounter{{rule, k.vector_path}, k.serial};
  };
  kernel.def("counter", counter, nb::keep_alive<0, 2>());
  kernel.def("count", count, kAny, kAny, kExact);
  kernel.def("paint", paint_array<float>, kAny, kAny, kAny, kAny, kExact, kAny);
  kernel.def("paint", paint_array<uint8_t>, kAny, kAny, kAny, kAny, kExact, kAny);
  kernel.def("work", [](Kernel& k) { return k.work(); });
  kernel.def("borrow", [](Kernel& k, size_t bytes) {
    k.run([&] {
      // Small loans do not count against the limit. Before one that does, the cache of populations
      // is dropped if it has grown large.
      if (!k.store.lends_freely(bytes)) k.store.trim_populations();
      k.store.with_room([&] { k.store.borrow(bytes); });
    });
  });
  kernel.def("repay", [](Kernel& k, size_t bytes) { k.store.repay(bytes); });
  kernel.def("dismiss_helpers", [](Kernel& k) { k.dismiss_helpers(); });
  kernel.def("collect", [](Kernel& k) {
    k.run([&] {
      k.leaper.give_up_cubes();
      k.store.collect();
    });
  });
  kernel.def("check", [](Kernel& k) { k.run([&] { k.store.check(); }); });
  kernel.def("statistics", [](Kernel& k) {
    return std::tuple(k.store.node_count(), k.store.resident_bytes() + k.leaper.cube_bytes(),
                      k.leaper.solved(), k.store.collections());
  });
  kernel.def("solved", [](Kernel& k) {
    const auto [squares, batches] = k.leaper.by_squares();
    return std::tuple(squares, batches, k.leaper.cubes_solved());
  });
}

void bind_enums(nb::module_& m) {
  nb::enum_<SetOperation>(m, "SetOperation")
      .value("UNION", SetOperation::kUnion)
      .value("INTERSECTION", SetOperation::kIntersection)
      .value("DIFFERENCE", SetOperation::kDifference)
      .value("SYMMETRIC_DIFFERENCE", SetOperation::kSymmetricDifference);

  nb::enum_<Method>(m, "Method")
      .value("AUTO", Method::kAuto)
      .value("PLAIN", Method::kPlain)
      .value("LAYERS", Method::kLayers)
      .value("TILES", Method::kTiles)
      .value("CUBES", Method::kCubes);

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
}

// Python's Transitions. The kernel shares what this points to, and may outlast Python's object.
struct SharedTransitions {
  std::shared_ptr<const Transitions> shared;
};

std::vector<uint32_t> numbers_in(const nb::bytes& bytes) {
  const auto* const numbers = static_cast<const uint32_t*>(bytes.data());
  return {numbers, numbers + bytes.size() / sizeof(uint32_t)};
}

SharedTransitions transitions_of_tree(int states, int neighbours, nb::bytes entries) {
  return {std::make_shared<DecisionTree>(states, neighbours, numbers_in(entries))};
}

SharedTransitions transitions_of_table(int states, int neighbours,
                                       const std::vector<TransitionTable::GivenVariable>& variables,
                                       nb::bytes lines, std::vector<TransitionTable::Order> orders,
                                       bool permutes) {
  return {std::make_shared<TransitionTable>(states, neighbours, variables, numbers_in(lines),
                                            std::move(orders), permutes)};
}

uint8_t next_state_of(const SharedTransitions& self, const std::vector<uint8_t>& given) {
  require(int(given.size()) == 1 + self.shared->neighbours, "a neighbourhood is whole");
  for (const int state : given) require(state < self.shared->states, "no such state");
  Neighbourhood cells{};
  std::copy(given.begin(), given.end(), cells.begin());
  return self.shared->next_state(cells);
}

// These three are the constructors of Python's Rule, and build it in the memory that nanobind
// gives. `next` is a table of the next state of each of the 512 neighbourhoods.
void make_two_state_rule(Rule* self, nb::bytes next) {
  new (self) Rule(std::string(view_of(next)));
}

void make_rule_of_states(Rule* self, nb::bytes identity, int states, int family, nb::bytes next,
                         uint32_t neighbourhood) {
  new (self) Rule(std::string(view_of(identity)), states, StateFamily(family),
                  std::string(view_of(next)), neighbourhood);
}

void make_rule_of_file(Rule* self, nb::bytes identity, const SharedTransitions& transitions) {
  new (self) Rule(std::string(view_of(identity)), transitions.shared);
}

void bind_rules(nb::module_& m) {
  nb::class_<SharedTransitions>(m, "Transitions")
      .def_static("of_tree", transitions_of_tree)
      .def_static("of_table", transitions_of_table)
      .def("next_state", next_state_of)
      .def("is_proved_equal", [](const SharedTransitions& self, const SharedTransitions& other) {
        return are_proved_equal(*self.shared, *other.shared);
      });

  nb::class_<Rule>(m, "Rule")
      .def("__init__", make_two_state_rule)
      .def("__init__", make_rule_of_states)
      .def("__init__", make_rule_of_file);
}

// A node's *pin* holds its macrocell's id, and keeps the macrocell from being collected. All nodes
// of one macrocell share a pin, so they are compared and hashed by its address. The hash drops the
// lowest four bits of the address, which alignment makes useless.
intptr_t hash_of_node(const Node& node) { return reinterpret_cast<intptr_t>(node.pin.get()) / 16; }
bool are_same_node(const Node& a, const Node& b) { return a.pin == b.pin && a.level == b.level; }

}  // namespace
}  // namespace hashlife

NB_MODULE(_core, m) {
  using namespace hashlife;
  // A daemon thread or a default engine may rightly outlive the interpreter.
  nb::set_leak_warnings(false);

  m.attr("LEAF_LEVEL") = kLeafLevel;
  m.attr("HIGHEST_CUBE_LEVEL") = kHighestCubeLevel;
  m.attr("WIDEST_LEVEL") = kWidestLevel;
  m.attr("UNCOUNTABLE") = kUncountable;
  m.def("shade", shade_array, kAny, kAny, kAny, kExact);
  m.def("vector_paths", [] {
    std::vector<std::string> names;
    for (const VectorPath* path : usable_paths()) names.push_back(path->name);
    return names;
  });
  bind_enums(m);
  bind_rules(m);

  nb::class_<Node>(m, "Node")
      .def_ro("level", &Node::level)
      .def("__bool__", [](const Node& node) { return !node.empty; })
      .def("__hash__", hash_of_node)
      .def("__eq__", are_same_node, nb::is_operator());

  nb::class_<KernelLeap>(m, "Leap").def("drop", [](KernelLeap& begun) { begun.leap.reset(); });

  nb::class_<KernelCounter>(m, "Counter");

  nb::class_<Kernel> kernel(m, "Kernel");
  bind_engine(kernel);
  bind_walks(kernel);
  bind_texts(kernel);
  bind_gatherers(m, kernel);
  bind_ash(m, kernel);
  bind_mosaics(m);
}
