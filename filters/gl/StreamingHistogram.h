#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/Errors.h"
#include "core/base/TupleCounts.h"
#include "core/base/ValueType.h"
#include "gl/Device.h"

namespace gpuhist::gl {

/// A non-owning view of the bin counts of a `StreamingHistogram`. It is valid until the next call
/// on that histogram.
class BinCountView {
public:
  BinCountView(std::size_t size, const std::uint32_t* pending, const std::int64_t* merged,
               const TupleCounts& tupleCounts)
      : size_(size), pending_(pending), merged_(merged), tallies_(tupleCounts) {}

  /// The number of bins.
  std::size_t size() const { return size_; }
  /// Returns the count of `bin`, which must be less than `size()`.
  std::int64_t operator[](std::size_t bin) const {
    return pending_[bin] + (merged_ != nullptr ? merged_[bin] : 0);
  }
  /// Returns a copy of the counts.
  std::vector<std::int64_t> toVector() const;
  /// The numbers of binned, NaN, underflow and overflow values.
  const TupleCounts& tallies() const { return tallies_; }

private:
  std::size_t size_;
  const std::uint32_t* pending_;
  const std::int64_t* merged_;
  TupleCounts tallies_;
};

/// An exact histogram of values in GL buffers, accumulated over any number of batches.
class StreamingHistogram {
public:
  struct Options {
    /// The element type of the buffers.
    ValueType type = ValueType::Float32;
    /// Whether the last bin includes its upper edge.
    bool includeUpperBound = false;
    /// Whether out-of-range values are counted in the first or last bin, instead of excluded.
    bool clampOutliers = false;
  };

  /// Creates uniform bins, with the edges that `numpy.linspace` computes.
  /// @param device Must outlive the histogram.
  /// @param binCount The number of bins; at least 1.
  /// @param min,max The range [min, max). `min` must be less than `max`.
  /// @param options Defaults to `Options{}`.
  /// @throws InvalidArgumentError if an argument is invalid, or the bins exceed the device's
  /// storage block.
  /// @throws DeviceError if the kernel fails its known-answer test on `device`.
  StreamingHistogram(Device& device, std::int64_t binCount, double min, double max,
                     const Options& options);
  StreamingHistogram(Device& device, std::int64_t binCount, double min, double max);

  /// Creates bins with explicit edges. The other parameters and the exceptions are as above.
  /// @param edges At least two finite, strictly increasing values.
  StreamingHistogram(Device& device, const std::vector<double>& edges, const Options& options);
  ~StreamingHistogram();
  StreamingHistogram(const StreamingHistogram&) = delete;
  StreamingHistogram& operator=(const StreamingHistogram&) = delete;

  /// Resets all counts to zero.
  void clear();

  /// Adds a batch of values. Earlier shader writes to `buffer` are included without a barrier.
  /// @param buffer The GL name of a buffer object with elements of `Options::type`.
  /// @param count The number of values, from the start of `buffer`. If it is not positive, nothing
  /// is added.
  /// @throws InvalidArgumentError if `buffer` has fewer than `count` values.
  /// @throws DeviceError if OpenGL reports an error.
  void accumulate(unsigned buffer, std::int64_t count);

  /// Waits for the device, and returns the counts since construction or the last `clear`.
  /// @throws DeviceError if a dispatch did not complete.
  BinCountView read();

  /// Returns a description of the selected kernel, for diagnostics.
  std::string describeKernelPlan() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuhist::gl
