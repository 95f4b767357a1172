#pragma once

#include <vtkDataArray.h>
#include <vtkPlot.h>
#include <vtkRect.h>
#include <vtkSmartPointer.h>
#include <vtkWeakPointer.h>

#include <utility>

#include "core/table/HistogramMetadata.h"

class vtkChart;

namespace gpuhist {

/// Bars that span their bins. VTK's bars have a constant width, which is wrong for logarithmic or
/// non-uniform bins.
class HistogramBarPlot final : public vtkPlot {
public:
  static HistogramBarPlot* New();
  vtkTypeMacro(HistogramBarPlot, vtkPlot);

  void Update() override;
  bool Paint(vtkContext2D* painter) override;
  bool PaintLegend(vtkContext2D* painter, const vtkRectf& rect, int legendIndex) override;
  void GetBounds(double bounds[4]) override;
  bool SelectPoints(const vtkVector2f& min, const vtkVector2f& max) override;
  bool SelectPointsInPolygon(const vtkContextPolygon& polygon) override;
  vtkIdType GetNearestPoint(const vtkVector2f& point, const vtkVector2f& tolerance,
                            vtkVector2f* location, vtkIdType* segment) override;
  vtkStdString GetTooltipLabel(const vtkVector2d& position, vtkIdType bin,
                               vtkIdType segment) override;

  vtkWeakPointer<vtkChart> chart;
  AxisMetadata axis;
  vtkSmartPointer<vtkDataArray> edges;
  vtkSmartPointer<vtkDataArray> heights;
  /// The series of one table divide the width of each bin equally.
  int seriesIndex = 0;
  int seriesCount = 1;

private:
  /// Returns the coordinate of `edge` on the chart's X axis, before the axis shift and scale.
  double computeAxisPosition(double edge) const;
  /// Returns the minimum and maximum height to display.
  std::pair<double, double> computeHeightRange() const;
  /// Returns the bar in plot coordinates, clipped to the axis ranges. Not finite if there is no
  /// bar.
  vtkRectf computeBarRect(vtkIdType bin) const;
  void paintBars(vtkContext2D* painter, vtkIdTypeArray* bins) const;
  template <class Predicate>
  bool selectBars(const Predicate& isSelected);
  void labelSymlogAxis();
};

}  // namespace gpuhist
