#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/backend/Backend.h"

namespace gpuhist::gl {

/// Splits a binning that exceeds a storage block along its longest axis. Each half merges the other
/// half's bins into one, so that both reject and clamp the same tuples as the full binning.
class BinRangeSplit {
public:
  /// Throws `DeviceError` if no axis has enough bins to be split.
  explicit BinRangeSplit(const BinMapping& fullBinning);

  /// `half` is 0 or 1. The result refers to this object, and must not outlive it.
  BinMapping getHalfBinning(int half) const;
  /// Maps `bin` of the full binning to its index in `half`. Empty if it is in the other half.
  std::optional<std::uint32_t> mapBinToHalf(int half, std::uint32_t bin) const;
  BinAccumulators join(const std::array<BinAccumulators, 2>& halves) const;

private:
  const BinMapping& fullBinning_;
  std::size_t axis_ = 0;
  std::uint32_t stride_ = 1;
  std::uint32_t middle_ = 0;
  std::array<EdgeKeys, 2> edgeKeys_;
};

}  // namespace gpuhist::gl
