// The bindings that make and settle many small patterns. _core.pyi gives the types of each, and
// says what it does.
#include "ash/soups.hpp"
#include "module_ash.hpp"
#include "walks/builder.hpp"

namespace hashlife {
namespace {

// Python gives the fields of a Placement, a SoupLayout and the SettlingLimits in order.
using GivenPlacement = std::tuple<Orientation, int64_t, int64_t, int>;
using GivenLayout =
    std::tuple<int64_t, int64_t, std::optional<uint32_t>, std::vector<GivenPlacement>, int64_t>;
using GivenLimits = std::tuple<int64_t, uint64_t, int64_t, bool>;

SoupLayout layout_of(const GivenLayout& given) {
  const auto& [width, height, threshold, placements, cell_side] = given;
  constexpr int64_t kLongestSide = 1 << 24;
  for (const int64_t side : {width, height, cell_side})
    require(0 < side && side <= kLongestSide, "a side is in range");
  SoupLayout layout{width, height, threshold, {}, cell_side};
  for (const auto& [orientation, dx, dy, half] : placements)
    layout.placements.push_back({orientation, {dx, dy}, half});
  return layout;
}

// Builds a square from cells in any order, which may repeat, and gives it with its top-left cell.
// That is the corner of a root (tree/quadtree.py), so the square need not be shifted afterwards.
std::tuple<Node, int64_t, int64_t> placed_square(Kernel& k, Points& cells) {
  int64_t half_side = kLeafSide;
  for (const Point& cell : cells) {
    const int64_t furthest = int64_t{1} << (kWidestLevel - 1);
    require(-furthest < std::min(cell.x, cell.y) && std::max(cell.x, cell.y) < furthest,
            "cells are in range");
    while (std::max(std::abs(cell.x), std::abs(cell.y)) >= half_side) half_side *= 2;
  }
  const Point corner{-half_side, 1 - half_side};
  const Node node = k.make([&] {
    if (!std::is_sorted(cells.begin(), cells.end())) std::sort(cells.begin(), cells.end());
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    Builder builder(k.store);
    for (const Point& cell : cells) builder.add_run(cell.x - corner.x, cell.y - corner.y, 1);
    return builder.finish();
  });
  return {node, corner.x, corner.y};
}

auto read_cells(Kernel& k, nb::bytes pairs) {
  Points cells(pairs.size() / (2 * sizeof(int64_t)));
  for (size_t i = 0; i < cells.size(); ++i) {
    int64_t pair[2];
    std::memcpy(pair, pairs.c_str() + i * sizeof pair, sizeof pair);
    cells[i] = {pair[0], pair[1]};
  }
  return placed_square(k, cells);
}

auto soup(Kernel& k, const GivenLayout& given, nb::bytes random) {
  const SoupLayout layout = layout_of(given);
  require(random.size() == layout.bytes_per_soup(), "the bytes are those of one soup");
  Points cells;
  layout.lay_out(random.c_str(), cells);
  return placed_square(k, cells);
}

nb::list as_list(const Endings& endings) {
  std::vector<nb::str> codes;
  for (const std::string& code : endings.codes) codes.emplace_back(code.c_str(), code.size());
  nb::list all;
  for (const Ending& ending : endings.each) {
    nb::object census = nb::none();
    if (ending.fate == Fate::kSettles) {
      nb::dict counts;
      for (const auto& [number, count] : ending.objects) counts[codes[number]] = count;
      census = counts;
    }
    std::optional<Triple> cycle;
    if (ending.cycle) cycle = triple_of(*ending.cycle);
    all.append(nb::make_tuple(census, ending.fate == Fate::kGrows, ending.age, ending.is_exploding,
                              ending.checked_age, ending.settling_age, cycle, ending.code,
                              ending.is_complete));
  }
  return all;
}

nb::list settle_each(Kernel& k, double most_work, ShapeMemo& memo, const GivenLimits& given,
                     size_t count, const std::function<void(size_t, Points&)>& cells_of) {
  const auto [last_age, most_steps, least_dated, watches_for_explosion] = given;
  const SettlingLimits limits{last_age, most_steps, least_dated, watches_for_explosion};
  return as_list(with_analysis(k, most_work, memo, [&](AshAnalysis& ash) {
    return endings_of(count, cells_of, limits, ash);
  }));
}

nb::list settle_patterns(Kernel& k, double most_work, ShapeMemo& memo, const GivenLimits& limits,
                         const std::vector<nb::bytes>& patterns) {
  std::vector<Points> all;
  for (const nb::bytes& cells : patterns) all.push_back(points_of(cells, memo.rule.states()));
  const auto cells_of = [&](size_t number, Points& cells) { cells = all[number]; };
  return settle_each(k, most_work, memo, limits, all.size(), cells_of);
}

nb::list settle_soups(Kernel& k, double most_work, ShapeMemo& memo, const GivenLimits& limits,
                      const GivenLayout& given, nb::bytes random) {
  const SoupLayout layout = layout_of(given);
  const std::string_view bytes = view_of(random);
  const size_t each = layout.bytes_per_soup();
  const auto cells_of = [&](size_t number, Points& cells) {
    layout.lay_out(&bytes[number * each], cells);
  };
  return settle_each(k, most_work, memo, limits, bytes.size() / each, cells_of);
}

}  // namespace

void bind_soups(nb::class_<Kernel>& kernel) {
  kernel.def("read_cells", read_cells);
  kernel.def("soup", soup);
  kernel.def("settle_patterns", settle_patterns);
  kernel.def("settle_soups", settle_soups);
}

}  // namespace hashlife
