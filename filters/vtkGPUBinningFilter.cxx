#include "vtkGPUBinningFilter.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkInformationVector.h>
#include <vtkRectilinearGrid.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

#include <algorithm>
#include <format>
#include <utility>

#include "FilterUpdate.h"
#include "PrintSetting.h"
#include "adapters/output/HistogramOutput.h"
#include "core/base/Errors.h"
#include "core/engine/PropertySet.h"

namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;
using StructuredExtent = std::array<int, 6>;

constexpr int kGridPort = 1;
/// The name that ParaView's Properties panel stores when no array is selected.
constexpr const char* kNoArray = "None";

StructuredExtent makeExtent(const std::vector<int>& binCounts) {
  StructuredExtent extent{};
  for (std::size_t axis = 0; axis < binCounts.size(); ++axis) {
    extent[2 * axis + 1] = std::clamp<int>(binCounts[axis], 1, gpuhist::kMaxBins);
  }
  return extent;
}

/// Replaces the extent of `output`, and of the downstream outputs that copied `oldExtent` from it.
void replaceExtent(vtkInformation* output, const StructuredExtent& oldExtent,
                   const StructuredExtent& newExtent) {
  const int* wholeExtent = output->Get(Pipeline::WHOLE_EXTENT());
  if (!wholeExtent || !std::equal(oldExtent.begin(), oldExtent.end(), wholeExtent)) {
    return;
  }
  output->Set(Pipeline::WHOLE_EXTENT(), newExtent.data(), 6);
  output->Set(Pipeline::UPDATE_EXTENT(), newExtent.data(), 6);
  vtkExecutive** consumers = vtkExecutive::CONSUMERS()->GetExecutives(output);
  for (int index = 0; index < vtkExecutive::CONSUMERS()->Length(output); ++index) {
    for (int port = 0; port < consumers[index]->GetNumberOfOutputPorts(); ++port) {
      replaceExtent(consumers[index]->GetOutputInformation(port), oldExtent, newExtent);
    }
  }
}

}  // namespace

vtkGPUBinningFilter::vtkGPUBinningFilter(gpuhist::HistogramKind kind)
    : Properties(std::make_unique<gpuhist::PropertySet>(kind)) {}

vtkGPUBinningFilter::~vtkGPUBinningFilter() = default;

template <class T>
T& vtkGPUBinningFilter::AccessProperty(const char* name) const {
  return this->Properties->at<T>(name);
}

template VTKGPUHISTOGRAMFILTERS_EXPORT bool& vtkGPUBinningFilter::AccessProperty(const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT int& vtkGPUBinningFilter::AccessProperty(const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT double& vtkGPUBinningFilter::AccessProperty(
    const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT std::array<double, 2>& vtkGPUBinningFilter::AccessProperty(
    const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT std::array<double, 3>& vtkGPUBinningFilter::AccessProperty(
    const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT std::vector<double>& vtkGPUBinningFilter::AccessProperty(
    const char*) const;
template VTKGPUHISTOGRAMFILTERS_EXPORT std::vector<std::string>&
vtkGPUBinningFilter::AccessProperty(const char*) const;

void vtkGPUBinningFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  for (const gpuhist::PropertySet::Property& property : this->Properties->properties()) {
    std::visit([&](const auto& value) { gpuhist::printSetting(os, indent, property.name, value); },
               property.value);
  }
  const auto printArray = [&](const std::string& name, std::size_t arrayIndex) {
    gpuhist::printSetting(os, indent, name + "Association", this->Arrays[arrayIndex].Association);
    gpuhist::printSetting(os, indent, name + "Name", this->Arrays[arrayIndex].Name);
  };
  for (std::size_t axis = 0; const std::string& prefix : this->Properties->axisPrefixes()) {
    printArray(prefix.empty() ? "SelectInputArray" : prefix + "Array", axis++);
  }
  printArray("WeightArray", WEIGHT_ARRAY);
  printArray("MaskArray", MASK_ARRAY);
}

vtkTable* vtkGPUBinningFilter::GetTable() {
  return vtkTable::SafeDownCast(this->GetOutputDataObject(0));
}

void vtkGPUBinningFilter::SelectArray(int arrayIndex, int association, const char* name) {
  ArraySetting& array = this->Arrays[arrayIndex];
  this->UpdateSetting(array.Association, association);
  this->UpdateSetting(array.Name, std::string(name ? name : ""));
  this->UpdateSetting(array.Attribute, {});
}

// Every overload of SetInputArrayToProcess, in every version of VTK, calls this method.
void vtkGPUBinningFilter::Modified() {
  if (!this->ConsumeArraysToProcess()) {
    this->Superclass::Modified();
  }
}

// Moves the array selections out of the algorithm's information, so that each is stored only once.
bool vtkGPUBinningFilter::ConsumeArraysToProcess() {
  vtkInformationVector* arrays = this->Information->Get(INPUT_ARRAYS_TO_PROCESS());
  if (!arrays) {
    return false;
  }
  bool hasSelection = false;
  const int count = std::min<int>(arrays->GetNumberOfInformationObjects(), NUMBER_OF_ARRAYS);
  for (int arrayIndex = 0; arrayIndex < count; ++arrayIndex) {
    vtkInformation* array = arrays->GetInformationObject(arrayIndex);
    if (!array || !array->Has(vtkDataObject::FIELD_ASSOCIATION())) {
      continue;
    }
    hasSelection = true;
    this->SelectArray(arrayIndex, array->Get(vtkDataObject::FIELD_ASSOCIATION()),
                      array->Get(vtkDataObject::FIELD_NAME()));
    const int attribute = array->Get(vtkDataObject::FIELD_ATTRIBUTE_TYPE());
    if (array->Has(vtkDataObject::FIELD_ATTRIBUTE_TYPE()) &&
        (attribute != vtkDataSetAttributes::SCALARS || arrayIndex >= WEIGHT_ARRAY)) {
      this->UpdateSetting(this->Arrays[arrayIndex].Attribute, std::to_string(attribute));
    }
  }
  this->Information->Remove(INPUT_ARRAYS_TO_PROCESS());
  return hasSelection;
}

int vtkGPUBinningFilter::FillOutputPortInformation(int port, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), port == kGridPort ? "vtkRectilinearGrid" : "vtkTable");
  return 1;
}

int vtkGPUBinningFilter::RequestInformation(vtkInformation* /*request*/,
                                            vtkInformationVector** inputs,
                                            vtkInformationVector* outputs) {
  const int stepCount = inputs[0]->GetInformationObject(0)->Length(Pipeline::TIME_STEPS());
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    vtkInformation* output = outputs->GetInformationObject(port);
    output->Remove(Pipeline::WHOLE_EXTENT());
    // An output without time steps is not updated when the time changes.
    if (this->ReadsAllTimeSteps() && stepCount > 0) {
      output->Remove(Pipeline::TIME_STEPS());
      output->Remove(Pipeline::TIME_RANGE());
      output->Remove(Pipeline::TIME_DEPENDENT_INFORMATION());
    }
  }
  // VTK requires the extent before the data is read. `Execute` corrects this prediction if the
  // binning rule derives the bin count from the data.
  if (vtkInformation* grid = outputs->GetInformationObject(kGridPort)) {
    std::vector<int> binCounts;
    if (this->Properties->kind() == gpuhist::HistogramKind::OverTime) {
      binCounts.push_back(stepCount);
    }
    for (std::size_t axis = 0; axis < this->Properties->getAxisCount(); ++axis) {
      binCounts.push_back(
          this->Properties->at<int>(this->Properties->axisPrefixes()[axis] + "BinCount"));
    }
    grid->Set(Pipeline::WHOLE_EXTENT(), makeExtent(binCounts).data(), 6);
  }
  return 1;
}

int vtkGPUBinningFilter::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                     vtkInformationVector* outputs) {
  const int result = this->Superclass::RequestData(request, inputs, outputs);
  if (vtkInformation* grid = outputs->GetInformationObject(kGridPort)) {
    // The executive then treats an empty grid (after an error, or on a rank other than 0) as
    // current.
    vtkDataObject::GetData(grid)->GetInformation()->Set(vtkDataObject::ALL_PIECES_EXTENT(),
                                                        grid->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  return result;
}

bool vtkGPUBinningFilter::ReadsAllTimeSteps() const {
  return this->Properties->kind() == gpuhist::HistogramKind::OverTime ||
         this->Properties->at<bool>("AllTimeSteps");
}

gpuhist::InputSelection vtkGPUBinningFilter::MakeInputSelection() const {
  const auto getArraySelection = [this](std::size_t arrayIndex) {
    const ArraySetting& array = this->Arrays[arrayIndex];
    if (!array.Attribute.empty()) {
      throw gpuhist::InvalidArgumentError(
          std::format("SetInputArrayToProcess received attribute type {} for array index {}, but "
                      "requires an array name.",
                      array.Attribute, arrayIndex));
    }
    const bool isNone = arrayIndex >= WEIGHT_ARRAY && array.Name == kNoArray;
    return gpuhist::ArraySelection{array.Association, isNone ? "" : array.Name};
  };
  const gpuhist::PropertySet& properties = *this->Properties;
  gpuhist::InputSelection selection;
  for (std::size_t axis = 0; axis < properties.getAxisCount(); ++axis) {
    const std::string& prefix = properties.axisPrefixes()[axis];
    selection.axes.push_back(
        {prefix, static_cast<gpuhist::AxisSource>(properties.at<int>(prefix + "Source")),
         getArraySelection(axis), properties.at<int>(prefix + "Component")});
  }
  selection.origin = properties.at<std::array<double, 3>>("Origin");
  selection.positionAssociation = static_cast<gpuhist::PositionAssociation>(this->GetPositionOf());
  selection.weight = getArraySelection(WEIGHT_ARRAY);
  selection.mask = getArraySelection(MASK_ARRAY);
  selection.weightByCellSize = this->GetWeightByCellSize();
  selection.calculateAverages = properties.kind() != gpuhist::HistogramKind::Joint &&
                                properties.at<bool>("CalculateAverages");
  selection.statisticArrays = this->GetStatisticArrays();
  return selection;
}

void vtkGPUBinningFilter::Execute(gpuhist::FilterUpdate& update) {
  gpuhist::HistogramOutput result;
  result.options = this->Properties->makeOptions();
  gpuhist::InputSelection selection = this->MakeInputSelection();
  result.options.weighted = selection.weightByCellSize || !selection.weight.name.empty();
  std::vector<double> times =
      this->ReadsAllTimeSteps() ? update.upstream().getTimeSteps() : std::vector<double>{};
  if (this->Properties->kind() == gpuhist::HistogramKind::OverTime) {
    result.options.grouping = gpuhist::makeTimeGrouping(
        times.empty() ? std::vector{update.upstream().getCurrentTime()} : times);
  }
  result.histogram = update.runHistogram(result.options, std::move(selection), std::move(times),
                                         this->GetCacheTimeSteps());
  result.selection = update.resolved();
  result.execution = update.getReport();

  vtkInformation* grid = this->GetExecutive()->GetOutputInformation(kGridPort);
  if (grid) {
    StructuredExtent predicted{};
    grid->Get(Pipeline::WHOLE_EXTENT(), predicted.data());
    if (const auto actual = makeExtent(gpuhist::getGridCellCounts(result)); actual != predicted) {
      replaceExtent(grid, predicted, actual);
    }
  }
  if (update.isFirstRank()) {
    gpuhist::writeOutputs(std::move(result), vtkTable::GetData(this->GetOutputInformation(0)),
                          vtkRectilinearGrid::GetData(grid));
  }
}
