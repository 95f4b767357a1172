#pragma once

#include <cstddef>
#include <optional>

#include "core/distributed/Collectives.h"
#include "core/numeric/ExactSums.h"

namespace gpuhist {

/// Exact sums over batches, time steps and ranks. The bit range is declared before the terms are
/// added, so that the memory limit can be checked before any allocation.
class DistributedSums {
public:
  /// Extends the bit range. `std::nullopt` means that all the terms are zero.
  void extendBitRange(std::optional<BitRange> bits);
  void allReduceBitRange(Collectives& ranks);
  bool hasNonzeroTerms() const { return bits_.has_value(); }
  std::size_t bytesPerBin() const;

  /// `sums` may have any bit range if its terms were declared to be all zero.
  void add(ExactSums sums);
  /// Returns the sums over all ranks and resets this object. Call `allReduceBitRange` first.
  ExactSums collect(std::size_t binCount, Collectives& ranks);

private:
  std::optional<BitRange> bits_;
  ExactSums sums_;
};

}  // namespace gpuhist
