#include "vtkGPUGridRepresentation.h"

#include <vtkContextActor.h>
#include <vtkContextScene.h>
#include <vtkObjectFactory.h>
#include <vtkPVRenderView.h>
#include <vtkRenderer.h>

#include <algorithm>

#include "GridAxes.h"

vtkStandardNewMacro(vtkGPUGridRepresentation);

vtkGPUGridRepresentation::vtkGPUGridRepresentation() {
  this->AxesActor->GetScene()->AddItem(this->Axes);
  this->AxesActor->PickableOff();
}

vtkGPUGridRepresentation::~vtkGPUGridRepresentation() = default;

void vtkGPUGridRepresentation::SetVisibility(bool visible) {
  this->Superclass::SetVisibility(visible);
  this->AxesActor->SetVisibility(visible);
}

void vtkGPUGridRepresentation::SetAxesVisibility(bool visible) {
  this->Axes->SetVisible(visible);
}

void vtkGPUGridRepresentation::SetAxesFontSize(int size) {
  this->Axes->fontSize = std::clamp(size, 1, 1000);
}

void vtkGPUGridRepresentation::SetXAxisTitle(const char* title) {
  this->Axes->titles[0] = title ? title : "";
}

void vtkGPUGridRepresentation::SetYAxisTitle(const char* title) {
  this->Axes->titles[1] = title ? title : "";
}

void vtkGPUGridRepresentation::SetZAxisTitle(const char* title) {
  this->Axes->titles[2] = title ? title : "";
}

void vtkGPUGridRepresentation::ClearAxes() {
  this->Axes->axes.clear();
  this->Axes->bounds = {};
}

void vtkGPUGridRepresentation::AddAxis(const char* title, int scale, double linearThreshold,
                                       double low, double high, double from, double to) {
  const std::size_t axis = this->Axes->axes.size();
  if (axis < 3) {
    this->Axes->axes.push_back(
        {title ? title : "", static_cast<gpuhist::Scale>(scale), linearThreshold, low, high});
    this->Axes->bounds[2 * axis] = from;
    this->Axes->bounds[2 * axis + 1] = to;
  }
}

bool vtkGPUGridRepresentation::AddToView(vtkView* view) {
  if (auto* renderView = vtkPVRenderView::SafeDownCast(view)) {
    this->Axes->renderer = renderView->GetRenderer();
    renderView->GetNonCompositedRenderer()->AddActor(this->AxesActor);
  }
  return this->Superclass::AddToView(view);
}

bool vtkGPUGridRepresentation::RemoveFromView(vtkView* view) {
  if (auto* renderView = vtkPVRenderView::SafeDownCast(view)) {
    renderView->GetNonCompositedRenderer()->RemoveActor(this->AxesActor);
  }
  return this->Superclass::RemoveFromView(view);
}
