#include "adapters/pipeline/UpstreamPipeline.h"

#include <vtkAlgorithm.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "adapters/pipeline/ErrorObserver.h"
#include "core/engine/OptionFormatting.h"

namespace gpuhist {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkInformation* skipPostFilter(vtkInformation* input) {
  vtkExecutive* producer = vtkExecutive::PRODUCER()->GetExecutive(input);
  return producer && producer->GetAlgorithm()->IsA("vtkPVPostFilter")
             ? producer->GetInputInformation(0, 0)
             : input;
}

std::uint64_t getMaxModificationTime(vtkDataObject& data) {
  vtkMTimeType latest = data.GetMTime();
  for (vtkDataObject* leaf : vtkCompositeDataSet::GetDataSets<vtkDataObject>(&data)) {
    latest = std::max(latest, leaf->GetMTime());
    for (int attributeType = 0; attributeType < vtkDataObject::NUMBER_OF_ATTRIBUTE_TYPES;
         ++attributeType) {
      vtkFieldData* arrays = leaf->GetAttributesAsFieldData(attributeType);
      latest = std::max(latest, arrays != nullptr ? arrays->GetMTime() : 0);
    }
  }
  return latest;
}

/// Calls `visit` on `input` and on each connection upstream of it, consumers first.
void forEachConnection(vtkInformation* input, auto visit) {
  std::set<vtkInformation*> visited;
  for (std::vector stack{input}; !stack.empty();) {
    vtkInformation* connection = stack.back();
    stack.pop_back();
    if (connection == nullptr || !visited.insert(connection).second) {
      continue;
    }
    vtkExecutive* producer = vtkExecutive::PRODUCER()->GetExecutive(connection);
    visit(connection, *producer);
    for (int port = 0; port < producer->GetNumberOfInputPorts(); ++port) {
      for (int index = 0; index < producer->GetNumberOfInputConnections(port); ++index) {
        stack.push_back(producer->GetInputInformation(port, index));
      }
    }
  }
}

/// The index of the element of the ascending `times` that equals `time` up to a rounding error.
std::optional<std::size_t> findTimeStep(std::span<const double> times, double time) {
  constexpr double kToleranceInSteps = 1e-4;
  if (times.size() < 2) {
    return std::nullopt;
  }
  const auto upper = std::lower_bound(times.begin() + 1, times.end() - 1, time);
  const auto lower = upper - 1;
  const auto nearest = time - *lower < *upper - time ? lower : upper;
  if (std::abs(time - *nearest) <= kToleranceInSteps * (*upper - *lower)) {
    return nearest - times.begin();
  }
  return std::nullopt;
}

/// Runs the pipeline pass `propagate`, and removes rounding errors from the requested times. A
/// filter that scales time may request 2.9999999999999996 for step 3, and a reader then selects a
/// neighboring step, possibly without reporting it in DATA_TIME_STEP.
bool propagateExactTimes(vtkInformation* input, int (Pipeline::*propagate)(int)) {
  bool succeeded = true;
  forEachConnection(input, [&](vtkInformation* connection, vtkExecutive& producer) {
    const std::span<const double> times(connection->Get(Pipeline::TIME_STEPS()),
                                        connection->Length(Pipeline::TIME_STEPS()));
    const double requested = connection->Get(Pipeline::UPDATE_TIME_STEP());
    const std::optional<std::size_t> index = findTimeStep(times, requested);
    const bool isInexact =
        connection->Has(Pipeline::UPDATE_TIME_STEP()) && index && times[*index] != requested;
    if (isInexact) {
      connection->Set(Pipeline::UPDATE_TIME_STEP(), times[*index]);
    }
    if (auto* pipeline = Pipeline::SafeDownCast(&producer);
        pipeline != nullptr && (isInexact || connection == input)) {
      succeeded &= (pipeline->*propagate)(vtkExecutive::PRODUCER()->GetPort(connection)) != 0;
    }
  });
  return succeeded;
}

}  // namespace

vtkDataObject* getProducedData(vtkInformation* input) {
  vtkDataObject* original = vtkDataObject::GetData(skipPostFilter(input));
  return original && !original->GetDataReleased() ? original : vtkDataObject::GetData(input);
}

void requestWholeExtent(vtkInformation* input) {
  if (input->Has(Pipeline::WHOLE_EXTENT())) {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  } else {
    input->Remove(Pipeline::UPDATE_EXTENT());
  }
}

std::vector<double> getTimeSteps(vtkInformation* input) {
  const double* times = input->Get(Pipeline::TIME_STEPS());
  return {times, times + input->Length(Pipeline::TIME_STEPS())};
}

std::string formatTimeStep(const std::vector<double>& times, std::size_t index) {
  return "time step " + std::to_string(index) + " (time " + formatNumber(times[index]) + ")";
}

UpstreamPipeline::UpstreamPipeline(vtkInformation* input) : input_(input) {
  if (input->Has(Pipeline::UPDATE_TIME_STEP())) {
    requestedTime_ = input->Get(Pipeline::UPDATE_TIME_STEP());
  }
  // A source produces its first time step if no time is requested.
  const std::vector<double> steps = getTimeSteps();
  initialTime_ = requestedTime_.value_or(steps.empty() ? 0 : steps.front());
}

void UpstreamPipeline::restoreInitialTime() {
  if (hasChangedTime_) {
    updateToTime(initialTime_);
    hasChangedTime_ = false;
    if (!requestedTime_) {
      input_->Remove(Pipeline::UPDATE_TIME_STEP());
    }
  }
}

double UpstreamPipeline::getCurrentTime() const {
  return data()->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP());
}

bool UpstreamPipeline::updateToTime(double time) {
  hasChangedTime_ = true;
  auto* producer = Pipeline::SafeDownCast(vtkExecutive::PRODUCER()->GetExecutive(input_));
  const int port = vtkExecutive::PRODUCER()->GetPort(input_);
  ErrorObserver errors;
  if (producer->UpdateInformation() == 0) {
    return false;
  }
  input_->Set(Pipeline::UPDATE_TIME_STEP(), time);
  // The whole extent may depend on the time.
  propagateExactTimes(input_, &Pipeline::PropagateTime);
  producer->UpdateTimeDependentInformation(port);
  requestWholeExtent(input_);
  return propagateExactTimes(input_, &Pipeline::PropagateUpdateExtent) &&
         producer->UpdateData(port) != 0 && !errors.hasError();
}

std::optional<std::size_t> UpstreamPipeline::findDataTimeStep(
    const std::vector<double>& times) const {
  bool hasTime =
      data() != nullptr && data()->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP());
  // An AMR output retains its DATA_TIME_STEP when it is initialized for the next execution.
  forEachConnection(input_, [&](vtkInformation* connection, vtkExecutive& /*producer*/) {
    vtkDataObject* output = vtkDataObject::GetData(connection);
    hasTime &= output == nullptr || output->IsA("vtkUniformGridAMR") == 0;
  });
  return hasTime ? findTimeStep(times, getCurrentTime()) : std::nullopt;
}

bool UpstreamPipeline::wasAborted() const {
  return input_->Get(vtkAlgorithm::ABORTED()) != 0;
}

UpstreamPipeline::ModificationTimes UpstreamPipeline::getModificationTimes() const {
  ModificationTimes latest;
  forEachConnection(
      skipPostFilter(input_), [&](vtkInformation* connection, vtkExecutive& producer) {
        if (vtkDataObject* data = vtkDataObject::GetData(connection)) {
          latest.dataTime = std::max(latest.dataTime, getMaxModificationTime(*data));
        }
        latest.algorithmTime =
            std::max<std::uint64_t>(latest.algorithmTime, producer.GetAlgorithm()->GetMTime());
      });
  return latest;
}

}  // namespace gpuhist
