#include "adapters/extraction/PointRenumbering.h"

#include <vtkType.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "adapters/array/OutputArrays.h"
#include "adapters/extraction/ChunkedPrefixSum.h"
#include "core/base/HugePages.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

constexpr std::uint64_t kIdsPerTask = 1 << 14;

}  // namespace

void PointRenumbering::clear(std::uint64_t word, std::uint64_t end) {
  for (; word < end; ++word) {
    words_[word].set(0);
  }
}

template <class Finish>
void PointRenumbering::assignOutputIds(Finish finish) {
  const ChunkedPrefixSum prefixSum(words_.size(), [&](std::uint64_t word, std::uint64_t end) {
    std::int64_t count = 0;
    for (const bool hasUsedPoint = finish(word, end); hasUsedPoint && word < end; ++word) {
      count += countBits(words_[word].bits());
    }
    return count;
  });
  PooledVector<std::int64_t> ids = allocateLargeVector<std::int64_t>(prefixSum.total());
  prefixSum.fill([&](std::uint64_t word, std::uint64_t end, std::int64_t next) {
    for (std::int64_t* out = ids.data(); word < end; ++word) {
      words_[word].usedBefore = next;
      for (std::uint64_t bits = words_[word].bits(); bits != 0; bits &= bits - 1) {
        out[next++] = static_cast<std::int64_t>(64 * word) + std::countr_zero(bits);
      }
    }
  });
  ids_ = IdList::fromVector(std::move(ids));
}

template <class Id>
PointRenumbering::PointRenumbering(std::int64_t pointCount, const Id* begin, const Id* end)
    : words_(allocateLargeVector<Word>(pointCount / 64 + 1)) {
  parallelFor(words_.size(), kIdsPerTask,
              [this](std::uint64_t word, std::uint64_t last) { clear(word, last); });
  parallelFor(end - begin, kIdsPerTask, [&](std::uint64_t first, std::uint64_t last) {
    std::for_each(begin + first, begin + last, [words = words_.data()](std::uint64_t id) {
      if (Word& word = words[id / 64]; (word.bits() & getBitMask(id)) == 0) {
        word.used |= getBitMask(id);
      }
    });
  });
  assignOutputIds([](std::uint64_t /*word*/, std::uint64_t /*end*/) { return true; });
}

template PointRenumbering::PointRenumbering(std::int64_t, const vtkTypeInt32*, const vtkTypeInt32*);
template PointRenumbering::PointRenumbering(std::int64_t, const vtkIdType*, const vtkIdType*);

// Each chunk of words searches for its own points, so no atomic update is needed, and chunks
// without used points are never written.
PointRenumbering::PointRenumbering(std::int64_t pointCount, const IdList& starts,
                                   const std::vector<std::int64_t>& shifts)
    : words_(allocateLargeVector<Word>(pointCount / 64 + 1)) {
  assignOutputIds([&](std::uint64_t word, std::uint64_t end) {
    bool hasUsedPoint = false;
    for (const std::int64_t shift : shifts) {
      const auto findFirstStart = [&](std::int64_t wordIndex) {
        return std::ranges::lower_bound(starts, 64 * wordIndex - shift);
      };
      const std::int64_t* first = findFirstStart(static_cast<std::int64_t>(word));
      const std::int64_t* last = findFirstStart(static_cast<std::int64_t>(end));
      if (first != last && !std::exchange(hasUsedPoint, true)) {
        clear(word, end);
      }
      std::for_each(first, last, [shift, words = words_.data()](std::int64_t start) {
        const std::uint64_t id = start + shift;
        words[id / 64].set(words[id / 64].bits() | getBitMask(id));
      });
    }
    return hasUsedPoint;
  });
}

}  // namespace gpuhist
