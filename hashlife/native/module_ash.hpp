// What the bindings of the ash analysis and those of soups share: how cells and cycles are passed.
#pragma once

#include "ash/ash.hpp"
#include "kernel.hpp"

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

// Python takes and gives a cycle as a triple of its period, dx and dy.
using Triple = std::array<int64_t, 3>;

inline Triple triple_of(const Cycle& cycle) { return {cycle.period, cycle.dx, cycle.dy}; }
inline Cycle cycle_of(const Triple& triple) { return {triple[0], triple[1], triple[2]}; }

// Unpacks cells from Python, in a rule with so many states. Each coordinate must be less than
// `furthest` from zero.
inline Points points_of(const nb::bytes& bytes, int states, int64_t furthest = kFurthestPoint) {
  Points cells(bytes.size() / sizeof(Point));
  std::copy_n(bytes.c_str(), cells.size() * sizeof(Point), reinterpret_cast<char*>(cells.data()));
  const auto is_out_of_order = [](Point a, Point b) { return !(a < b); };
  require(std::adjacent_find(cells.begin(), cells.end(), is_out_of_order) == cells.end(),
          "cells are in reading order");
  for (const auto [x, y, state] : cells) {
    require(-furthest < std::min(x, y) && std::max(x, y) < furthest, "cells are in range");
    require(0 < state && state < states, "cells are in the rule's live states");
  }
  return cells;
}

// Calls `operation` with an analysis in the memo's rule, which may do up to `most_work`.
auto with_analysis(Kernel& k, double most_work, ShapeMemo& memo, auto operation) {
  const Rule* rule = &memo.rule;
  if (rule->needs_memo()) rule = k.run([&] { return &k.leaper.runnable(memo.rule); });
  return k.analyse(most_work, [&](Meter& meter) {
    AshAnalysis ash(memo, *rule, k.vector_path, meter);
    return operation(ash);
  });
}

void bind_soups(nb::class_<Kernel>& kernel);

}  // namespace hashlife
