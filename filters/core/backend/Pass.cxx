#include "core/backend/Pass.h"

#include <algorithm>
#include <map>

namespace gpuhist {
namespace {

/// Calls `visit` with a reference to each `ColumnPtr` of `pass`, which may be null.
void forEachColumn(auto& pass, const auto& visit) {
  auto& tuples = pass.arguments.binning.tuples;
  std::ranges::for_each(tuples.axes, visit);
  for (auto* column : {&tuples.weight, &tuples.state, &pass.arguments.valueColumn}) {
    visit(*column);
  }
}

}  // namespace

Pass::Kind Pass::getKind() const {
  Kind kind{operation, {}};
  forEachColumn(*this, [&](const ColumnPtr& column) {
    kind.columnTypes += !column                   ? '-'
                        : column->separableGrid() ? 'G'
                                                  : static_cast<char>(column->type());
  });
  return kind;
}

std::vector<ColumnPtr> Pass::getColumns() const {
  std::vector<ColumnPtr> columns;
  forEachColumn(*this, [&](const ColumnPtr& column) {
    if (column && !std::ranges::contains(columns, column)) {
      columns.push_back(column);
    }
  });
  return columns;
}

Pass Pass::transformColumns(const std::function<ColumnPtr(const ColumnPtr&)>& transform) const {
  std::map<ColumnPtr, ColumnPtr> replacements;
  for (const ColumnPtr& column : getColumns()) {
    replacements[column] = transform(column);
  }
  Pass pass = *this;
  forEachColumn(pass, [&](ColumnPtr& column) { column = replacements[column]; });
  return pass;
}

PassResult Pass::runOn(Backend& backend, const ProgressCallback& progress) const {
  switch (operation) {
    case Operation::Bin:
      return backend.bin(arguments, progress);
    case Operation::Find:
      return backend.find(arguments.binning, chosenBins, progress);
    default:
      return backend.summarize(toSummaryPass(), progress);
  }
}

ColumnSummary PassBackend::summarize(const SummaryPass& pass, const ProgressCallback& progress) {
  const auto operation =
      pass.findLowestBit ? Pass::Operation::SummarizeBits : Pass::Operation::Summarize;
  return std::get<ColumnSummary>(run({operation, {{pass.tuples, {}}, pass.valueColumn}}, progress));
}

BinAccumulators PassBackend::bin(const BinPass& pass, const ProgressCallback& progress) {
  return std::get<BinAccumulators>(run({Pass::Operation::Bin, pass}, progress));
}

TupleIndices PassBackend::find(const BinMapping& binning,
                               const std::vector<std::uint32_t>& chosenBins,
                               const ProgressCallback& progress) {
  return std::get<TupleIndices>(
      run({Pass::Operation::Find, {binning, nullptr}, chosenBins}, progress));
}

}  // namespace gpuhist
