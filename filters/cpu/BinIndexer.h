#pragma once

#include <cstdint>
#include <vector>

#include "cpu/Kernels.h"
#include "cpu/TileReader.h"

namespace gpuhist::cpu {

/// Computes the bin index of each tuple, which may encode a `Rejection`, from its axes and its
/// state. Thread-safe.
class BinIndexer {
public:
  explicit BinIndexer(const BinMapping& binning);

  std::uint32_t binCount() const { return axisParameters_.front().totalBinCount; }
  /// Writes `binIndices` up to a multiple of `kLanes`; those beyond `tile.count` are unspecified.
  /// The caller rejects non-finite weights. See `locateBins` for `counts`.
  void computeBinIndices(Tile tile, TileReader& reader, std::uint32_t* binIndices,
                         std::uint32_t* counts = nullptr) const;
  /// Like `computeBinIndices`, but also rejects non-finite weights.
  void classifyTuples(Tile tile, TileReader& reader, std::uint32_t* binIndices) const;

private:
  const TupleColumns& tuples_;
  std::vector<AxisKernelParameters> axisParameters_;
};

}  // namespace gpuhist::cpu
