#include "cubes/memo.hpp"

#include <cmath>
#include <functional>

#include "store/survivors.hpp"

namespace hashlife {
namespace {

// Each table starts with room for this many nodes.
constexpr double kFirstRoom = 128;

// A shorter epoch is hardly quicker where it suffices, and takes longer to grow where it does not.
constexpr double kFirstEpoch = 1 << 19;

// The epoch doubles if more than this share of its cubes were solved again.
constexpr double kMostRegret = 0.1;

// No one cube stands for more than this share of an epoch, so that one lucky use cannot double it.
constexpr double kMostRegretOfOne = kMostRegret / 4;

// A cube that has been used is sure to outlast this many more collections.
constexpr uint8_t kGraceOnceUsed = 1;

// The first collection that may forget a cube spares it at odds of 1 in this many.
constexpr double kFirstOdds = 8;

// Within an epoch, the tables grow by this many times what they have gained so far.
constexpr double kGrowth = 3;

// An epoch is nearly over once it has had this share of its cubes.
constexpr double kNearlyOver = 0.6;

// The faces get this much more room than the last cubes needed, so that the cubes fill first.
constexpr double kFaceMargin = 1.25;

// The memo may take this share of the memory limit, or kLeastBytes if that is more.
constexpr double kShareOfLimit = 0.75;
constexpr double kLeastBytes = 256 << 10;

// At the limit, collections are repeated until no more than kKeptShare of the memory is in use, but
// at most kMostRounds times.
constexpr double kKeptShare = 0.6;
constexpr int kMostRounds = 5;

// With less than this share of its memory free, the memo would do little but make room.
constexpr double kLeastFreeShare = 0.1;

// Every table gets at least this much room, which is more than any one cube needs.
constexpr double kLeastRoom = 16;

// The odds against a cube's outlasting `idle` collections in a row. They rise only as a square, so
// that even a use after hundreds of epochs may be noticed.
double odds_of(const CubeEntry& entry, int idle) {
  if (idle <= entry.grace) return 1;
  const double overdue = double(idle) / (entry.grace + 1);
  return kFirstOdds * overdue * overdue;
}

// Ages a cube by one collection, and returns whether it outlasts that. `lot` is a random word.
bool outlasts(CubeEntry& entry, uint64_t lot) {
  if (entry.was_used) {
    entry.was_used = false;
    entry.grace = kGraceOnceUsed;
    entry.idle = 0;
    return true;
  }
  const double chance = odds_of(entry, entry.idle) / odds_of(entry, entry.idle + 1);
  ++entry.idle;
  return double(lot >> 32) < chance * 0x1p32;
}

// The faces that a collection keeps, and the id that each will have.
class FaceSurvivors {
 public:
  FaceSurvivors(AnchoredTable<FaceBranch>& branches, AnchoredTable<FaceLeaf>& leaves)
      : branches_(branches),
        leaves_(leaves),
        survivors_{Survivors(branches.size()), Survivors(leaves.size())} {}

  void add(Id face) { of(face).add(index_of(face)); }
  void add(Faces faces) {
    for (const Id face : {faces.bottom, faces.west, faces.north}) add(face);
  }

  // Adds all the quarters of the faces so far, and numbers the survivors. A branch is younger than
  // its quarters, so one pass from the youngest back reaches every one.
  void complete() {
    for (uint32_t number = branches_.size() - 1; number > 0; --number) {
      if (!survivors_[kBranches].has(number)) continue;
      for (const Id quarter : branches_[number].key.ids()) add(quarter);
    }
    for (Survivors& survivors : survivors_) survivors.count();
  }

  Id renumbered(Id face) { return Id{(face & kLeafBit) | of(face).new_number(index_of(face))}; }
  Faces renumbered(Faces faces) {
    return {renumbered(faces.bottom), renumbered(faces.west), renumbered(faces.north)};
  }

  void compact() {
    survivors_[kLeaves].move_all(leaves_, std::identity{});
    survivors_[kBranches].move_all(branches_, [&](FaceBranch branch) {
      const auto [nw, ne, sw, se] = branch.key;
      return FaceBranch{{renumbered(nw), renumbered(ne), renumbered(sw), renumbered(se)}};
    });
  }

 private:
  enum { kBranches, kLeaves };
  Survivors& of(Id face) { return survivors_[is_leaf(face)]; }  // Indexing avoids a branch.

  AnchoredTable<FaceBranch>& branches_;
  AnchoredTable<FaceLeaf>& leaves_;
  Survivors survivors_[2];
};

// The capacity that gives a table this much room.
template <class Node>
uint32_t capacity_for(const AnchoredTable<Node>& table, double room) {
  const double least = table.size() + kLeastRoom;
  if (least > table.kMaxCapacity) throw OutOfMemory{};
  return uint32_t(std::clamp<double>(table.size() + room, least, table.kMaxCapacity));
}

}  // namespace

CubeMemo::CubeMemo(Store& store, const Rule& rule)
    : rule_table(rule.table()),
      cubes(store.limit_bytes()),
      branches(store.limit_bytes()),
      leaves(store.limit_bytes()),
      store_(store),
      most_bytes_(std::max(kShareOfLimit * double(store.limit_bytes()), kLeastBytes)),
      epoch_(kFirstEpoch) {
  if (!provide({kFirstRoom, kFirstRoom, kFirstRoom})) throw OutOfMemory{};
}

double CubeMemo::Counts::bytes() const {
  using Cubes = AnchoredTable<CubeEntry>;
  using Branches = AnchoredTable<FaceBranch>;
  using Leaves = AnchoredTable<FaceLeaf>;
  // A branch is an anchor in two tables.
  const double anchor_bytes = Cubes::kBytesPerAnchor + Branches::kBytesPerAnchor;
  return cubes * Cubes::kBytesPerNode + branches * (Branches::kBytesPerNode + anchor_bytes) +
         leaves * Leaves::kBytesPerNode;
}

void CubeMemo::finish_upkeep() {
  cubes.finish_index(store_.interrupter);
  branches.finish_index(store_.interrupter);
  leaves.finish_index(store_.interrupter);
}

CubeMemo::Counts CubeMemo::sizes() const {
  return {double(cubes.size()), double(branches.size()), double(leaves.size())};
}

CubeMemo::Counts CubeMemo::made_in_epoch() const {
  const Counts now = sizes();
  return {now.cubes - kept_.cubes, now.branches - kept_.branches, now.leaves - kept_.leaves};
}

void CubeMemo::make_room() {
  const Counts made = made_in_epoch();
  // Growing rebuilds the indexes, as collecting does, and is not worth that for the end of an
  // epoch.
  const bool is_over = made.cubes > kNearlyOver * epoch_;
  if (is_over && regret() <= kMostRegret * made.cubes) return collect();
  if (is_over) epoch_ *= 2;
  Counts room = room_for(std::min(epoch_ - made.cubes, kGrowth * made.cubes + kFirstRoom), made);
  // Faces may now be coming much faster than they have in the mean.
  room.branches = std::max(room.branches, made.branches);
  room.leaves = std::max(room.leaves, made.leaves);
  if (!provide(room)) collect();
}

void CubeMemo::reserve_faces(size_t count) {
  const auto has_room = [&] { return std::min(branches.room(), leaves.room()) >= count; };
  const auto grow = [&] {
    // Room to spare saves doing this again for the next leap of the same pattern.
    const double wanted = 2.0 * double(count);
    provide({double(cubes.room()), branches.room() + wanted, leaves.room() + wanted});
  };
  if (has_room()) return;
  grow();
  if (has_room()) return;
  collect();
  grow();
  if (!has_room()) throw OutOfMemory{};
}

void CubeMemo::collect() {
  const Counts made = made_in_epoch();
  forget();
  for (int round = 1; round < kMostRounds && sizes().bytes() > kKeptShare * most_bytes_; ++round)
    forget();
  // A collection takes time for every cube that it keeps, so an epoch must not be far shorter.
  epoch_ = std::max(epoch_, std::floor(kept_.cubes / 2));
  if (!provide(room_for(epoch_, made))) throw OutOfMemory{};
}

// About how many of the epoch's cubes had been solved before, and forgotten.
double CubeMemo::regret() const {
  double total = 0;
  for (uint32_t number = 1; number < kept_.cubes; ++number) {
    const CubeEntry& entry = cubes[number];
    if (!entry.was_used) continue;
    total += std::min(odds_of(entry, entry.idle) - 1, kMostRegretOfOne * epoch_);
  }
  return total;
}

// Drops the cubes that do not outlast this collection, and the faces that nothing else needs. It
// leaves the indexes to be rebuilt.
void CubeMemo::forget() {
  Survivors kept_cubes(cubes.size());
  FaceSurvivors kept_faces(branches, leaves);
  face_roots.each_pinned([&](Id face) { kept_faces.add(face); });
  cube_roots.each_listed([&](Id number) { cubes[number].was_used = true; });
  ++collections_;
  for (uint32_t number = 1; number < cubes.size(); ++number) {
    store_.interrupter.tick();
    CubeEntry& entry = cubes[number];
    if (!outlasts(entry, hash_words(number, collections_))) continue;
    kept_cubes.add(number);
    kept_faces.add(entry.key.faces());
    kept_faces.add(entry.opposite);
  }
  kept_cubes.count();
  kept_faces.complete();

  // The rest must not be interrupted. It only passes through the tables in order, so it is brief.
  face_roots.renumber([&](Id face) { return kept_faces.renumbered(face); });
  cube_roots.renumber([&](Id number) { return Id{kept_cubes.new_number(number)}; });
  kept_cubes.move_all(cubes, [&](const CubeEntry& old) {
    CubeEntry entry = old;
    entry.key = {kept_faces.renumbered(entry.key.faces()), entry.key.size()};
    entry.opposite = kept_faces.renumbered(entry.opposite);
    return entry;
  });
  kept_faces.compact();
  kept_ = sizes();
}

// Room for some more cubes, and for their faces if those come at the rate at which they were made.
CubeMemo::Counts CubeMemo::room_for(double more_cubes, Counts made) const {
  // A cube makes at most three faces. Any beyond that came with a pattern, and need no more room.
  const auto faces_for = [&](double made_faces) {
    const double each = std::min((made_faces + kLeastRoom) / (made.cubes + kLeastRoom), 3.0);
    return kFaceMargin * each * more_cubes;
  };
  return {more_cubes, faces_for(made.branches), faces_for(made.leaves)};
}

// Resizes the tables so that they have this much room, or as much of it as the limit allows. It
// returns false, and changes nothing, if the limit allows too little.
bool CubeMemo::provide(Counts room) {
  const double used_bytes = sizes().bytes();
  if (const double bytes = std::min(used_bytes + room.bytes(), most_bytes_);
      bytes > borrowed_bytes_) {
    try {
      store_.with_room([&] { loan_.raise_to(size_t(bytes)); });
      borrowed_bytes_ = bytes;
    } catch (const OutOfMemory&) {
      most_bytes_ = borrowed_bytes_;  // The store's patterns need the rest.
    }
  }
  const double free_bytes = most_bytes_ - used_bytes;
  if (free_bytes <= kLeastFreeShare * most_bytes_) return false;
  const double share = std::min(free_bytes / room.bytes(), 1.0);
  const uint32_t branch_capacity = capacity_for(branches, share * room.branches);
  cubes.resize(capacity_for(cubes, share * room.cubes), branch_capacity);
  branches.resize(branch_capacity, branch_capacity);
  leaves.resize(capacity_for(leaves, share * room.leaves), /*anchors=*/1);
  finish_upkeep();
  return true;
}

}  // namespace hashlife
