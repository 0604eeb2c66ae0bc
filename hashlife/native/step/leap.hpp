// Advancing a square by any number of generations, in one descent and in slices of work.
#pragma once

#include <optional>

#include "step/tile_leap.hpp"
#include "step/worker.hpp"
#include "store/bits.hpp"
#include "tiles/chaos.hpp"

namespace hashlife {

// How a leap is made. `kAuto` begins plainly, and changes to layers if streams take up its work, or
// to tiles if chaos does.
enum class Method { kAuto, kPlain, kLayers, kTiles };

// Where a leap has ended. Only on tiles can that be short of the whole way.
struct Landing {
  Square square;
  std::optional<uint64_t> short_at;  // The generations that it has gone, if that is not all.
};

// One leap, and how far it has come. Dropping it midway is harmless.
struct Leap {
  // Advances a centred square by `generations_less_one` + 1 generations. With one subtracted, each
  // bit of that number says whether a level needs two rounds (see Leaper::lay_plan). The recursion
  // pads the square to `level`, which must leave room for its growth.
  Leap(Store& store, Square centred, int level, const Rule& rule, Bits generations_less_one,
       Method method);

  Square start() const { return {*unpadded, unpadded_level}; }

  Pin unpadded;
  int unpadded_level;
  Pin root;  // The same cells, padded to `level`.
  int level;
  const Rule* rule;
  Bits generations_less_one;
  Method method;
  PinList unfinished;  // The squares that were in progress when the last slice ended.
  bool has_begun = false;
  bool has_been_resident = false;

  // While the leap is on tiles, what the recursion has done is only set aside.
  std::unique_ptr<TileLeap> tiles;
  uint64_t recursion_work = 0;
  uint64_t tile_work = 0;
  uint64_t next_size_check = 0;  // The `recursion_work` at which to ask again if tiles would fit.
};

// Runs the leaps of one store.
class Leaper {
 public:
  Leaper(Store& store, const VectorPath& path);

  // Goes on with a leap until it is done, or until some thread has done about `slice` of work.
  std::optional<Landing> resume(Leap& leap, uint64_t slice);

  // The generation that a leap has reached, if it is on tiles and there is room for both them and
  // their tree. The recursion has none to give.
  std::optional<Landing> land(const Leap& leap);

  // How many results have been computed.
  uint64_t solved() const;

  // All that has been done with the store: the results computed, and walks and upkeep at their cost
  // in results.
  uint64_t work() const;

 private:
  // Two leaps that have the same key ask for the same short strides.
  struct LeapKey {
    RuleTable rule;
    uint64_t generations_less_one;  // All long leaps have the same number here.
    bool operator==(const LeapKey&) const = default;
  };
  static LeapKey key_of(const Leap& leap);

  std::optional<Id> run_slice(Leap& leap, uint64_t slice);
  bool calls_for_tiles(Leap& leap, uint64_t solved, uint64_t new_leaves);
  void lay_tiles(Leap& leap);
  std::optional<Landing> run_tiles(Leap& leap, uint64_t slice);
  void choose_resident(Leap& leap);
  void choose_short_stride(const Leap& leap);
  void lay_plan(const Leap& leap);
  void label_layers(const Leap& leap);
  Stop run(Leap& leap, Id& result);
  Worker& worker(size_t number, int levels);

  Store& store_;
  Crew crew_;
  Plan plan_{};
  Traffic traffic_;
  Chaos chaos_;
  std::vector<std::unique_ptr<Worker>> workers_;
  uint64_t solved_by_retired_ = 0;  // By workers that were replaced with deeper ones.
  std::optional<RuleTable> resident_;
  uint64_t solved_for_other_rules_ = 0;  // Since the resident took over.
  LeapKey latest_key_{};
  LeapKey short_results_key_{};                    // The leaps that the short results are for.
  std::optional<uint64_t> solved_before_repeats_;  // As it was when the latest key first recurred.
};

}  // namespace hashlife
