// The bindings that settle many small patterns in one call. _core.pyi gives their types.
#include "ash/soups.hpp"
#include "module_ash.hpp"

namespace hashlife {
namespace {

// Settles a soup for each *digest*, which is a string of random bits. For each bit of a digest,
// `places` has the cells that the soup gets if that bit is set.
auto soups(Kernel& k, double most_work, ShapeMemo& memo, nb::bytes digests,
           const std::vector<nb::bytes>& places, uint64_t most_steps, int64_t long_age) {
  require(places.size() == 8 * Haul::kDigestBytes, "each bit has its cells");
  std::vector<Points> cells_of_bits;
  for (const nb::bytes& pairs : places)
    cells_of_bits.push_back(points_of(pairs, memo.rule.states()));
  const std::string_view view = view_of(digests);
  const Haul haul = with_analysis(k, most_work, memo, [&](AshAnalysis& ash) {
    return haul_of(view, cells_of_bits, most_steps, long_age, ash);
  });
  nb::dict census;
  for (const auto& [name, found] : haul.census)
    census[name.c_str()] = std::pair(found.count, found.soups);
  return std::tuple(census, haul.longest, haul.unsettled);
}

}  // namespace

void bind_soups(nb::class_<Kernel>& kernel) { kernel.def("soups", soups); }

}  // namespace hashlife
