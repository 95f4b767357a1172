#pragma once

#include <vtkNew.h>
#include <vtkPVCompositeRepresentation.h>

#include "vtkGPUHistogramViewsModule.h"

class vtkContextActor;

#ifndef __VTK_WRAP__
namespace gpuhist {
class GridAxes;
}
#endif

/// ParaView's standard representations of a grid, with axes labelled in data units.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkGPUGridRepresentation : public vtkPVCompositeRepresentation {
public:
  static vtkGPUGridRepresentation* New();
  vtkTypeMacro(vtkGPUGridRepresentation, vtkPVCompositeRepresentation);

  void SetVisibility(bool visible) override;
  void SetAxesVisibility(bool visible);
  void SetAxesFontSize(int size);
  void SetXAxisTitle(const char* title);
  void SetYAxisTitle(const char* title);
  void SetZAxisTitle(const char* title);

  /// The proxy calls these two methods after each update. `from` and `to` are world coordinates.
  void ClearAxes();
  void AddAxis(const char* title, int scale, double linearThreshold, double low, double high,
               double from, double to);

protected:
  vtkGPUGridRepresentation();
  ~vtkGPUGridRepresentation() override;

  bool AddToView(vtkView* view) override;
  bool RemoveFromView(vtkView* view) override;

private:
#ifndef __VTK_WRAP__
  vtkNew<gpuhist::GridAxes> Axes;
#endif
  vtkNew<vtkContextActor> AxesActor;
};
