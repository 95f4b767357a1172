#include "vtkSMGPUHeatMapViewProxy.h"

#include <vtkCamera.h>
#include <vtkCommand.h>
#include <vtkObjectFactory.h>
#include <vtkRenderWindow.h>
#include <vtkSMParaViewPipelineControllerWithRendering.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMTrace.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "GridAxes.h"
#include "vtkSMGPUGridRepresentationProxy.h"

namespace {

// Margins, in multiples of the label font size.
constexpr double kLabelMargin = 5.2;
constexpr double kVerticalBarMargin = 8;
constexpr double kHorizontalBarMargin = 6;

/// The dolly factor applied after a camera reset in perspective projection.
constexpr double kVolumeZoom = 0.8;

template <class T>
std::array<T, 2> getPair(vtkSMProxy* proxy, const char* property) {
  std::array<T, 2> pair{};
  vtkSMPropertyHelper(proxy, property).Get(pair.data(), 2);
  return pair;
}

void setVector(vtkSMProxy* proxy, const char* property, const std::array<double, 3>& vector) {
  vtkSMPropertyHelper(proxy, property).Set(vector.data(), 3);
}

std::vector<vtkSMGPUGridRepresentationProxy*> listVisibleGrids(vtkSMProxy* view) {
  std::vector<vtkSMGPUGridRepresentationProxy*> grids;
  const vtkSMPropertyHelper shown(view, "Representations");
  for (unsigned int index = 0; index < shown.GetNumberOfElements(); ++index) {
    auto* grid = vtkSMGPUGridRepresentationProxy::SafeDownCast(shown.GetAsProxy(index));
    if (grid && vtkSMPropertyHelper(grid, "Visibility").GetAsInt() != 0) {
      grids.push_back(grid);
    }
  }
  return grids;
}

/// Returns the last visible grid, or null.
vtkSMGPUGridRepresentationProxy* findVisibleGrid(vtkSMProxy* view) {
  const auto grids = listVisibleGrids(view);
  return grids.empty() ? nullptr : grids.back();
}

}  // namespace

vtkStandardNewMacro(vtkSMGPUHeatMapViewProxy);

vtkSMGPUHeatMapViewProxy::vtkSMGPUHeatMapViewProxy() {
  this->AddObserver(vtkCommand::ResetCameraEvent, this, &vtkSMGPUHeatMapViewProxy::OnResetCamera);
  this->AddObserver(vtkCommand::StartEvent, this, &vtkSMGPUHeatMapViewProxy::OnRender);
}

void vtkSMGPUHeatMapViewProxy::ShowGridExclusively(vtkSMGPUGridRepresentationProxy* grid) {
  const bool is2D = !grid->IsVolume();
  for (vtkSMGPUGridRepresentationProxy* other : listVisibleGrids(this)) {
    if (other != grid) {
      vtkNew<vtkSMParaViewPipelineControllerWithRendering>()->Hide(other, this);
    }
  }
  this->InitializeColorBar();
  vtkSMPropertyHelper(this, "InteractionMode").Set(is2D ? "2D" : "3D");
  vtkSMPropertyHelper(this, "CameraParallelProjection").Set(is2D ? 1 : 0);
  setVector(this, "CameraFocalPoint", {0, 0, 0});
  setVector(this, "CameraPosition", {is2D ? 0 : 0.6, is2D ? 0 : 0.45, 1});
  setVector(this, "CameraViewUp", {0, 1, 0});
  this->UpdateVTKObjects();
  this->ResetCamera(grid->GetSceneBounds().data());
}

bool vtkSMGPUHeatMapViewProxy::InitializeColorBar() {
  vtkSMGPUGridRepresentationProxy* grid = findVisibleGrid(this);
  vtkSMProxy* bar = grid ? grid->GetColorBar(this) : nullptr;
  if (!bar || bar == this->ColorBar) {
    return false;
  }
  this->ColorBar = bar;
  vtkSMPropertyHelper autoOrient(bar, "AutoOrient");
  if (autoOrient.GetAsInt() == 0) {  // Already styled, e.g. in a state file.
    return false;
  }
  autoOrient.Set(0);
  setVector(bar, "TitleColor", {0, 0, 0});
  setVector(bar, "LabelColor", {0, 0, 0});
  vtkSMPropertyHelper(bar, "AddRangeLabels").Set(0);
  vtkSMPropertyHelper(bar, "WindowLocation").Set("Any Location");
  this->LayoutBarPosition = getPair<double>(bar, "Position");
  bar->UpdateVTKObjects();
  return true;
}

void vtkSMGPUHeatMapViewProxy::OnResetCamera() {
  vtkCamera* camera = this->GetActiveCamera();
  if (!camera->GetParallelProjection()) {
    camera->Dolly(kVolumeZoom);
  } else if (auto* grid = findVisibleGrid(this); grid && !grid->IsVolume()) {
    // ParaView has centred the camera on the non-empty bins. Centre it on the whole grid.
    const std::array<double, 6> bounds = grid->GetSceneBounds();
    const double x = (bounds[0] + bounds[1]) / 2;
    const double y = (bounds[2] + bounds[3]) / 2;
    const double distance = camera->GetDistance();
    camera->SetFocalPoint(x, y, bounds[4]);
    camera->SetPosition(x, y, bounds[4] + distance);
    camera->SetViewUp(0, 1, 0);
  }
  this->UpdateLayout(/*mayZoom=*/true);
}

void vtkSMGPUHeatMapViewProxy::OnRender() {
  vtkCamera* camera = this->GetActiveCamera();
  if (findVisibleGrid(this) && !std::exchange(this->HasShownGrid, true)) {
    // Redo restores a view without its camera, and renders it before updating it.
    this->Update();
    vtkSMGPUGridRepresentationProxy* grid = findVisibleGrid(this);
    const double* focus = camera->GetFocalPoint();
    if (!camera->GetParallelProjection() && !grid->IsVolume() && focus[0] == 0 && focus[1] == 0) {
      this->ShowGridExclusively(grid);
    }
  }
  if (this->InitializeColorBar() ||
      (this->LayoutParallelScale > 0 && getPair<int>(this, "ViewSize") != this->LayoutViewSize)) {
    this->UpdateLayout(camera->GetParallelScale() == this->LayoutParallelScale);
  }
}

// The grid stays centred, consistent with ParaView's camera tools.
void vtkSMGPUHeatMapViewProxy::UpdateLayout(bool mayZoom) {
  vtkSMGPUGridRepresentationProxy* grid = findVisibleGrid(this);
  if (!grid) {
    return;
  }
  this->LayoutViewSize = getPair<int>(this, "ViewSize");
  const double width = this->LayoutViewSize[0];
  const double height = this->LayoutViewSize[1];
  const int dpi = this->GetRenderWindow()->GetDPI();
  const int fontSize = vtkSMPropertyHelper(grid, "AxesFontSize").GetAsInt();
  const double em =
      gpuhist::fitFontSize(fontSize, this->LayoutViewSize[0], this->LayoutViewSize[1], dpi) * dpi /
      72.0;
  const std::array<double, 6> bounds = grid->GetSceneBounds();
  const double gridWidth = bounds[1] - bounds[0];
  const double gridHeight = bounds[3] - bounds[2];
  const auto computePixelsPerUnit = [&](double horizontalMargin, double verticalMargin) {
    return std::min((width - 2 * horizontalMargin * em) / gridWidth,
                    (height - 2 * verticalMargin * em) / gridHeight);
  };
  if (!(gridWidth > 0 && gridHeight > 0 && width > 0 && height > 0)) {
    return;
  }
  const double zoomWithVerticalBar = computePixelsPerUnit(kVerticalBarMargin, kLabelMargin - 1);
  const double zoomWithHorizontalBar = computePixelsPerUnit(kLabelMargin, kHorizontalBarMargin);
  const bool isVertical = zoomWithVerticalBar >= 0.85 * zoomWithHorizontalBar;
  const double zoom = std::max(isVertical ? zoomWithVerticalBar : zoomWithHorizontalBar,
                               computePixelsPerUnit(0, 0) / 3);

  SM_SCOPED_TRACE(BlockTraceItems);
  if (mayZoom) {
    this->LayoutParallelScale = height / zoom / 2;
    this->GetActiveCamera()->SetParallelScale(this->LayoutParallelScale);
    this->SynchronizeCameraProperties();
  }
  vtkSMProxy* bar = grid->GetColorBar(this);
  if (!bar || getPair<double>(bar, "Position") != this->LayoutBarPosition) {
    return;
  }
  // Fractions of the view size. A volume fills the view, except for the colour bar's margin.
  const double widthFraction =
      grid->IsVolume() ? 1 - 2 * 6.5 * em / width : zoom * gridWidth / width;
  const double heightFraction =
      grid->IsVolume() ? 1 - 2 * 5.5 * em / height : zoom * gridHeight / height;
  this->LayoutBarPosition =
      isVertical ? std::array{(1 + widthFraction) / 2 + em / width, (1 - heightFraction) / 2}
                 : std::array{(1 - widthFraction) / 2, (1 + heightFraction) / 2 + em / height};
  vtkSMPropertyHelper(bar, "Position").Set(this->LayoutBarPosition.data(), 2);
  vtkSMPropertyHelper(bar, "Orientation").Set(isVertical ? "Vertical" : "Horizontal");
  vtkSMPropertyHelper(bar, "ScalarBarLength")
      .Set(std::max(isVertical ? heightFraction : widthFraction, 0.1));
  bar->UpdateVTKObjects();
}
