// The one walk behind every operation on a whole tree: bottom up, each distinct key once, and
// without recursion, as a tree may be 65,000 levels deep.
//
// A Walk names its Key (made of ids, so that it implies its level) and its Value, and supplies
//   shortcut(key, level)  the value, if it is known at once; the zero key must have such a value
//   leaf(key)             the value at the leaf level
//   split(key, level)     an array of the keys that it is made from, such as those of the quarters
//   join(values, level)   the value, made from the values of those keys
// and it may supply
//   forgets(values, level)  whether that value is quicker to find again than to remember
#pragma once

#include <optional>

#include "store/store.hpp"

namespace hashlife {

template <class Walk>
using Memo = FlatMap<typename Walk::Key, typename Walk::Value>;

template <class Walk>
typename Walk::Value fold(Store& store, Walk& walk, typename Walk::Key root, int level,
                          Memo<Walk>& memo) {
  using Key = typename Walk::Key;
  using Value = typename Walk::Value;
  using Keys = decltype(walk.split(root, level));
  struct Frame {
    Key key;
    Keys quarters;
    std::array<Value, std::tuple_size_v<Keys>> values;
    size_t done;
  };
  Loan loan(store);
  std::vector<Frame> frames;

  const auto remember = [&](const Key& key, Value value) {
    loan.entry_of(memo, key) = value;
    store.interrupter.tick(4);
    return value;
  };
  const auto at_once = [&](const Key& key) -> std::optional<Value> {
    if (const auto value = walk.shortcut(key, level)) return value;
    if (const Value* value = memo.find(key)) return *value;
    if (level == kLeafLevel) return remember(key, walk.leaf(key));
    return std::nullopt;
  };

  for (Key key = root;;) {
    std::optional<Value> value = at_once(key);
    if (!value) frames.push_back({key, walk.split(key, level--), {}, 0});
    while (value) {
      if (frames.empty()) return *value;
      Frame& frame = frames.back();
      frame.values[frame.done++] = *value;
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

template <class Walk>
typename Walk::Value fold(Store& store, Walk walk, typename Walk::Key root, int level) {
  store.trim_populations();
  Memo<Walk> memo;
  return fold(store, walk, root, level, memo);
}

// The parts of a fold that goes down one tree, in which empty space has the value zero.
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

// A walk on two things at once packs them into one key.
inline uint64_t pack(Id low, uint32_t high) { return low | uint64_t{high} << 32; }
inline Id low_of(uint64_t pair) { return Id(pair); }
inline Id high_of(uint64_t pair) { return Id(pair >> 32); }

}  // namespace hashlife
