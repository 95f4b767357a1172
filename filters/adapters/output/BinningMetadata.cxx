#include "adapters/output/BinningMetadata.h"

#include <vtkFieldData.h>
#include <vtkNew.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <type_traits>
#include <utility>

#include "adapters/array/FieldArrays.h"
#include "adapters/distributed/ControllerCommunicator.h"
#include "core/base/Errors.h"
#include "core/distributed/Collectives.h"

namespace gpuhist {
namespace {

/// The names of the weight, the mask and the array of each axis.
constexpr const char* kNames = "request_arrays";
enum NameIndex { WeightName, MaskName, FirstAxisName };

/// The values that `visitSettings` lists.
constexpr const char* kSettings = "request_settings";

/// Calls `visit` with references to the settings, in the order in which saved tables store them.
void visitSettings(auto& selection, auto& axes, auto& clampOutliers, const auto& visit) {
  const auto visitEach = [&visit](auto&... settings) { (visit(settings), ...); };
  visitEach(selection.origin[0], selection.origin[1], selection.origin[2],
            selection.positionAssociation, selection.weight.association, selection.mask.association,
            selection.weightByCellSize, clampOutliers);
  for (std::size_t index = 0; auto& axis : selection.axes) {
    visitEach(axis.source, axis.array.association, axis.component);
    std::visit([&visit](auto& kind) { visit(kind.includesUpper); }, axes[index++].kind);
  }
}

void checkMetadata(bool isValid) {
  if (!isValid) {
    throw InvalidArgumentError(
        "Histogram is not an output of GPU Histogram or GPU Joint Histogram.");
  }
}

/// Collective: `fields` is empty on all ranks except one.
BinningMetadata decodeBinning(vtkFieldData* fields, Collectives& ranks) {
  const auto readNumbers = [&](const std::string& name) {
    return ranks.isSingleRank() ? readNumericField(fields, name)
                                : ranks.gather(readNumericField(fields, name));
  };
  const std::vector<std::string> names = ranks.gatherStrings(readStringField(fields, kNames));
  checkMetadata(names.size() > FirstAxisName && names.size() <= FirstAxisName + 3);
  BinningMetadata metadata;
  metadata.selection.weight.name = names[WeightName];
  metadata.selection.mask.name = names[MaskName];

  const std::size_t axisCount = names.size() - FirstAxisName;
  double binCount = 1;
  for (std::size_t axis = 0; axis < axisCount; ++axis) {
    const std::vector<double> edges = readNumbers(appendAxisSuffix("bin_edges", axis, axisCount));
    binCount *= static_cast<double>(edges.size()) - 1;
    checkMetadata(binCount >= 1 && binCount <= kMaxBins &&
                  std::ranges::adjacent_find(edges, std::not_fn(std::less())) == edges.end());
    metadata.axes.emplace_back().edges.assign(edges.begin(), edges.end());
    metadata.selection.axes.push_back({.prefix = axisCount == 1 ? "" : std::string(1, "XYZ"[axis]),
                                       .array = {.name = names[FirstAxisName + axis]}});
  }

  const std::vector<double> settings = readNumbers(kSettings);
  auto next = settings.begin();
  visitSettings(metadata.selection, metadata.axes, metadata.clampOutliers,
                [&]<class T>(T& setting) {
                  using Number = std::conditional_t<std::is_floating_point_v<T>, double, int>;
                  checkMetadata(next != settings.end() &&
                                (std::is_floating_point_v<T> || std::abs(*next) <= VTK_INT_MAX));
                  setting = static_cast<T>(static_cast<Number>(*next++));
                });
  checkMetadata(next == settings.end());
  return metadata;
}

}  // namespace

std::vector<NamedArray> encodeBinningMetadata(const InputSelection& selection,
                                              const std::vector<ResolvedAxis>& axes,
                                              bool clampOutliers) {
  std::vector<std::string> names{selection.weight.name, selection.mask.name};
  for (const AxisSelection& axis : selection.axes) {
    names.push_back(axis.array.name);
  }
  PooledVector<double> settings;
  visitSettings(selection, axes, clampOutliers,
                [&settings](auto setting) { settings.push_back(static_cast<double>(setting)); });
  return {{kNames, std::move(names)}, {kSettings, std::move(settings)}};
}

BinningMetadata readBinningMetadata(vtkFieldData* fields, vtkMultiProcessController* controller) {
  ControllerCommunicator communicator(controller);
  Collectives ranks(communicator);
  const vtkNew<vtkFieldData> emptyFields;
  BinningMetadata metadata;
  ranks.runCollective(
      [&] { metadata = decodeBinning(ranks.rank() == 0 ? fields : emptyFields.Get(), ranks); });
  return metadata;
}

}  // namespace gpuhist
