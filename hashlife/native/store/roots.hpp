// The nodes that the collector must keep. A collection renumbers nodes, so any id that is to
// outlive one operation must be held as a root.
//
// The holders own the roots and this registry only watches them. Letting go of a root therefore
// touches no shared state, and is safe on any thread at any time.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "store/node.hpp"

namespace hashlife {

// A *pin* holds one root, and a PinList holds many. Their nodes are kept for as long as anyone has
// the pointer, and a collection rewrites the ids that it points to.
using Pin = std::shared_ptr<Id>;
using PinList = std::shared_ptr<std::vector<Id>>;

class Roots {
 public:
  // Returns the node's pin, which is made if it has none. All its holders share that one pin, so
  // comparing pins is as good as comparing content.
  Pin pin(Id id) {
    if (pins_.size() >= prune_at_) prune();
    std::weak_ptr<Id>& watched = pins_[id];
    Pin pin = watched.lock();
    if (!pin) {
      pin = std::make_shared<Id>(id);
      watched = pin;
    }
    return pin;
  }

  // Returns an empty list. The collector keeps each square that is put in it, and also that
  // square's result.
  PinList new_list() {
    std::erase_if(lists_, [](const auto& list) { return list.expired(); });
    PinList list = std::make_shared<std::vector<Id>>();
    lists_.push_back(list);
    return list;
  }

  void each_pinned(auto visit) const {
    for (const auto& [id, watched] : pins_)
      if (!watched.expired()) visit(Id{id});
  }

  void each_listed(auto visit) const {
    for (const auto& watched : lists_)
      if (const PinList list = watched.lock())
        for (Id& id : *list) visit(id);
  }

  // Replaces the id of every root with `renumbered(id)`. The new map of pins is built first, so
  // nothing has changed if there is no memory for it.
  void renumber(auto renumbered) {
    decltype(pins_) moved;
    for (const auto& [id, watched] : pins_)
      if (!watched.expired()) moved.emplace(renumbered(Id{id}), watched);
    pins_.swap(moved);
    for (const auto& [id, watched] : pins_)
      if (const Pin pin = watched.lock()) *pin = Id{id};
    each_listed([&](Id& id) { id = renumbered(id); });
  }

 private:
  static constexpr size_t kLeastPinsBetweenPrunings = 256;

  // Forgets the pins that nobody holds. This is not done again until the map has more than
  // doubled, so it costs little for each pin.
  void prune() {
    std::erase_if(pins_, [](const auto& entry) { return entry.second.expired(); });
    prune_at_ = 2 * pins_.size() + kLeastPinsBetweenPrunings;
  }

  std::unordered_map<uint32_t, std::weak_ptr<Id>> pins_;  // By id.
  std::vector<std::weak_ptr<std::vector<Id>>> lists_;
  size_t prune_at_ = kLeastPinsBetweenPrunings;
};

}  // namespace hashlife
