#include "step/cube_leap.hpp"

#include "walks/algebra.hpp"
#include "walks/measure.hpp"
#include "walks/rebuilding.hpp"

namespace hashlife {
namespace {

// These two are walks for `fold` (walks/fold.hpp). The first copies a square of the store into the
// memo as a bottom face, for which there must be room. The second copies one back.
struct CopyingToMemo : Descending<Id> {
  CubeMemo& memo;

  Id leaf(Id square) const { return memo.leaf(BaseFace::of(store.cells(square))); }
  Id join(const std::array<Id, 4>& quarters, int) const {
    return memo.join(std::bit_cast<Quad>(quarters));
  }
};

struct CopyingToStore : Rebuilding {
  const CubeMemo& memo;

  std::array<Id, 4> split(Id face, int) const { return memo.quarters_of(face).ids(); }
  Id leaf(Id face) const { return store.leaf(memo.cells_of(face).as_leaf()); }
};

// The pattern that a flat cube's top holds, moved back by the shear.
Square unsheared(Store& store, const CubeMemo& memo, Id top, CubeSize size) {
  const Id sheared = fold(store, CopyingToStore{{{store}}, memo}, top, size.level);
  Bits shear;
  shear.set(size.height_log2);
  return cutout(store, {{sheared, kEmpty, kEmpty, kEmpty}, size.level}, shear, shear);
}

}  // namespace

CubeLeap::CubeLeap(Store& store, const std::shared_ptr<CubeMemo>& memo, const Pin& square,
                   CubeSize size)
    : memo_(memo), size_(size), trail_(memo->cube_roots.new_list()) {
  memo->finish_upkeep();
  memo->reserve_faces(
      store.with_room([&] { return distinct_nodes(store, {*square, size.level}); }));
  bottom_ = memo->face_roots.pin(store.with_room(
      [&] { return fold(store, CopyingToMemo{{store}, *memo}, *square, size.level); }));
}

std::optional<Square> CubeLeap::resume(Store& store, const Rule& rule, const VectorPath& path,
                                       uint64_t slice, uint64_t& solved) {
  const std::shared_ptr<CubeMemo> memo = memo_.lock();
  memo->finish_upkeep();
  for (const uint64_t slice_end = solved + slice;;) {
    const Cube whole{{*bottom_, kEmpty, kEmpty}, size_};
    const CubeProgress progress = solve_cube(*memo, rule, path, whole, slice_end - solved, *trail_);
    solved += progress.solved;
    if (progress.opposite) {
      const Id top = progress.opposite->bottom;
      return store.with_room([&] { return unsheared(store, *memo, top, size_); });
    }
    if (solved == slice_end) return std::nullopt;
    memo->make_room();
  }
}

}  // namespace hashlife
