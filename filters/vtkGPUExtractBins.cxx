#include "vtkGPUExtractBins.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <format>
#include <utility>

#include "FilterUpdate.h"
#include "PrintSetting.h"
#include "adapters/extraction/Extraction.h"
#include "adapters/output/BinningMetadata.h"
#include "core/base/Errors.h"

namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

constexpr int kHistogramPort = 1;

}  // namespace

vtkStandardNewMacro(vtkGPUExtractBins);

vtkGPUExtractBins::vtkGPUExtractBins() {
  this->SetNumberOfInputPorts(2);
}

void vtkGPUExtractBins::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  gpuhist::printSetting(os, indent, "Bins", this->Bins);
}

void vtkGPUExtractBins::SetHistogramConnection(vtkAlgorithmOutput* histogram) {
  this->SetInputConnection(kHistogramPort, histogram);
}

void vtkGPUExtractBins::SetHistogramData(vtkDataObject* histogram) {
  this->SetInputDataObject(kHistogramPort, histogram);
}

int vtkGPUExtractBins::FillInputPortInformation(int port, vtkInformation* info) {
  // The port is optional, so that a missing histogram is reported like any other invalid argument.
  info->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), port == kHistogramPort);
  return this->Superclass::FillInputPortInformation(port, info);
}

int vtkGPUExtractBins::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                         vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  return input && SetOutputDataObject(gpuhist::getExtractionOutputType(input),
                                      outputs->GetInformationObject(0), /*exact=*/true);
}

int vtkGPUExtractBins::RequestInformation(vtkInformation* /*request*/,
                                          vtkInformationVector** inputs,
                                          vtkInformationVector* outputs) {
  vtkInformation* histogram = inputs[kHistogramPort]->GetInformationObject(0);
  vtkInformation* output = outputs->GetInformationObject(0);
  if (histogram && !output->Has(Pipeline::TIME_RANGE())) {
    output->CopyEntry(histogram, Pipeline::TIME_STEPS());
    output->CopyEntry(histogram, Pipeline::TIME_RANGE());
  }
  return 1;
}

void vtkGPUExtractBins::Execute(gpuhist::FilterUpdate& update) {
  if (this->GetNumberOfInputConnections(kHistogramPort) == 0) {
    throw gpuhist::InvalidArgumentError("Histogram is not set.");
  }
  const gpuhist::BinningMetadata metadata = gpuhist::readBinningMetadata(
      this->GetInputDataObject(kHistogramPort, 0)->GetFieldData(), this->GetController());
  const gpuhist::ArraySelection& binned = metadata.selection.axes.front().array;
  if (binned.association == vtkDataObject::FIELD_ASSOCIATION_NONE) {
    throw gpuhist::InvalidArgumentError(std::format(
        "Histogram bins the field data array '{}', which has no points, cells or rows to extract.",
        binned.name));
  }
  auto found = gpuhist::findTuples(metadata.axes, metadata.clampOutliers,
                                   {this->Bins.begin(), this->Bins.end()},
                                   update.makeExecutionContext(metadata.selection));
  gpuhist::extractTuples(update.upstream().data(), binned.association,
                         *update.getInputColumns().blocks, std::move(found),
                         vtkDataObject::GetData(this->GetOutputInformation(0)));
}
