#include "vtkSMGPUGridRepresentationProxy.h"

#include <vtkClientServerStream.h>
#include <vtkDataObject.h>
#include <vtkObjectFactory.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMTrace.h>
#include <vtkSMTransferFunctionManager.h>
#include <vtkSMTransferFunctionProxy.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "RepresentationInput.h"
#include "adapters/output/Ticks.h"
#include "vtkSMGPUHeatMapViewProxy.h"

namespace {

constexpr const char* kValues = "bin_values";
/// The colour map is logarithmic if the ratio of maximum to minimum exceeds this value.
constexpr double kMaxLinearRatio = 300;

/// The key identifies the displayed quantities. It does not depend on the bin count or the range.
std::string makeStyleKey(const gpuhist::HistogramMetadata& metadata) {
  std::string styleKey = metadata.valueTitle;
  for (const gpuhist::AxisMetadata& axis : metadata.axes) {
    styleKey += ", " + axis.title + " " + std::to_string(static_cast<int>(axis.scale));
  }
  return styleKey;
}

using Range = std::array<double, 2>;

/// If the width of the colour range overflows, ParaView hangs computing ticks or fails an
/// assertion.
constexpr double kMaxColorMagnitude = 1e300;

Range clampColorRange(double minValue, double maxValue) {
  return {std::clamp(minValue, -kMaxColorMagnitude, kMaxColorMagnitude),
          std::clamp(maxValue, -kMaxColorMagnitude, kMaxColorMagnitude)};
}

std::optional<Range> getDisplayRange(vtkPVDataInformation* grid) {
  if (!grid) {
    return std::nullopt;
  }
  if (auto* recordedRange =
          grid->GetArrayInformation(gpuhist::kNonzeroRange, vtkDataObject::FIELD)) {
    return clampColorRange(recordedRange->GetComponentRange(0)[0],
                           recordedRange->GetComponentRange(1)[0]);
  }
  if (auto* values = grid->GetArrayInformation(kValues, vtkDataObject::CELL)) {
    return clampColorRange(values->GetComponentFiniteRange(0)[0],
                           values->GetComponentFiniteRange(0)[1]);
  }
  return std::nullopt;
}

/// Uses six significant digits, which a state file and a log scale round trip both preserve.
template <class Numbers>
std::string formatNumbers(const Numbers& numbers) {
  std::ostringstream text;
  for (const double number : numbers) {
    text << (text.tellp() > 0 ? " " : "") << number;
  }
  return text.str();
}

Range getColorRange(vtkSMProxy* colors) {
  Range range{};
  vtkSMTransferFunctionProxy::GetRange(colors, range.data());
  return range;
}

/// Returns the powers of ten to label. Empty unless `colors` is logarithmic and spans more than two
/// decades.
std::vector<double> computeDecadeLabels(vtkSMProxy* colors) {
  const auto [low, high] = getColorRange(colors);
  std::vector<double> decades;
  if (vtkSMPropertyHelper(colors, "UseLogScale").GetAsInt() != 0 && low > 0 && high > 100 * low) {
    for (const gpuhist::Tick& tick :
         gpuhist::computeTicks({"", gpuhist::Scale::Log, 1, low, high}, 5)) {
      if (!tick.text.empty()) {
        decades.push_back(tick.value);
      }
    }
  }
  return decades;
}

}  // namespace

vtkStandardNewMacro(vtkSMGPUGridRepresentationProxy);

bool vtkSMGPUGridRepresentationProxy::IsVolume() {
  return gpuhist::getInputAxisMetadata(this).axes.size() == 3;
}

std::array<double, 6> vtkSMGPUGridRepresentationProxy::GetSceneBounds() {
  const vtkSMPropertyHelper scale(this, "Scale");
  // ParaView 6 renamed Position to Translation.
  const vtkSMPropertyHelper shift(this,
                                  this->GetProperty("Translation") ? "Translation" : "Position");
  std::array<double, 6> bounds{};
  vtkPVDataInformation* grid = gpuhist::getInputInformation(this);
  for (unsigned int end = 0; grid && end < bounds.size(); ++end) {
    bounds[end] = grid->GetBounds()[end] * scale.GetAsDouble(end / 2) + shift.GetAsDouble(end / 2);
  }
  return bounds;
}

vtkSMProxy* vtkSMGPUGridRepresentationProxy::GetColorBar(vtkSMProxy* view) {
  return vtkSMTransferFunctionProxy::FindScalarBarRepresentation(
      vtkSMPropertyHelper(this, "LookupTable").GetAsProxy(), view);
}

// This is the last step of Show(), so a script's settings override the default style.
void vtkSMGPUGridRepresentationProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) {
  this->Superclass::AddConsumer(property, consumer);
  if (vtkSMViewProxy::SafeDownCast(consumer) &&
      gpuhist::getStringProperty(this, "StyledSubject").empty()) {
    this->ApplyDefaultStyle();
  }
}

bool vtkSMGPUGridRepresentationProxy::ApplyDefaultStyle() {
  const gpuhist::HistogramMetadata metadata = gpuhist::getInputAxisMetadata(this);
  if (metadata.axes.empty()) {
    return false;
  }
  const std::string styleKey = makeStyleKey(metadata);
  const std::string previousKey = gpuhist::exchangeStateProperty(this, "StyledSubject", styleKey);
  if (styleKey == previousKey) {
    return false;
  }
  // Replaying a trace applies this style again, so it is not traced.
  SM_SCOPED_TRACE(BlockTraceItems);
  if (previousKey.empty()) {
    // Lighting would alter the colours, and other histograms need different colour ranges.
    vtkSMPropertyHelper(this, "Ambient").Set(1.0);
    vtkSMPropertyHelper(this, "Diffuse").Set(0.0);
    vtkSMPropertyHelper(this, "UseSeparateColorMap").Set(1);
    // Linear interpolation would extend each bin of a volume into its neighbours.
    vtkSMPropertyHelper(this, "InterpolationType").Set("Nearest");
    this->SetScalarColoring(kValues, vtkDataObject::CELL);
    vtkSMProxy* colors = vtkSMPropertyHelper(this, "LookupTable").GetAsProxy();
    vtkSMTransferFunctionProxy::ApplyPreset(colors, "Viridis (matplotlib)");
    // ParaView's automatic rescaling would include the empty bins.
    vtkSMPropertyHelper(colors, "AutomaticRescaleRangeMode")
        .Set(vtkSMTransferFunctionManager::NEVER);
  }
  const std::string shape = this->IsVolume() ? "Volume" : "Surface";
  if (gpuhist::exchangeStateProperty(this, "StyledShape", shape) != shape) {
    this->SetRepresentationType(shape.c_str());
    this->HasNewDimension = true;
  }
  this->UpdateColorRange(/*isNewQuantity=*/true);
  this->UpdateVTKObjects();
  return true;
}

vtkSMProxy* vtkSMGPUGridRepresentationProxy::GetBinValueLookupTable() {
  const char* colored = vtkSMPropertyHelper(this, "ColorArrayName").GetInputArrayNameToProcess();
  return colored && std::string(colored) == kValues
             ? vtkSMPropertyHelper(this, "LookupTable").GetAsProxy()
             : nullptr;
}

void vtkSMGPUGridRepresentationProxy::UpdateColorRange(bool isNewQuantity) {
  vtkSMProxy* colors = this->GetBinValueLookupTable();
  const std::optional<Range> range = getDisplayRange(gpuhist::getInputInformation(this));
  if (!colors || !range) {
    return;
  }
  const std::string appliedRange = gpuhist::getStringProperty(this, "StyledRange");
  if (!isNewQuantity && (appliedRange != formatNumbers(getColorRange(colors)) ||
                         appliedRange == formatNumbers(*range))) {
    return;
  }
  SM_SCOPED_TRACE(BlockTraceItems);
  const auto [minValue, maxValue] = *range;
  vtkSMPropertyHelper logScale(colors, "UseLogScale");
  const bool wasLog = logScale.GetAsInt() != 0;
  if (wasLog) {
    vtkSMTransferFunctionProxy::MapControlPointsToLinearSpace(colors);
    logScale.Set(0);
  }
  vtkSMTransferFunctionProxy::RescaleTransferFunction(colors, minValue, maxValue);
  vtkSMTransferFunctionProxy::RescaleTransferFunction(
      vtkSMPropertyHelper(this, "ScalarOpacityFunction").GetAsProxy(), minValue, maxValue);
  if (minValue > 0 && (isNewQuantity ? maxValue > kMaxLinearRatio * minValue : wasLog)) {
    vtkSMTransferFunctionProxy::MapControlPointsToLogSpace(colors);
    logScale.Set(1);
  }
  colors->UpdateVTKObjects();
  gpuhist::exchangeStateProperty(this, "StyledRange", formatNumbers(getColorRange(colors)));
}

bool vtkSMGPUGridRepresentationProxy::RescaleTransferFunctionToDataRange(bool extend, bool force) {
  const std::optional<Range> range = getDisplayRange(gpuhist::getInputInformation(this));
  if (this->GetBinValueLookupTable() && range &&
      std::max(-(*range)[0], (*range)[1]) == kMaxColorMagnitude) {
    this->UpdateColorRange(/*isNewQuantity=*/true);
    return true;
  }
  return this->Superclass::RescaleTransferFunctionToDataRange(extend, force);
}

void vtkSMGPUGridRepresentationProxy::ViewUpdated(vtkSMProxy* view) {
  this->Superclass::ViewUpdated(view);
  if (vtkSMPropertyHelper(this, "Visibility").GetAsInt() == 0) {
    return;
  }
  if (this->ApplyDefaultStyle()) {
    vtkSMViewProxy::SafeDownCast(view)->Update();  // Calls this method again.
    return;
  }
  this->UpdateColorRange(/*isNewQuantity=*/false);
  this->SendAxes();
  this->UpdateColorBarLabels(view);
  auto* heatMapView = vtkSMGPUHeatMapViewProxy::SafeDownCast(view);
  const std::array<double, 6> bounds = this->GetSceneBounds();
  const bool hasMoved = !this->IsVolume() && bounds[0] < bounds[1] &&
                        std::exchange(this->Last2DBounds, bounds).value_or(bounds) != bounds;
  if ((std::exchange(this->HasNewDimension, false) || hasMoved) && heatMapView) {
    SM_SCOPED_TRACE(BlockTraceItems);
    heatMapView->ShowGridExclusively(this);
  }
}

// Uses a stream, because setting properties would trigger another view update.
void vtkSMGPUGridRepresentationProxy::SendAxes() {
  const gpuhist::HistogramMetadata metadata = gpuhist::getInputAxisMetadata(this);
  const std::array<double, 6> bounds = this->GetSceneBounds();
  vtkClientServerStream stream;
  stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "ClearAxes"
         << vtkClientServerStream::End;
  for (unsigned int index = 0; index < metadata.axes.size(); ++index) {
    const gpuhist::AxisMetadata& axis = metadata.axes[index];
    stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "AddAxis" << axis.title.c_str()
           << static_cast<int>(axis.scale) << axis.linearThreshold << axis.low << axis.high
           << bounds[2 * index] << bounds[2 * index + 1] << vtkClientServerStream::End;
  }
  this->ExecuteStream(stream);
}

void vtkSMGPUGridRepresentationProxy::UpdateColorBarLabels(vtkSMProxy* view) {
  const std::string title = gpuhist::getInputAxisMetadata(this).valueTitle;
  vtkSMProxy* colors = this->GetBinValueLookupTable();
  if (title.empty() || !colors) {
    return;
  }
  SM_SCOPED_TRACE(BlockTraceItems);
  const std::string previousTitle = gpuhist::exchangeStateProperty(this, "StyledValueTitle", title);
  if (previousTitle.empty() && !this->GetColorBar(view)) {
    this->SetScalarBarVisibility(view, true);
  }
  vtkSMProxy* bar = this->GetColorBar(view);
  if (!bar) {
    return;
  }
  gpuhist::setTitleUnlessEdited(bar, "Title", kValues, title);
  gpuhist::setTitleUnlessEdited(bar, "Title", previousTitle, title);
  // The default labels of a logarithmic colour bar are too dense.
  vtkSMPropertyHelper labels(bar, "CustomLabels");
  if (formatNumbers(labels.GetDoubleArray()) == gpuhist::getStringProperty(this, "StyledLabels")) {
    const std::vector<double> decades = computeDecadeLabels(colors);
    if (formatNumbers(decades) !=
        gpuhist::exchangeStateProperty(this, "StyledLabels", formatNumbers(decades))) {
      labels.SetNumberOfElements(0);
      labels.Append(decades.data(), static_cast<unsigned int>(decades.size()));
      vtkSMPropertyHelper(bar, "UseCustomLabels").Set(decades.empty() ? 0 : 1);
    }
  }
  bar->UpdateVTKObjects();
}
