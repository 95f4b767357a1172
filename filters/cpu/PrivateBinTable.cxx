#include "cpu/PrivateBinTable.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/IntegerMath.h"

namespace gpuhist::cpu {
namespace {

/// Whether adjacent tuples often have the same bin index, as in a smooth field.
bool hasRuns(const std::uint32_t* binIndices, std::size_t count) {
  constexpr std::size_t kStep = 61;
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < count; i += kStep) {
    repeats += binIndices[i] == binIndices[i - 1] ? 1 : 0;
  }
  return 4 * repeats * kStep > count;
}

}  // namespace

PrivateBinTable::PrivateBinTable(std::uint32_t indexCount, std::size_t bytesPerSlot,
                                 std::uint64_t tupleCount, std::size_t threadCount)
    : indexCount_(indexCount) {
  const std::uint64_t tuplesPerThread = tupleCount / threadCount;
  const std::size_t bytes = indexCount * bytesPerSlot;
  if (indexCount <= 2 * kTileSize ||
      (bytes * threadCount <= std::max(kTableBytes, kTableBytesPerTuple * tupleCount) &&
       indexCount <= tuplesPerThread)) {
    alwaysReplicate_ = kMinReplicaCount * bytes <= kL1BudgetBytes;
    const std::size_t budgetBytes = alwaysReplicate_ ? kL1BudgetBytes : kL2BudgetBytes;
    const std::size_t maxReplicaCount = floorPowerOfTwo(
        std::min<std::uint64_t>({kMaxReplicaCount, budgetBytes / bytes,
                                 tuplesPerThread / kMinTuplesPerReplicatedSlot / indexCount}));
    const std::size_t replicaCount = maxReplicaCount < kMinReplicaCount ? 1 : maxReplicaCount;
    capacity_ = replicaCount * indexCount;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      replicaOffsets_[lane] = lane % replicaCount * indexCount;
    }
    return;
  }
  capacity_ = kTileSize + std::min<std::uint64_t>(kPartialTableBytes / bytesPerSlot, tupleCount);
  slotBinIndices_.resize(capacity_);
  grouped_.resize(capacity_ + kRowPrefetchDistance);
  recentSlots_.resize(std::size_t{1} << kHashBits);
}

void PrivateBinTable::assignSlots(std::uint32_t* binIndices, std::size_t count) {
  if (isDirectMapped()) {
    if (isReplicated() && (alwaysReplicate_ || hasRuns(binIndices, count))) {
      getKernels().addLaneOffsets(replicaOffsets_.data(), padToVectorSize(count), binIndices);
    }
    return;
  }
  std::uint32_t used = used_;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t binIndex = binIndices[i];
    std::uint32_t& slot = recentSlots_[binIndex * 0x9e3779b1U >> (32 - kHashBits)];
    if (slotBinIndices_[slot] != binIndex || slot >= used) {
      slotBinIndices_[used] = binIndex;
      slot = used++;
    }
    binIndices[i] = slot;
  }
  used_ = used;
}

void PrivateBinTable::groupSlots(std::uint32_t groupSize) {
  if (isDirectMapped()) {
    return;
  }
  const int bits = std::countr_zero(groupSize);
  groupBits_ = bits;
  groupStarts_.assign((indexCount_ >> bits) + 3, 0);
  for (std::uint32_t slot = 0; slot < used_; ++slot) {
    ++groupStarts_[(slotBinIndices_[slot] >> bits) + 2];
  }
  std::partial_sum(groupStarts_.begin(), groupStarts_.end(), groupStarts_.begin());
  // Filling a group advances its offset to its end, which is the start of the next group.
  for (std::uint32_t slot = 0; slot < used_; ++slot) {
    grouped_[groupStarts_[(slotBinIndices_[slot] >> bits) + 1]++] = slot;
  }
}

}  // namespace gpuhist::cpu
