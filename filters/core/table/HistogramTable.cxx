#include "core/table/HistogramTable.h"

#include <algorithm>
#include <utility>

#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

/// Returns `size` values that cycle through values[0, count), each repeated `repeats` times.
PooledVector<double> makeCyclicValues(const double* values, std::size_t count, std::size_t repeats,
                                      std::size_t size) {
  PooledVector<double> cycled(size);
  double* out = cycled.data();
  parallelFor(size, 1 << 16, [&](std::uint64_t begin, std::uint64_t end) {
    while (begin < end) {
      const std::size_t index = begin / repeats % count;
      const std::size_t run = repeats == 1 ? count - index : repeats - begin % repeats;
      const std::size_t length = std::min<std::size_t>(run, end - begin);
      if (repeats == 1) {
        std::copy_n(values + index, length, out + begin);
      } else {
        std::fill_n(out + begin, length, values[index]);
      }
      begin += length;
    }
  });
  return cycled;
}

std::size_t getRowCount(const BinValues& values) {
  return std::visit([](const auto& list) { return list.size(); }, values);
}

NamedArray::Values takeValues(BinValues& values) {
  return std::visit([](auto& list) { return NamedArray::Values(std::move(list)); }, values);
}

void addColumns(Histogram& histogram, const HistogramOptions& options, HistogramTable& table) {
  std::vector<ResolvedAxis>& axes = histogram.axes;
  const std::size_t rowCount = getRowCount(histogram.values);
  const auto addAxisColumn = [&](const char* name, std::size_t axis, const double* values) {
    std::size_t repeats = 1;
    for (std::size_t innerAxis = 0; innerAxis < axis; ++innerAxis) {
      repeats *= axes[innerAxis].binCount();
    }
    table.columns.push_back({appendAxisSuffix(name, axis, axes.size()),
                             makeCyclicValues(values, axes[axis].binCount(), repeats, rowCount)});
  };
  const auto addCellColumn = [&table](NamedArray column) {
    table.cellColumnIndices.push_back(table.columns.size());
    table.columns.push_back(std::move(column));
  };

  if (const Grouping& grouping = options.grouping; !grouping.isPooled()) {
    std::vector<double> coordinates(grouping.groups.size());
    std::ranges::transform(grouping.groups, coordinates.begin(), &Group::coordinate);
    table.columns.push_back(
        {grouping.columnName, makeCyclicValues(coordinates.data(), coordinates.size(),
                                               rowCount / coordinates.size(), rowCount)});
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis].binCount() == rowCount) {
      table.columns.push_back(
          {appendAxisSuffix("bin_extents", axis, axes.size()), std::move(axes[axis].centers)});
    } else {
      addAxisColumn("bin_extents", axis, axes[axis].centers.data());
    }
  }
  addCellColumn({"bin_values", takeValues(histogram.values)});
  for (std::size_t axis = 0; options.includeEdges && axis < axes.size(); ++axis) {
    addAxisColumn("bin_lower", axis, axes[axis].edges.data());
    addAxisColumn("bin_upper", axis, axes[axis].edges.data() + 1);
  }
  if (getRowCount(histogram.accumulation) > 0) {
    table.columns.push_back({"bin_accumulation", takeValues(histogram.accumulation)});
  }
  for (ArrayStatistics& array : histogram.statistics) {
    for (StatisticColumn& column : array.columns) {
      addCellColumn(
          {array.name + '_' + column.name, std::move(column.values), array.componentCount});
    }
  }
}

void addMetadata(const HistogramMetadata& metadata, std::vector<NamedArray>& fieldData) {
  std::vector<std::string> titles;
  PooledVector<double> scales;
  for (const AxisMetadata& axis : metadata.axes) {
    titles.push_back(axis.title);
    scales.insert(scales.end(),
                  {static_cast<double>(axis.scale), axis.linearThreshold, axis.low, axis.high});
  }
  titles.push_back(metadata.valueTitle);
  const std::size_t componentCount = scales.size();
  fieldData.push_back({kAxisTitles, std::move(titles)});
  fieldData.push_back({kAxisScales, std::move(scales), componentCount});
}

template <class T>
PooledVector<T> copyValues(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

void addFieldData(Histogram& histogram, std::vector<NamedArray>& fieldData) {
  for (std::size_t axis = 0; axis < histogram.axes.size(); ++axis) {
    fieldData.push_back({appendAxisSuffix("bin_edges", axis, histogram.axes.size()),
                         std::move(histogram.axes[axis].edges)});
  }
  for (const auto& [name, counter] :
       {std::pair{"skipped", &TupleCounts::skipped}, std::pair{"nan", &TupleCounts::nan},
        std::pair{"underflow", &TupleCounts::underflow},
        std::pair{"overflow", &TupleCounts::overflow}, std::pair{"binned", &TupleCounts::binned}}) {
    PooledVector<std::int64_t> counts(histogram.tupleCounts.size());
    std::ranges::transform(histogram.tupleCounts, counts.begin(), counter);
    fieldData.push_back({name, std::move(counts)});
  }
  fieldData.push_back({"duplicates", copyValues(histogram.duplicateCounts)});
  if (!histogram.percentiles.empty()) {
    fieldData.push_back({"percentiles", copyValues(histogram.percentiles)});
  }
}

}  // namespace

std::string appendAxisSuffix(const std::string& name, std::size_t axis, std::size_t axisCount) {
  if (axisCount == 1) {
    return name;
  }
  return name + '_' + (axis < 3 ? std::string(1, "xyz"[axis]) : std::to_string(axis));
}

HistogramTable makeHistogramTable(Histogram histogram, const HistogramOptions& options,
                                  const HistogramMetadata& metadata) {
  HistogramTable table;
  addColumns(histogram, options, table);
  addMetadata(metadata, table.fieldData);
  addFieldData(histogram, table.fieldData);
  return table;
}

}  // namespace gpuhist
