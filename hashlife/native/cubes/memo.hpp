// What is remembered of cubes: their faces, and which faces each cube gives.
//
// Nearly every cube that is asked for again is asked for soon, and most never are. So the memo does
// not wait for the memory limit. After each *epoch* of so many new cubes, a *collection* forgets
// most of those that were not used again, with the faces that only they needed. That keeps the
// tables small, and is why they are not the store's: a collection there would pass over every live
// pattern, and would disturb the results of the plain recursion.
//
// Some patterns do come back to a cube much later. To notice that, a collection spares a random
// sample of the cubes that it would forget. A use of one that was spared at odds of 1 in n stands
// for n - 1 cubes that had to be solved again. Those are the *regret*. While it is a large part of
// the work, the epoch doubles and nothing is forgotten.
#pragma once

#include "cubes/anchored_table.hpp"
#include "cubes/cube.hpp"
#include "leaf/leaf_step.hpp"
#include "store/store.hpp"

namespace hashlife {

class CubeMemo {
 public:
  // The memo is for one rule, and borrows its memory from the store. The functions that make room
  // may collect the store, and throw OutOfMemory if they can find none.
  CubeMemo(Store& store, const Rule& rule);

  const RuleTable rule_table;
  AnchoredTable<CubeEntry> cubes;
  AnchoredTable<FaceBranch> branches;
  AnchoredTable<FaceLeaf> leaves;

  // A collection renumbers faces and cubes, as the store's does. It keeps the faces that are pinned
  // in the first of these, and the cubes whose numbers are listed in the second.
  Roots face_roots;
  Roots cube_roots;

  // These two find or make a face. Its table must have room.
  [[gnu::always_inline]] Id join(const Quad& quarters) {
    return quarters.empty() ? kEmpty : Id{branches.find_or_add(quarters)};
  }
  Id leaf(const BaseFace& cells) {
    return cells.empty() ? kEmpty : Id{leaves.find_or_add(cells) | kLeafBit};
  }

  const Quad& quarters_of(Id branch) const { return branches[branch].key; }
  const BaseFace& cells_of(Id leaf) const { return leaves[index_of(leaf)].key; }

  // Makes room once a table is full. It grows the tables if the epoch is not over and the limit
  // allows that, and otherwise collects.
  void make_room();

  // Makes sure that each table of faces has room for so many more.
  void reserve_faces(size_t count);

  // Finishes rebuilding the indexes, if that was interrupted. Every use must begin with this.
  void finish_upkeep();

  size_t resident_bytes() const {
    return cubes.resident_bytes() + branches.resident_bytes() + leaves.resident_bytes();
  }

 private:
  // A number of nodes for each table.
  struct Counts {
    double cubes, branches, leaves;

    double bytes() const;
  };

  Counts sizes() const;
  Counts made_in_epoch() const;
  double regret() const;
  void collect();
  void forget();
  bool provide(Counts room);
  Counts room_for(double cubes, Counts made) const;

  Store& store_;
  Loan loan_{store_};
  double borrowed_bytes_ = 0;
  double most_bytes_;
  double epoch_;          // How many cubes are to be made between two collections.
  Counts kept_{1, 1, 1};  // The sizes after the last collection. Each table has a node 0.
  uint64_t collections_ = 0;
};

}  // namespace hashlife
