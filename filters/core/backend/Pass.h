#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/backend/Backend.h"

namespace gpuhist {

using PassResult = std::variant<ColumnSummary, BinAccumulators, TupleIndices>;

/// Any call of a `Backend`, as a value.
struct Pass {
  enum class Operation : std::uint8_t { Summarize, SummarizeBits, Bin, Find };

  /// Equal for passes that differ only in their data, their size and their edges.
  struct Kind {
    Operation operation;
    std::string columnTypes;
    auto operator<=>(const Kind&) const = default;
  };

  Operation operation = Operation::Bin;
  /// A summary uses only the tuples and the value column, and a find pass only the mapping.
  BinPass arguments;
  std::vector<std::uint32_t> chosenBins{};

  const TupleColumns& getTuples() const { return arguments.binning.tuples; }
  SummaryPass toSummaryPass() const {
    return {getTuples(), arguments.valueColumn, operation == Operation::SummarizeBits};
  }
  Kind getKind() const;
  /// The distinct columns, starting with the first axis.
  std::vector<ColumnPtr> getColumns() const;
  /// Returns this pass with each distinct column replaced by `transform(column)`.
  Pass transformColumns(const std::function<ColumnPtr(const ColumnPtr&)>& transform) const;
  PassResult runOn(Backend& backend, const ProgressCallback& progress) const;
};

/// A back end that treats all operations alike.
class PassBackend : public Backend {
public:
  virtual PassResult run(const Pass& pass, const ProgressCallback& progress) = 0;

  ColumnSummary summarize(const SummaryPass& pass, const ProgressCallback& progress) final;
  BinAccumulators bin(const BinPass& pass, const ProgressCallback& progress) final;
  TupleIndices find(const BinMapping& binning, const std::vector<std::uint32_t>& chosenBins,
                    const ProgressCallback& progress) final;
};

struct Residency {
  std::uint64_t missingByteCount = 0;
  bool fitsBudget = false;
};

/// Work that a pass on a GPU may have to do first, and that takes longer than the pass.
struct Prerequisites {
  bool compilation = false;
  bool upload = false;
};

}  // namespace gpuhist
