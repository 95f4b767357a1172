#include "cpu/BinIndexer.h"

#include <algorithm>

#include "core/base/IntegerMath.h"

namespace gpuhist::cpu {
namespace {

/// Sizes the lookup table so that few cells contain several edges, unless building it would cost
/// more than the searches that it avoids.
BinLocator buildLocator(const EdgeKeys& edgeKeys, ValueType type, std::uint64_t tupleCount) {
  const std::uint64_t preferredCellCount =
      std::max(kCellsPerBin * edgeKeys.binCount(), kL1CellCount);
  const std::uint64_t cellCount = floorPowerOfTwo(
      std::clamp<std::uint64_t>(std::min(preferredCellCount, tupleCount), 2, 1U << 23));
  BinLocator locator = makeLocator(edgeKeys, type, cellCount);
  const std::uint64_t enlargedCellCount =
      floorPowerOfTwo(std::min(kL2CellCount, tupleCount / kMinTuplesPerCell));
  const auto hasMultipleEdges = [](std::uint32_t entry) {
    return entry >= BinLocator::kMultipleEdgesFlag;
  };
  if (enlargedCellCount > cellCount && std::ranges::any_of(locator.lookupTable, hasMultipleEdges)) {
    return makeLocator(edgeKeys, type, enlargedCellCount);
  }
  return locator;
}

}  // namespace

BinIndexer::BinIndexer(const BinMapping& binning) : tuples_(binning.tuples) {
  std::uint32_t stride = 1;
  for (std::size_t axis = 0; axis < binning.edgeKeys.size(); ++axis) {
    const EdgeKeys& edgeKeys = *binning.edgeKeys[axis];
    axisParameters_.push_back({buildLocator(edgeKeys, tuples_.axes[axis]->type(), tuples_.size()),
                               stride, binning.binCount(), axis == 0, binning.clampOutliers});
    stride *= edgeKeys.binCount();
  }
}

void BinIndexer::computeBinIndices(Tile tile, TileReader& reader, std::uint32_t* binIndices,
                                   std::uint32_t* counts) const {
  const std::size_t count = padToVectorSize(tile.count);
  for (std::size_t axis = 0; axis < axisParameters_.size(); ++axis) {
    getKernels().locateBins(axisParameters_[axis], reader.read(*tuples_.axes[axis], tile), count,
                            binIndices, axis == 0 ? counts : nullptr);
  }
  if (tuples_.state) {
    getKernels().rejectByState(reader.read(*tuples_.state, tile), count, binCount(), binIndices);
  }
}

void BinIndexer::classifyTuples(Tile tile, TileReader& reader, std::uint32_t* binIndices) const {
  computeBinIndices(tile, reader, binIndices);
  if (const ColumnPtr& weight = tuples_.weight; weight && isFloat(weight->type())) {
    getKernels().rejectNan(weight->type(), reader.read(*weight, tile), padToVectorSize(tile.count),
                           true, binCount(), binIndices);
  }
}

}  // namespace gpuhist::cpu
