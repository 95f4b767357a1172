#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

class vtkDataObject;
class vtkInformation;

namespace gpuhist {

/// The original output of the source of an input connection. ParaView appends a post filter to each
/// source, whose new shallow copy at every update would cause a cache miss for unchanged data.
vtkDataObject* getProducedData(vtkInformation* input);

/// Requests the whole extent of `input`, overriding the extent that was requested downstream.
void requestWholeExtent(vtkInformation* input);

/// Empty if the input has no time steps.
std::vector<double> getTimeSteps(vtkInformation* input);

/// Formats a time step for messages, such as "time step 2 (time 0.5)".
std::string formatTimeStep(const std::vector<double>& times, std::size_t index);

/// The pipeline upstream of an input connection. It can be updated to other times during
/// RequestData.
class UpstreamPipeline {
public:
  explicit UpstreamPipeline(vtkInformation* input);
  ~UpstreamPipeline() { restoreInitialTime(); }
  UpstreamPipeline(const UpstreamPipeline&) = delete;
  UpstreamPipeline& operator=(const UpstreamPipeline&) = delete;

  vtkDataObject* data() const { return getProducedData(input_); }
  std::vector<double> getTimeSteps() const { return gpuhist::getTimeSteps(input_); }
  /// The DATA_TIME_STEP of the data, or 0 if it is unset.
  double getCurrentTime() const;
  /// The time that was requested of the input when this object was constructed.
  double getInitialTime() const { return initialTime_; }
  /// Returns false if the update failed or an upstream algorithm reported an error.
  bool updateToTime(double time);
  /// The index in `times` of the data's DATA_TIME_STEP, if that is reliable and listed there.
  std::optional<std::size_t> findDataTimeStep(const std::vector<double>& times) const;
  /// Updates the pipeline to the initial time, if `updateToTime` was called.
  void restoreInitialTime();
  bool wasAborted() const;

  /// The maximum modification times of all upstream objects.
  struct ModificationTimes {
    std::uint64_t algorithmTime = 0;
    std::uint64_t dataTime = 0;  ///< Of all outputs, including the arrays of each block.

    bool operator==(const ModificationTimes&) const = default;
  };
  ModificationTimes getModificationTimes() const;

private:
  vtkInformation* input_;
  std::optional<double> requestedTime_;
  double initialTime_;
  bool hasChangedTime_ = false;
};

}  // namespace gpuhist
