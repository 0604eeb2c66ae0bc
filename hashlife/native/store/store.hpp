// The macrocells of one engine, within its memory limit. One operation uses a store at a time.
//
// The nodes are in two tables, which grow as far as the limit allows. A *collection* frees nodes
// that no root needs, and gives the others new ids. A *root* is an id that is registered in
// `roots`, which collections keep up to date.
#pragma once

#include <memory>

#include "platform/thread.hpp"
#include "store/flat_map.hpp"
#include "store/interrupter.hpp"
#include "store/reuse.hpp"
#include "store/roots.hpp"
#include "store/short_results.hpp"
#include "store/table.hpp"

namespace hashlife {

class Collector;

// The limit forbids larger tables, or a larger loan. A collection may help.
struct StoreFull {};

// What is live does not fit in the limit. The store and every root are intact.
struct OutOfMemory {};

class Store {
 public:
  Store(size_t limit_bytes, int threads);
  ~Store();

  Table<Branch> branches;
  Table<Leaf> leaves;
  Roots roots;
  Reuse reuse;                 // Which results have been asked for again, and so are worth keeping.
  ShortResults short_results;  // Given up whenever memory is scarce.
  Interrupter interrupter;     // Long loops report their work to it in *ticks*, and it may throw.
  Helpers helpers;             // The threads that work beside the caller's.
  FlatMap<Id, uint64_t> populations;  // Emptied whenever ids change.

  // If a cache outside the tables holds a loan, this is set. It is called when memory has run out,
  // and returns whether it could give the cache up.
  std::function<bool()> give_up_cache;

  // These two find or make a node. They grow the tables as needed, which moves nodes but keeps
  // their ids.
  Id join(const Quad& children) { return intern(branches, children); }
  Id leaf(const Cells& cells) { return intern(leaves, cells); }

  Quad children(Id branch) const { return branches[branch].key; }
  Cells cells(Id leaf) const { return leaves[index_of(leaf)].key; }

  // Four branches, or four leaves, make a square. These two give a part of it that is half as wide:
  // the one in its middle, or the one whose north-west corner is (x, y).
  Quad middle(const Quad& branches4) const {
    return middle_of(children(branches4.nw), children(branches4.ne), children(branches4.sw),
                     children(branches4.se));
  }
  Cells cutout(const Quad& leaves4, int x, int y) const {
    return cutout_of(cells(leaves4.nw), cells(leaves4.ne), cells(leaves4.sw), cells(leaves4.se), x,
                     y);
  }

  // Runs an operation that makes nodes or borrows memory. If the store fills, this collects and
  // runs the operation afresh. A collection changes ids, so the operation must read its ids from
  // roots.
  auto with_room(auto operation) {
    for (;;) {
      try {
        return collecting_if_full(operation, false);
      } catch (const StoreFull&) {
        if (!frees_cache()) throw OutOfMemory{};
      }
    }
  }

  // Does the same for an operation that only borrows, but lets it go over the limit if collecting
  // is not enough. Counting and saving must work however full the store is.
  auto at_any_cost(auto operation) { return collecting_if_full(operation, true); }

  // Counts memory that is used outside the tables against the limit, and shrinks the tables to
  // match. No id changes. If the nodes leave too little room, it throws StoreFull within
  // `with_room`, so that a collection is tried. Called by itself, it goes over the limit instead.
  void borrow(size_t bytes);
  void repay(size_t bytes) { borrowed_bytes_ -= bytes; }

  // Loans count against the limit only beyond a fixed total. This says whether `bytes` more can be
  // borrowed within that total.
  bool lends_freely(size_t bytes) const;

  // Finishes any *upkeep* that was interrupted, which is the moving of nodes after a collection and
  // the rebuilding of the tables' indexes. Every operation begins with this.
  void finish_upkeep();

  // Makes room for a leap that has filled a table. It grows the table, or else collects and keeps
  // the useful results.
  void make_room();

  // Frees all that no root needs.
  void collect();

  // Sets the result in every branch to kUnknown. It frees no node.
  void forget_results();

  // The array of short results, sized to cover every branch that the table has room for. It is null
  // if short results are not being kept, or while there is no room for them.
  Id* covered_short_results();

  // Shares a job among threads. `do_some` does a piece of it and returns the ticks that this took,
  // or 0 if no piece was left. The more `nodes` the job has, the more threads take part. An
  // interruption comes only between pieces.
  void share_out(size_t nodes, std::function<size_t()> do_some);

  // Keeps the cache of populations from growing with the store.
  void trim_populations();

  // Throws std::invalid_argument if an invariant is broken.
  void check();

  size_t threads() const { return threads_; }
  size_t limit_bytes() const { return limit_bytes_; }

  // Whether the system has refused memory that the limit allows.
  bool was_refused() const { return given_bytes_ < limit_bytes_; }

  size_t resident_bytes() const {
    return branches.resident_bytes() + leaves.resident_bytes() + short_results.count * sizeof(Id);
  }
  uint64_t collections() const { return collections_; }

  // Node 0 of each table is empty space, and is not counted.
  size_t node_count() const { return size_t{branches.size()} + leaves.size() - 2; }

 private:
  // Runs an operation, and if that fills the store, collects and runs it again. To *overdraw* is to
  // borrow beyond the limit. The first try never may, and `may_overdraw` is for the second.
  auto collecting_if_full(auto& operation, bool may_overdraw) {
    // However this function ends, overdrawing is allowed again afterwards.
    const struct AllowOverdraft {
      bool& may_overdraw;
      ~AllowOverdraft() { may_overdraw = true; }
    } afterwards{may_overdraw_};
    may_overdraw_ = false;
    finish_upkeep();
    try {
      return operation();
    } catch (const StoreFull&) {
      collect();
    }
    may_overdraw_ = may_overdraw;
    return operation();
  }

  // Returns the id of the node that has this content, and first makes that node if there is none.
  template <class Node>
  Id intern(Table<Node>& table, const typename Node::Key& key) {
    if (key.empty()) return kEmpty;
    // The index's quick guess finds nearly every node that exists.
    if (const uint32_t guess = table.view().guess(table.view().probe(key)); table[guess].key == key)
      return table.id_of(guess);
    Allotment allotment;  // A node number, set aside in case the key is new.
    while (!table.allot(allotment, 1))
      if (!grow()) throw StoreFull{};
    const uint32_t number = table.view().find_or_add(key, table.view().probe(key), allotment);
    table.take_back(allotment);
    return table.id_of(number);
  }

  bool frees_cache() { return give_up_cache && give_up_cache(); }
  double room_for_tables() const;
  bool grow();
  bool resize(double branch_capacity, double leaf_capacity);
  void sweep(size_t kept_bytes);

  const size_t limit_bytes_;
  size_t given_bytes_;  // The limit, or less while the system refuses to give that much.
  size_t borrowed_bytes_ = 0;
  bool may_overdraw_ = true;
  const size_t threads_;
  uint64_t collections_ = 0;
  std::unique_ptr<Collector> collector_;  // Set while nodes are being moved.
};

// The memory that one operation has borrowed, for a table or stacks of its own.
class Loan {
 public:
  explicit Loan(Store& store) : store_(store) {}
  Loan(const Loan&) = delete;
  ~Loan() { store_.repay(bytes_); }

  void raise_to(size_t bytes) {
    store_.borrow(bytes - bytes_);
    bytes_ = bytes;
  }

  // Returns a map's entry for a key. If the map is about to grow, this first borrows enough for its
  // old slots and for the new ones, which are twice as many.
  template <class Key, class Value>
  Value& entry_of(FlatMap<Key, Value>& map, const Key& key) {
    if (map.is_full()) [[unlikely]]
      raise_to(3 * map.bytes());
    return map.at(key, store_.interrupter);
  }

 private:
  Store& store_;
  size_t bytes_ = 0;
};

}  // namespace hashlife
