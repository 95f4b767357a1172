#pragma once

#include <vtkSMRenderViewProxy.h>
#include <vtkWeakPointer.h>

#include <array>

#include "vtkGPUHistogramViewsModule.h"

class vtkSMGPUGridRepresentationProxy;

/// A render view with a chart layout: a grid with margins for its labels and its colour bar. The
/// layout adapts to the view size until the user zooms or moves the colour bar.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUHeatMapViewProxy : public vtkSMRenderViewProxy {
public:
  static vtkSMGPUHeatMapViewProxy* New();
  vtkTypeMacro(vtkSMGPUHeatMapViewProxy, vtkSMRenderViewProxy);

  /// Hides all other grids, styles the colour bar of `grid`, and resets the camera to its bounds.
  void ShowGridExclusively(vtkSMGPUGridRepresentationProxy* grid);

protected:
  vtkSMGPUHeatMapViewProxy();

private:
  /// Styles the colour bar of the displayed array. Returns true if it was not already styled.
  bool InitializeColorBar();
  void OnResetCamera();
  void OnRender();
  void UpdateLayout(bool mayZoom);

  bool HasShownGrid = false;
  vtkWeakPointer<vtkSMProxy> ColorBar;
  /// The view size of the last layout, and the values that the layout set.
  std::array<int, 2> LayoutViewSize{};
  double LayoutParallelScale = 0;
  std::array<double, 2> LayoutBarPosition{};
};
