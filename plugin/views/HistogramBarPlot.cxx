#include "HistogramBarPlot.h"

#include <vtkAxis.h>
#include <vtkBrush.h>
#include <vtkChart.h>
#include <vtkContext2D.h>
#include <vtkContextPolygon.h>
#include <vtkDoubleArray.h>
#include <vtkIdTypeArray.h>
#include <vtkObjectFactory.h>
#include <vtkPen.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <ranges>

#include "adapters/output/Ticks.h"

namespace gpuhist {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// In pixels.
constexpr float kMinOutlinedWidth = 5;

double toAxisCoordinate(vtkAxis* axis, double value) {
  if (!axis->GetLogScaleActive()) {
    return value;
  }
  return value > 0 ? std::log10(value) : -kInfinity;
}

/// A `vtkAxis` activates its log scale only if its range is positive.
bool isLogScalePending(vtkAxis* axis) {
  return axis->GetLogScale() && !axis->GetLogScaleActive() && axis->GetBehavior() == vtkAxis::AUTO;
}

}  // namespace

vtkStandardNewMacro(HistogramBarPlot);

void HistogramBarPlot::Update() {
  if (!Visible || !XAxis || !YAxis) {
    return;
  }
  const auto activateLogScale = [this](vtkAxis* chartAxis, std::pair<double, double> range) {
    if (range.first > 0) {
      chartAxis->SetUnscaledRange(range.first, range.second);
      chart->RecalculateBounds();
    }
  };
  if (isLogScalePending(XAxis)) {
    activateLogScale(XAxis, {axis.low, axis.high});
  }
  if (isLogScalePending(YAxis)) {
    activateLogScale(YAxis, computeHeightRange());
  }
  if (axis.scale == Scale::Symlog && !XAxis->GetLogScaleActive()) {
    labelSymlogAxis();
  }
}

// VTK charts have no symlog scale, so the bars use transformed coordinates on a linear axis.
void HistogramBarPlot::labelSymlogAxis() {
  vtkNew<vtkDoubleArray> positions;
  vtkNew<vtkStringArray> labels;
  for (const Tick& tick : computeTicks(axis, 10)) {
    if (!tick.text.empty()) {
      positions->InsertNextValue(computeAxisPosition(tick.value));
      labels->InsertNextValue(std::format("{:g}", tick.value));
    }
  }
  XAxis->SetCustomTickPositions(positions, labels);
}

double HistogramBarPlot::computeAxisPosition(double edge) const {
  if (std::isinf(edge)) {
    edge = edge < 0 ? axis.low : axis.high;
  }
  const bool transformToScaleUnits = axis.scale == Scale::Symlog && !XAxis->GetLogScaleActive();
  return transformToScaleUnits ? axis.toScaleUnits(edge) : toAxisCoordinate(XAxis, edge);
}

std::pair<double, double> HistogramBarPlot::computeHeightRange() const {
  double minValue = 0;
  double minPositive = kInfinity;
  double maxValue = 0;
  for (vtkIdType bin = 0; bin < heights->GetNumberOfTuples(); ++bin) {
    if (const double height = heights->GetComponent(bin, 0); std::isfinite(height)) {
      minValue = std::min(minValue, height);
      minPositive = height > 0 ? std::min(minPositive, height) : minPositive;
      maxValue = std::max(maxValue, height);
    }
  }
  if (YAxis->GetLogScale()) {
    return maxValue > 0 ? std::pair{minPositive / 2, maxValue} : std::pair{1.0, 10.0};
  }
  return {minValue, minValue == maxValue ? 1 : maxValue};
}

void HistogramBarPlot::GetBounds(double bounds[4]) {
  const auto [minValue, maxValue] = computeHeightRange();
  bounds[1] = computeAxisPosition(axis.high);
  bounds[0] =
      std::isfinite(computeAxisPosition(axis.low)) ? computeAxisPosition(axis.low) : bounds[1] - 4;
  bounds[2] = toAxisCoordinate(YAxis, minValue);
  bounds[3] = toAxisCoordinate(YAxis, maxValue);
}

vtkRectf HistogramBarPlot::computeBarRect(vtkIdType bin) const {
  const auto toPlotCoordinate = [](vtkAxis* chartAxis, double position) {
    const auto [low, high] = std::minmax({chartAxis->GetMinimum(), chartAxis->GetMaximum()});
    return static_cast<float>((std::clamp(position, low, high) + chartAxis->GetShift()) *
                              chartAxis->GetScalingFactor());
  };
  const float lower = toPlotCoordinate(XAxis, computeAxisPosition(edges->GetComponent(bin, 0)));
  const float upper = toPlotCoordinate(XAxis, computeAxisPosition(edges->GetComponent(bin + 1, 0)));
  const float width = (upper - lower) / seriesCount;
  const float baseline = toPlotCoordinate(YAxis, toAxisCoordinate(YAxis, 0));
  const float top = toPlotCoordinate(YAxis, toAxisCoordinate(YAxis, heights->GetComponent(bin, 0)));
  return {lower + seriesIndex * width, std::min(baseline, top), width, std::abs(top - baseline)};
}

/// Paints all bars if `bins` is null.
void HistogramBarPlot::paintBars(vtkContext2D* painter, vtkIdTypeArray* bins) const {
  const vtkIdType binCount = heights->GetNumberOfTuples();
  const float pixelCount = std::abs(XAxis->GetPoint2()[0] - XAxis->GetPoint1()[0]);
  const auto pixel = static_cast<float>(std::abs(XAxis->GetMaximum() - XAxis->GetMinimum()) *
                                        XAxis->GetScalingFactor() / pixelCount);
  painter->GetPen()->SetWidth(1);
  painter->GetPen()->SetLineType(vtkPen::SOLID_LINE);
  const auto draw = [&](const vtkRectf& bar) {
    const bool isOutlined = bar.GetWidth() >= kMinOutlinedWidth * pixel;
    painter->GetPen()->SetColor(isOutlined ? vtkColor4ub(0, 0, 0, 150) : vtkColor4ub(0, 0, 0, 0));
    painter->DrawRect(bar.GetX(), bar.GetY(), std::max(bar.GetWidth(), pixel), bar.GetHeight());
  };
  // Bars within one pixel are merged, so that the plot width bounds the number of draw calls.
  std::optional<vtkRectf> pending;
  for (vtkIdType index = 0; index < (bins ? bins->GetNumberOfValues() : binCount); ++index) {
    const vtkIdType bin = bins ? bins->GetValue(index) : index;
    const vtkRectf bar = bin >= 0 && bin < binCount ? computeBarRect(bin) : vtkRectf(0, 0, 0, 0);
    if (!(bar.GetHeight() > 0) || (bar.GetWidth() == 0 && binCount < pixelCount)) {
      continue;
    }
    if (pending && bar.GetX() >= pending->GetX() && bar.GetRight() < pending->GetX() + pixel) {
      pending->AddRect(bar);
    } else if (const auto finished = std::exchange(pending, bar)) {
      draw(*finished);
    }
  }
  if (pending) {
    draw(*pending);
  }
}

bool HistogramBarPlot::Paint(vtkContext2D* painter) {
  if (!Visible) {
    return false;
  }
  painter->ApplyBrush(Brush);
  paintBars(painter, nullptr);
  if (Selection) {
    painter->ApplyBrush(SelectionBrush);
    paintBars(painter, Selection);
  }
  return true;
}

bool HistogramBarPlot::PaintLegend(vtkContext2D* painter, const vtkRectf& rect,
                                   int /*legendIndex*/) {
  painter->ApplyPen(Pen);
  painter->ApplyBrush(Brush);
  painter->DrawRect(rect.GetX(), rect.GetY(), rect.GetWidth(), rect.GetHeight());
  return true;
}

template <class Predicate>
bool HistogramBarPlot::selectBars(const Predicate& isSelected) {
  vtkNew<vtkIdTypeArray> selection;
  for (vtkIdType bin = 0; bin < heights->GetNumberOfTuples(); ++bin) {
    if (const vtkRectf bar = computeBarRect(bin); bar.GetWidth() > 0 && isSelected(bar)) {
      selection->InsertNextValue(bin);
    }
  }
  SetSelection(selection);
  return selection->GetNumberOfValues() > 0;
}

bool HistogramBarPlot::SelectPoints(const vtkVector2f& min, const vtkVector2f& max) {
  return selectBars([&](const vtkRectf& bar) {
    return bar.GetRight() > min.GetX() && bar.GetLeft() < max.GetX() &&
           bar.GetTop() >= min.GetY() && bar.GetBottom() <= max.GetY();
  });
}

bool HistogramBarPlot::SelectPointsInPolygon(const vtkContextPolygon& polygon) {
  return selectBars([&](const vtkRectf& bar) {
    return polygon.Contains({bar.GetLeft() + bar.GetWidth() / 2, bar.GetTop()});
  });
}

vtkIdType HistogramBarPlot::GetNearestPoint(const vtkVector2f& point,
                                            const vtkVector2f& /*tolerance*/, vtkVector2f* location,
                                            vtkIdType* /*segment*/) {
  // Finds the first bar that does not end before `point`, or else the last bar.
  const auto bins = std::views::iota(0, static_cast<int>(heights->GetNumberOfTuples()) - 1);
  const auto endsBeforePoint = [&](int bin) {
    return computeBarRect(bin).GetRight() < point.GetX();
  };
  const vtkIdType bin = std::ranges::partition_point(bins, endsBeforePoint) - bins.begin();
  const vtkRectf bar = computeBarRect(bin);
  if (!(point.GetX() >= bar.GetLeft() && point.GetX() <= bar.GetRight() &&
        point.GetY() >= bar.GetBottom() && point.GetY() <= bar.GetTop())) {
    return -1;
  }
  location->Set(static_cast<float>(point.GetX() / XAxis->GetScalingFactor() - XAxis->GetShift()),
                static_cast<float>(point.GetY() / YAxis->GetScalingFactor() - YAxis->GetShift()));
  return bin;
}

vtkStdString HistogramBarPlot::GetTooltipLabel(const vtkVector2d& /*position*/, vtkIdType bin,
                                               vtkIdType /*segment*/) {
  const std::string height = heights->GetVariantValue(bin).ToString();
  return std::format("Bin {}, {:g} to {:g}: {}", bin, edges->GetComponent(bin, 0),
                     edges->GetComponent(bin + 1, 0), height);
}

}  // namespace gpuhist
