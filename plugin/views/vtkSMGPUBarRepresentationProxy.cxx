#include "vtkSMGPUBarRepresentationProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMViewProxy.h>

#include <string>

#include "RepresentationInput.h"

vtkStandardNewMacro(vtkSMGPUBarRepresentationProxy);

void vtkSMGPUBarRepresentationProxy::ViewUpdated(vtkSMProxy* view) {
  this->Superclass::ViewUpdated(view);
  if (vtkSMPropertyHelper(this, "Visibility").GetAsInt() == 0) {
    return;
  }
  const gpuhist::HistogramMetadata metadata = gpuhist::getInputAxisMetadata(this);
  if (metadata.axes.size() != 1) {
    return;
  }
  // A chart created while the filter's options were invalid had no column to select.
  if (gpuhist::getStringProperty(this, "XArrayName").empty()) {
    vtkSMPropertyHelper(this, "XArrayName").Set("bin_extents");
    vtkSMPropertyHelper(this, "UseIndexForXAxis").Set(0);
    this->UpdateVTKObjects();
    vtkSMViewProxy::SafeDownCast(view)->Update();  // Calls this method again.
    return;
  }
  const auto updateTitle = [&](const char* property, const char* stateProperty,
                               const std::string& title) {
    gpuhist::setTitleUnlessEdited(
        view, property, gpuhist::exchangeStateProperty(this, stateProperty, title), title);
  };
  updateTitle("BottomAxisTitle", "StyledAxisTitle", metadata.axes.front().title);
  updateTitle("LeftAxisTitle", "StyledValueTitle", metadata.valueTitle);

  const bool isLog = metadata.axes.front().scale == gpuhist::Scale::Log;
  if (isLog == gpuhist::exchangeStateProperty(this, "StyledScale", isLog ? "Log" : "").empty()) {
    vtkSMPropertyHelper(view, "BottomAxisLogScale").Set(isLog ? 1 : 0);
  }
  view->UpdateVTKObjects();
}
