#include "cpu/ThreadAccumulator.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/Prefetch.h"

namespace gpuhist::cpu {
namespace {

/// Removes the rejected tuples from `binIndices`, and from `weights` and `values` unless they are
/// null. Returns the number of remaining tuples.
std::size_t removeRejected(std::uint32_t* binIndices, std::size_t count, std::uint32_t binCount,
                           double* weights, double* values) {
  TileBuffer<std::uint32_t> sources;
  std::size_t outputCount = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sources[outputCount] = i;
    outputCount += binIndices[i] < binCount ? 1 : 0;
  }
  const auto compact = [&](auto* items) {
    for (std::size_t i = 0; items != nullptr && i < outputCount; ++i) {
      items[i] = items[sources[i]];
    }
  };
  compact(binIndices);
  compact(weights);
  compact(values);
  return outputCount;
}

HWY_INLINE void prefetchBin(const BinAccumulators& bins, std::size_t bin) {
  for (const ExactSums& sums : bins.sums) {
    const std::size_t digitCount = sums.bits.digitCount();
    prefetchLine(&sums.digits[bin * digitCount]);
    prefetchLine(&sums.digits[(bin + 1) * digitCount - 1]);
  }
  if (!bins.minimum.empty()) {
    prefetchLine(&bins.minimum[bin]);
    prefetchLine(&bins.maximum[bin]);
  }
}

}  // namespace

SharedBins::SharedBins(const BinPass& pass, std::size_t threadCount)
    : pass(pass),
      indexer(pass.binning),
      rowLayout(pass),
      binTable(indexer.binCount() + RejectionTypeCount,
               pass.isCountOnly() ? sizeof(std::uint32_t) : rowLayout.size * sizeof(std::int64_t),
               pass.binning.tuples.size(), threadCount),
      groupSize(std::max<std::uint32_t>(2 * floorPowerOfTwo(indexer.binCount()) / kMaxGroupCount,
                                        kMinGroupSize)) {
  const std::size_t binCount = indexer.binCount();
  for (const SumTerm& term : pass.terms) {
    bins.sums.push_back(ExactSums::makeZeros(term.bits, binCount));
  }
  if (pass.findMinMax) {
    bins.minimum = makeFilledVector(binCount, ColumnSummary::kNoKey);
    bins.maximum = makeFilledVector(binCount, OrderedKey{0});
  }
  if (!pass.isCountOnly() && !binTable.isDirectMapped() &&
      pass.binning.tuples.size() >= kMinTuplesPerSharedRow * binCount) {
    sumTable.emplace(rowLayout, binCount);
  }
}

BinAccumulators SharedBins::takeResult() {
  parallelFor(sumTable ? indexer.binCount() : 0, kBinsPerTask,
              [this](std::uint64_t bin, std::uint64_t end) {
                for (; bin < end; ++bin) {
                  sumTable->drain(bin, bins, bin);
                }
              });
  bins.tupleCounts = {
      .skipped = rejections[Skipped],
      .nan = rejections[Nan],
      .underflow = rejections[Underflow],
      .overflow = rejections[Overflow],
      .binned = static_cast<std::int64_t>(pass.binning.tuples.size()) -
                std::accumulate(rejections.begin(), rejections.end(), std::int64_t{0})};
  return std::move(bins);
}

ThreadAccumulator::ThreadAccumulator(SharedBins& shared)
    : shared_(shared), binTable_(shared.binTable) {
  if (shared.pass.isCountOnly()) {
    counts_.resize(binTable_.capacity() + kLanes, 0);
  } else {
    sumTable_.emplace(shared.rowLayout, binTable_.capacity());
  }
}

void ThreadAccumulator::add(std::uint64_t first, std::uint64_t end) {
  forEachTile(first, end, [this](Tile tile) {
    if (binTable_.isFull() || tupleCount_ + tile.count > ExactSumTable::kMaxAddendCount) {
      flush();
    }
    tupleCount_ += tile.count;
    if (sumTable_) {
      addSums(tile);
    } else {
      startCounting(tile);
    }
  });
}

void ThreadAccumulator::startCounting(Tile tile) {
  if (pendingCount_ != padToVectorSize(tile.count)) {
    finishCounting();
  }
  shared_.indexer.computeBinIndices(tile, reader_, binIndices_.data(),
                                    pendingCount_ != 0 ? counts_.data() : nullptr);
  binTable_.assignSlots(binIndices_.data(), tile.count);
  pendingCount_ = tile.count;
  if (!binTable_.isReplicated() && tile.count == kTileSize) {
    // Count a dominant bin, such as a background value, separately to avoid a dependency chain.
    const std::uint32_t first = binIndices_[0];
    const std::uint32_t second = binIndices_[kTileSize / 3];
    const std::uint32_t third = binIndices_[2 * kTileSize / 3];
    const std::uint32_t dominantSlot = second == third ? second : first;
    if (dominantSlot == second || dominantSlot == third) {
      counts_[dominantSlot] += kernels_.redirectDominantBin(binIndices_.data(), kTileSize,
                                                            dominantSlot, binTable_.capacity());
    }
  }
}

void ThreadAccumulator::finishCounting() {
  for (std::size_t i = 0; i < pendingCount_; ++i) {
    ++counts_[binIndices_[i]];
  }
  pendingCount_ = 0;
}

std::size_t ThreadAccumulator::readValidTuples(Tile tile, double* weights, double* values) {
  const std::uint32_t binCount = shared_.indexer.binCount();
  const std::size_t count = padToVectorSize(tile.count);
  // Returns whether it rejects any tuple.
  const auto readColumn = [&](const ColumnPtr& column, double* doubles) {
    if (!column ||
        kernels_.convertToDoubles(column->type(), reader_.read(*column, tile), count, doubles)) {
      return false;
    }
    kernels_.rejectNan(ValueType::Float64, doubles, count, true, binCount, binIndices_.data());
    return true;
  };
  shared_.indexer.computeBinIndices(tile, reader_, binIndices_.data());
  readColumn(shared_.pass.binning.tuples.weight, weights);
  std::fill(binIndices_.begin() + tile.count, binIndices_.begin() + count, 0);
  const bool anyRejected =
      kernels_.countRejections(binIndices_.data(), count, binCount, rejections_);
  // A non-finite value excludes its tuple from the sums, but does not change the tuple counts.
  if (!readColumn(shared_.pass.valueColumn, values) && !anyRejected) {
    return tile.count;
  }
  return removeRejected(binIndices_.data(), tile.count, binCount, weights, values);
}

void ThreadAccumulator::addSums(Tile tile) {
  double* weights = shared_.pass.binning.tuples.weight ? weights_.data() : nullptr;
  double* values = shared_.pass.valueColumn ? values_.data() : nullptr;
  const std::size_t count = readValidTuples(tile, weights, values);
  binTable_.assignSlots(binIndices_.data(), count);
  for (std::size_t offset = 0; offset < count; offset += kBatchSize) {
    reader_.prefetchTuples(offset, kBatchSize);
    const std::span slots(&binIndices_[offset], std::min(kBatchSize, count - offset));
    if (!sumTable_->add(slots, weights != nullptr ? weights + offset : nullptr,
                        values != nullptr ? values + offset : nullptr)) {
      continue;
    }
    for (const std::uint32_t slot : slots) {
      if (sumTable_->isNearOverflow(slot)) {
        const std::uint32_t bin = binTable_.getBinIndex(slot);
        const std::lock_guard lock(shared_.groupMutexes[bin / shared_.groupSize]);
        sumTable_->drain(slot, shared_.bins, bin);
      }
    }
  }
}

void ThreadAccumulator::drain(std::uint32_t firstBin, std::uint32_t endBin) {
  BinAccumulators& bins = shared_.bins;
  if (!sumTable_) {
    binTable_.forEach(firstBin, endBin,
                      [counts = counts_.data(), sums = bins.sums.front().digits.data()](
                          std::size_t slot, std::uint32_t bin) { sums[bin] += counts[slot]; });
  } else if (binTable_.isDirectMapped()) {
    binTable_.forEach(firstBin, endBin, [&](std::size_t slot, std::uint32_t bin) {
      sumTable_->drain(slot, bins, bin);
    });
  } else {
    for (const std::uint32_t& slot : binTable_.getGroupedSlots(firstBin, endBin)) {
      const std::uint32_t bin = binTable_.getBinIndex(slot);
      const std::uint32_t laterBin = binTable_.getBinIndex((&slot)[kRowPrefetchDistance]);
      if (!shared_.sumTable) {
        prefetchBin(bins, laterBin);
        sumTable_->drain(slot, bins, bin);
        continue;
      }
      shared_.sumTable->prefetchRow(laterBin);
      if (sumTable_->merge(slot, *shared_.sumTable, bin)) {
        shared_.sumTable->drain(bin, bins, bin);
      }
    }
  }
}

void ThreadAccumulator::flush() {
  finishCounting();
  const std::uint32_t binCount = shared_.indexer.binCount();
  const std::uint32_t groupSize = shared_.groupSize;
  binTable_.groupSlots(groupSize);
  std::vector<std::uint32_t> pendingGroups(divideRoundingUp(binCount, groupSize));
  std::iota(pendingGroups.begin(), pendingGroups.end(), 0);
  // Flush the uncontended groups first, then wait for the locks of the others.
  for (const bool isBlocking : {false, true}) {
    const auto flushGroup = [&](std::uint32_t group) {
      std::unique_lock lock(shared_.groupMutexes[group], std::try_to_lock);
      if (!lock && isBlocking) {
        lock.lock();
      }
      if (lock) {
        drain(group * groupSize, std::min((group + 1) * groupSize, binCount));
      }
      return lock.owns_lock();
    };
    std::erase_if(pendingGroups, flushGroup);
  }
  if (!sumTable_) {
    binTable_.forEach(binCount, binCount + RejectionTypeCount,
                      [&](std::size_t slot, std::uint32_t binIndex) {
                        rejections_[binIndex - binCount] += counts_[slot];
                      });
  }
  for (std::size_t type = 0; type < RejectionTypeCount; ++type) {
    shared_.rejections[type] += std::exchange(rejections_[type], 0);
  }
  std::ranges::fill(counts_, 0);
  binTable_.releaseSlots();
  tupleCount_ = 0;
}

}  // namespace gpuhist::cpu
