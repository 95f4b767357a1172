#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// The layout of a bin as 32-bit words on the device, and its conversion to 64-bit host digits.
class BinLayout {
public:
  explicit BinLayout(const KernelVariant& variant);

  std::uint32_t wordsPerBin() const { return sumOffsets_.back() + (hasExtremes() ? 2 : 0); }
  /// The word offset of each sum, followed by the offset of the extremes.
  const std::vector<std::uint32_t>& sumOffsets() const { return sumOffsets_; }
  /// An upper bound on the loop iterations needed to add one tuple to its bin.
  std::uint32_t loopsPerTuple() const { return 8 * terms_.size() + wordsPerBin(); }
  bool isCountOnly() const { return wordsPerBin() == 1; }

  /// Allocates uninitialized bins, for a `merge` with `replace` set.
  BinAccumulators makeBins(std::uint32_t binCount) const;
  /// Adds the `words` of `count` bins to `bins`, starting at index `first`, or overwrites them if
  /// `replace` is set. Each resulting extreme is one 32-bit word of a key.
  void merge(const std::uint32_t* words, std::uint64_t first, std::size_t count, bool replace,
             BinAccumulators& bins) const;

private:
  bool hasExtremes() const { return extremes_ != MinMaxMode::None; }

  std::vector<SumTerm> terms_;
  MinMaxMode extremes_;
  std::vector<std::uint32_t> sumOffsets_{0};
};

}  // namespace gpuhist::gl
