// Advancing a square by any number of generations, in one descent and in slices of work.
#pragma once

#include <optional>

#include "step/cube_leap.hpp"
#include "step/table_memory.hpp"
#include "step/tile_leap.hpp"
#include "step/worker.hpp"
#include "store/bits.hpp"
#include "tiles/chaos.hpp"

namespace hashlife {

// How a leap is made: by the plain Hashlife recursion, by that recursion on two layers, on flat
// tiles, or on cubes. `kAuto` begins with the plain recursion. It changes to layers if streams of
// ships take up its work, or to tiles if chaos does. Cubes pay only over many leaps, so it is for
// the caller to choose them.
enum class Method { kAuto, kPlain, kLayers, kTiles, kCubes };

// Where a leap has ended. Only on tiles can that be short of the whole way.
struct Landing {
  Square square;
  std::optional<uint64_t> short_at;  // The generations that it has gone, if that is not all.
};

// One leap, and how far it has come. Dropping it midway is harmless.
struct Leap {
  // Begins a leap of `generations_less_one` + 1 generations. The square is padded with empty space
  // about its centre up to `level`, which must leave room for its growth.
  //
  // The recursion advances a square in one or two *rounds* on the level below. The length is given
  // less one because each of its bits then says whether a level needs two (see Leaper::lay_plan).
  Leap(Store& store, Square centred, int level, const Rule& rule, Bits generations_less_one,
       Method method);

  Square start() const { return {*unpadded, unpadded_level}; }

  Pin unpadded;  // The square as it was given. A pin keeps a node from being collected.
  int unpadded_level;
  Pin root;  // The same cells, padded to `level`.
  int level;
  const Rule* rule;
  Bits generations_less_one;
  Method method;
  PinList unfinished;              // The squares that were in progress when the last slice ended.
  bool has_begun = false;          // Whether the recursion has had a slice.
  bool has_been_resident = false;  // Whether the leap's rule was the resident in any slice.

  // This is null unless the leap is on tiles. They start again from `unpadded`, and what the
  // recursion has done is kept meanwhile, so that it can go on if they give up.
  std::unique_ptr<TileLeap> tiles;

  std::optional<CubeLeap> cubes;  // This is set once a leap on cubes has begun.

  // What the recursion has cost this leap, and what its latest tiles have cost.
  uint64_t recursion_work = 0;
  uint64_t tile_work = 0;

  uint64_t next_size_check = 0;  // The `recursion_work` at which to ask again if tiles would fit.
};

// Runs the leaps of one store.
class Leaper {
 public:
  Leaper(Store& store, const VectorPath& path);

  // Goes on with a leap until it is done, or until some thread has done about `slice` of work. It
  // returns nothing if the leap must be resumed again.
  std::optional<Landing> resume(Leap& leap, uint64_t slice);

  // Makes a tree of the generation that a leap's tiles have reached. It returns nothing if they
  // have not yet advanced, or if there is no room for both them and the tree. It also returns
  // nothing for a leap that is not on tiles, as the recursion has no generations in between.
  std::optional<Landing> land(const Leap& leap);

  // The rule to step by in place of a given one, as TableMemory::runnable describes.
  const Rule& runnable(const Rule& rule) { return table_memory_.runnable(rule); }

  // How many results have been computed. A cube counts as one.
  uint64_t solved() const { return by_squares().squares + cubes_solved_; }

  // What the recursion on squares has done.
  Solved by_squares() const;

  uint64_t cubes_solved() const { return cubes_solved_; }
  size_t cube_bytes() const { return cube_memo_ ? cube_memo_->resident_bytes() : 0; }

  // Frees the memo of cubes, unless a leap is using it just now. Returns whether it did.
  bool give_up_cubes();

  // All that has been done with the store: the results computed, and walks and upkeep at their cost
  // in results.
  uint64_t work() const;

 private:
  // A leap's rule and length, by which it is seen to be a repeat of an earlier one. A repeat asks
  // for the same *short* strides, which are those of less than a whole stride.
  struct LeapKey {
    RuleTable rule;
    uint64_t generations_less_one;  // This is capped, so all long leaps have the same number.
    bool operator==(const LeapKey&) const = default;
  };
  static LeapKey key_of(const Leap& leap);

  std::optional<Id> run_slice(Leap& leap, uint64_t slice);
  bool calls_for_tiles(Leap& leap, uint64_t solved, uint64_t new_leaves);
  std::optional<size_t> first_tile_bytes(const Leap& leap, size_t most);
  void lay_tiles(Leap& leap);
  std::optional<Landing> run_tiles(Leap& leap, uint64_t slice);
  std::optional<Landing> run_cubes(Leap& leap, uint64_t slice);
  void choose_resident(Leap& leap);
  void choose_short_stride(const Leap& leap);
  void lay_plan(const Leap& leap);
  void label_layers(const Leap& leap);
  Stop run(Leap& leap, Id& result);
  Worker& worker(size_t number, int levels);

  Store& store_;
  Crew crew_;        // What the threads share: the signal to stop, and the work on offer.
  Plan plan_{};      // What the threads are to do in the present slice.
  Traffic traffic_;  // Judges whether to change to layers.
  Chaos chaos_;      // Judges whether to change to tiles.
  TableMemory table_memory_{store_};

  std::vector<std::unique_ptr<Worker>> workers_;  // One for each thread. The first is the leader.
  Solved solved_by_retired_;  // What was done by workers that have since been replaced.

  std::shared_ptr<CubeMemo> cube_memo_;  // It is null until a leap needs it.
  uint64_t cubes_solved_ = 0;
  uint64_t squares_at_last_cube_ = 0;  // The squares solved when that memo was last used.

  std::optional<RuleTable> resident_;
  uint64_t solved_for_other_rules_ = 0;  // This is counted from when the resident took over.

  LeapKey latest_key_{};         // The key of the leap that last began the recursion.
  LeapKey short_results_key_{};  // The key of the leaps that the short results are for.
  std::optional<uint64_t> solved_before_repeats_;  // `solved()` when the latest key first recurred.
};

}  // namespace hashlife
