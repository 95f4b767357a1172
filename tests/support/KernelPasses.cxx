#include "support/KernelPasses.h"

#include <memory>

#include "gl/Reference.h"

namespace gpuhist::test {
namespace {

constexpr std::size_t kTupleCount = 3001;

KernelPass makeBinPass(const std::string& kernel, std::uint32_t binCount, bool isWeighted,
                       bool findsExtremes = false) {
  const ColumnPtr values = makeOwningColumn(generateMixedValues(kTupleCount, binCount));
  const auto edgeKeys =
      std::make_shared<EdgeKeys>(EdgeKeys::fromEdges(makeUnitEdges(binCount), true));
  return {kernel, [=](Backend& backend) {
            const BinAccumulators bins = backend.bin(
                {.binning = {{{values}, isWeighted ? values : nullptr, {}}, {edgeKeys.get()}},
                 .valueColumn = findsExtremes ? values : nullptr,
                 .terms = {{0, false, {0, isWeighted ? 20 : 1}}},
                 .findMinMax = findsExtremes},
                {});
            std::vector<std::int64_t> result{bins.tupleCounts.binned};
            result.insert(result.end(), bins.sums.at(0).digits.begin(),
                          bins.sums.at(0).digits.end());
            result.insert(result.end(), bins.maximum.begin(), bins.maximum.end());
            return result;
          }};
}

}  // namespace

std::vector<KernelPass> makeKernelPasses() {
  constexpr std::uint32_t kBinCount = 100;
  const ColumnPtr values = makeOwningColumn(generateMixedValues(kTupleCount, kBinCount));
  const TupleColumns tuples{{values}, {}, {}};
  const auto summarize = [=](Backend& backend) {
    const ColumnSummary summary = backend.summarize({tuples, values}, {});
    return std::vector{static_cast<std::int64_t>(summary.minimum),
                       static_cast<std::int64_t>(summary.maximum)};
  };
  const auto find = [=](Backend& backend) {
    const EdgeKeys edgeKeys = EdgeKeys::fromEdges(makeUnitEdges(kBinCount), true);
    const TupleIndices indices = backend.find({tuples, {&edgeKeys}}, {1, 48, 50}, {});
    return std::vector(indices.begin(), indices.end());
  };
  return {{"summary", summarize},
          {"find", find},
          makeBinPass("count", kBinCount, false),
          makeBinPass("packed count", 5000, false),
          makeBinPass("partitioned count", 16000, false),
          makeBinPass("sum", kBinCount, true),
          makeBinPass("sum", 1500, true),  // In two windows.
          makeBinPass("cached sum", 5000, true),
          makeBinPass("sorted sum", 2000, true, true)};
}

}  // namespace gpuhist::test
