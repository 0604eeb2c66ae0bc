// The one walk behind every operation on a whole tree: bottom up, each distinct key once, and
// without recursion, as a tree may be 65,000 levels deep.
//
// A Walk says what is to be computed. Its Key names a piece of the problem, such as one square or a
// pair of them, and its Value is the answer for a key. A key is made of ids, so it implies its
// level. The Walk supplies
//   shortcut(key, level)  the value, if it is known at once, and otherwise nullopt
//   leaf(key)             the value at the leaf level
//   split(key, level)     an array of the keys that it is made from, such as those of the quarters
//   join(values, level)   the value, made from the values of those keys
// and it may supply
//   forgets(values, level)  whether that value is quicker to find again than to remember
//   revise(keys, values, done, level)  changes to the later keys of a split, once the values of the
//                           first `done` are found, for a walk in which some depend on others
//
// A key that is all zeros must have a shortcut, as the table of remembered values cannot hold it.
#pragma once

#include <optional>

#include "store/store.hpp"

namespace hashlife {

// The values that a walk has found so far. This is not the store's memo of results.
template <class Walk>
using Memo = FlatMap<typename Walk::Key, typename Walk::Value>;

// Returns the value of the key `root`, which is of this level. The memo may serve many calls.
template <class Walk>
typename Walk::Value fold(Store& store, Walk& walk, typename Walk::Key root, int level,
                          Memo<Walk>& memo) {
  using Key = typename Walk::Key;
  using Value = typename Walk::Value;
  using Keys = decltype(walk.split(root, level));
  // A key whose value waits for those of its quarters. The first `done` of them have been found.
  struct Frame {
    Key key;
    Keys quarters;
    std::array<Value, std::tuple_size_v<Keys>> values;
    size_t done;
  };
  Loan loan(store);
  std::vector<Frame> frames;  // The path from the root down to the key in hand.

  const auto remember = [&](const Key& key, Value value) {
    loan.entry_of(memo, key) = value;
    store.interrupter.tick(4);  // Ticks count the work, so that a long walk can be interrupted.
    return value;
  };
  const auto at_once = [&](const Key& key) -> std::optional<Value> {
    if (const auto value = walk.shortcut(key, level)) return value;
    if (const Value* value = memo.find(key)) return *value;
    if (level == kLeafLevel) return remember(key, walk.leaf(key));
    return std::nullopt;
  };

  // Each turn takes one key, and `level` is always that of the key in hand. If the key's value is
  // not known at once, the walk goes down to its first quarter. Otherwise the inner loop hands the
  // value up to the frame above, and goes on up for as long as that completes a frame.
  for (Key key = root;;) {
    std::optional<Value> value = at_once(key);
    if (!value) frames.push_back({key, walk.split(key, level--), {}, 0});
    while (value) {
      if (frames.empty()) return *value;
      Frame& frame = frames.back();
      frame.values[frame.done++] = *value;
      if constexpr (requires { &Walk::revise; })
        walk.revise(frame.quarters, frame.values, frame.done, level + 1);
      if (frame.done < frame.values.size()) break;
      value = walk.join(frame.values, ++level);
      bool forgets = false;
      if constexpr (requires { &Walk::forgets; }) forgets = walk.forgets(frame.values, level);
      if (forgets)
        store.interrupter.tick();
      else
        remember(frame.key, *value);
      frames.pop_back();
    }
    key = frames.back().quarters[frames.back().done];
  }
}

// Does the same with a memo of its own.
template <class Walk>
typename Walk::Value fold(Store& store, Walk walk, typename Walk::Key root, int level) {
  store.trim_populations();  // This frees the store's cache of populations, if that is large.
  Memo<Walk> memo;
  return fold(store, walk, root, level, memo);
}

// A base for a Walk whose keys are the squares of one tree, and in which empty space has the value
// zero. The Walk adds `leaf` and `join`.
template <class Result>
struct Descending {
  using Key = Id;
  using Value = Result;
  Store& store;

  std::optional<Value> shortcut(Id id, int) const {
    return id == kEmpty ? std::optional(Value{}) : std::nullopt;
  }
  std::array<Id, 4> split(Id id, int level) const {
    const auto quarters = store.children(id).ids();
    if (level > kLeafLevel + 1)
      for (const Id quarter : quarters) prefetch(&store.branches[quarter]);
    return quarters;
  }
};

}  // namespace hashlife
