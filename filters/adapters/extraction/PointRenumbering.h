#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "adapters/array/IdList.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// Assigns consecutive ids, in input order, to the points that a set of cells uses. It needs two
/// bits per input point, whereas vtkExtractCells needs eight bytes.
class PointRenumbering {
public:
  /// The used points are the ids in [begin, end), in any order.
  template <class Id>
  PointRenumbering(std::int64_t pointCount, const Id* begin, const Id* end);
  /// The used points are all sums of one of the strictly increasing `starts` and one of `shifts`.
  PointRenumbering(std::int64_t pointCount, const IdList& starts,
                   const std::vector<std::int64_t>& shifts);

  /// The input ids of the used points.
  const IdList& ids() const { return ids_; }

  /// Returns the output id of the input point `id`, which must be used.
  std::int64_t getOutputId(std::uint64_t id) const {
    const Word& word = words_[id / 64];
    return word.usedBefore + countBits(word.bits() & (getBitMask(id) - 1));
  }

private:
  struct Word {
    std::uint64_t bits() const { return used.load(std::memory_order_relaxed); }
    void set(std::uint64_t bits) { used.store(bits, std::memory_order_relaxed); }

    std::atomic<std::uint64_t> used;  ///< A bit for each of 64 points.
    std::int64_t usedBefore;
  };

  static std::uint64_t getBitMask(std::uint64_t id) { return std::uint64_t{1} << (id % 64); }
  /// std::popcount compiles to a library call unless the target architecture guarantees POPCNT.
  static std::int64_t countBits(std::uint64_t bits) {
    constexpr std::uint64_t kAll = ~std::uint64_t{0};
    bits -= bits >> 1U & kAll / 3;
    bits = (bits & kAll / 5) + (bits >> 2U & kAll / 5);
    return static_cast<std::int64_t>(((bits + (bits >> 4U)) & kAll / 17) * (kAll / 255) >> 56U);
  }

  void clear(std::uint64_t word, std::uint64_t end);
  /// `finish(word, end)` completes a chunk of words, or returns false if it has no used point.
  template <class Finish>
  void assignOutputIds(Finish finish);

  PooledVector<Word> words_;
  IdList ids_;
};

}  // namespace gpuhist
