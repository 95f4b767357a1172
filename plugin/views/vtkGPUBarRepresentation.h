#pragma once

#include <vtkSmartPointer.h>
#include <vtkXYChartRepresentation.h>

#include <vector>

#include "vtkGPUHistogramViewsModule.h"

class vtkFieldData;
class vtkPlot;

/// A bar chart representation whose bars span their bins on any scale and are selectable.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkGPUBarRepresentation : public vtkXYChartRepresentation {
public:
  static vtkGPUBarRepresentation* New();
  vtkTypeMacro(vtkGPUBarRepresentation, vtkXYChartRepresentation);

  void SetVisibility(bool visible) override;
  bool MapSelectionToInput(vtkSelection* selection) override;

protected:
  vtkSmartPointer<vtkDataObject> TransformInputData(vtkDataObject* data) override;
  vtkSmartPointer<vtkDataObject> TransformTable(vtkSmartPointer<vtkDataObject> tables) override;
  void PrepareForRendering() override;
  bool RemoveFromView(vtkView* view) override;

private:
  void RemoveOwnPlots();
  void EnableLeftButtonSelection();

  /// The input's field data, held from `TransformInputData` to `TransformTable`.
  vtkSmartPointer<vtkFieldData> InputFieldData;
  std::vector<vtkSmartPointer<vtkPlot>> OwnPlots;
  bool HasMouseObserver = false;
};
