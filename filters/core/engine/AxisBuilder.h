#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/axis/EdgeGeneration.h"
#include "core/quantile/ValueRange.h"
#include "core/statistics/Histogram.h"

namespace gpuhist {

/// Computes the edges of one axis from its validated options. The data-dependent inputs come from
/// three reductions, which must run in declaration order. Each is null if it is not needed.
class AxisBuilder {
public:
  AxisBuilder(const HistogramOptions& options, std::size_t axis, std::size_t stepCount);

  ReductionPtr findValueRange(bool isForced);
  ReductionPtr findRange();
  ReductionPtr applyRule();

  bool readsData() const { return isAutomatic() || ruleReadsData(); }
  /// Whether `findRange` or `applyRule` may scan the data.
  bool needsQuantileScans() const { return trimsRange() || ruleReadsData(); }
  const ValueRange& valueRange() const { return valueRange_; }

  /// May exceed the bin limit, so check it before `makeAxis`. Before the reductions have run, it is
  /// the count that the options alone determine, or else 1.
  double binCount() const;
  ResolvedAxis makeAxis() const;

private:
  bool isAutomatic() const;
  bool trimsRange() const;
  bool ruleReadsData() const;
  Range getRangeOrDefault() const;
  std::optional<FixedWidthBins> makeFixedWidthBins() const;
  /// Empty unless one of numpy's rules applies to integer samples.
  PooledVector<double> alignEdgesToIntegers() const;
  PooledVector<double> makeEdges() const;

  const AxisOptions& options_;
  AxisScale scale_;
  bool includesUpper_;
  ValueRange valueRange_;
  /// Empty until it is computed, and if the range is automatic and there are no samples.
  std::optional<Range> range_;
  /// For uniform bins. Equal Population uses `innerEdges_` instead.
  std::int64_t uniformBinCount_;
  PooledVector<double> innerEdges_;
};

}  // namespace gpuhist
