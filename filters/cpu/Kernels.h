#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/axis/BinLocator.h"
#include "core/backend/Backend.h"
#include "core/base/IntegerMath.h"
#include "core/column/Tiles.h"
#include "cpu/Tuning.h"

namespace gpuhist::cpu {

/// The maximum lane count of any kernel.
constexpr std::size_t kLanes = 16;

constexpr std::size_t padToVectorSize(std::size_t count) {
  return roundUp(count, kLanes);
}

/// The bin index of a rejected tuple is the total bin count plus one of these values. If several
/// apply, the largest determines the tuple's category.
enum Rejection : std::uint32_t { Overflow, Underflow, Nan, Skipped, Duplicate, RejectionTypeCount };

using RejectionCounts = std::array<std::int64_t, RejectionTypeCount>;

/// The kernel parameters of one axis.
struct AxisKernelParameters {
  BinLocator locator;
  std::uint32_t stride = 1;
  std::uint32_t totalBinCount = 1;  ///< The product of the bin counts of all axes.
  bool isFirst = true;
  bool clampOutliers = false;
};

/// Up to `kBatchSize` tuples to add to a table with a row of `rowSize` entries for each slot.
/// `weights` and `values` are null if the pass has no such column. Otherwise they are finite, and
/// readable up to a multiple of `kLanes`.
struct TermBatch {
  std::size_t count;
  const std::uint32_t* slots;  ///< Followed by `kRowPrefetchDistance` readable elements.
  const double* weights;
  const double* values;
  std::int64_t* rows;
  std::size_t rowSize;
  bool prefetchesRows;
};

/// The digits of a row are signed sums without carries, stored with this bias. A digit is near
/// overflow if it has one of `kOverflowBits`, which means that its magnitude has reached the bias.
constexpr std::int64_t kDigitBias = std::int64_t{1} << 61;
constexpr std::int64_t kOverflowBits = -2 * kDigitBias;
static_assert(kBatchSize << 51U < kDigitBias, "One batch must not make a digit overflow.");

/// The digits of one term in a row, and how they are computed.
struct TermLayout {
  static constexpr int kSimdDigitBits = 50;

  SumTerm term;
  std::size_t offset = 0;
  std::size_t digitCount = 0;
  int digitBits = 32;
  /// Whether `addTerm` also increments the entry before `offset`, which is the count of the row.
  bool includesCount = false;
  /// For each multiplication by the value, whether its rounding error is also added.
  std::array<bool, 2> keepsRoundingError{};
  /// One factor for each entry that `addTerm` updates, an even number: the inverse of the next
  /// digit's unit, or 0 for the count and for padding. Empty if `addTerm` does not apply.
  std::vector<double> scales{};
};

/// The SIMD kernels of one instruction set. Every `count` parameter is a multiple of `kLanes`.
struct Kernels {
  /// Sets `binIndices` for the first axis, or combines them with the indices of a later axis. If
  /// `counts` is not null, the previous contents of `binIndices` are slots to increment in
  /// `counts`. This overlaps scalar counting with vector binning.
  void (*locateBins)(const AxisKernelParameters& parameters, const void* values, std::size_t count,
                     std::uint32_t* binIndices, std::uint32_t* counts);

  /// Rejects the tuples whose floating-point value is NaN or, if `includeInfinity`, infinite.
  void (*rejectNan)(ValueType type, const void* values, std::size_t count, bool includeInfinity,
                    std::uint32_t totalBinCount, std::uint32_t* binIndices);

  void (*rejectByState)(const void* states, std::size_t count, std::uint32_t totalBinCount,
                        std::uint32_t* binIndices);

  /// Adds to `rejections`. Returns whether any tuple is rejected.
  bool (*countRejections)(const std::uint32_t* binIndices, std::size_t count,
                          std::uint32_t totalBinCount, RejectionCounts& rejections);

  /// Adds the `kLanes` `offsets` element-wise to each group of `kLanes` entries of `binIndices`.
  void (*addLaneOffsets)(const std::uint32_t* offsets, std::size_t count,
                         std::uint32_t* binIndices);

  /// Replaces each slot equal to `dominantSlot` with `firstDummySlot` plus its lane index. Returns
  /// the number of replacements.
  std::uint32_t (*redirectDominantBin)(std::uint32_t* slots, std::size_t count,
                                       std::uint32_t dominantSlot, std::uint32_t firstDummySlot);

  /// Summarizes the finite values whose entry in `binIndices` is 0. Null `binIndices` are treated
  /// as all 0.
  ColumnSummary (*summarizeValues)(ValueType type, const void* values,
                                   const std::uint32_t* binIndices, std::size_t count,
                                   bool findLowestBit);

  /// Rounds `values` to double. Returns whether all are finite.
  bool (*convertToDoubles)(ValueType type, const void* values, std::size_t count, double* doubles);

  /// Adds at most 2^51 in magnitude to each digit per tuple. Returns whether a digit is then near
  /// overflow.
  bool (*addTerm)(const TermLayout& layout, const TermBatch& batch);

  /// Updates two entries of each row, starting at `offset`: the maximum `encodeSignedKey` of its
  /// values and of their negations.
  void (*addExtrema)(std::size_t offset, const TermBatch& batch);
};

/// The kernels of the best instruction set that the processor supports.
const Kernels& getKernels();

}  // namespace gpuhist::cpu
