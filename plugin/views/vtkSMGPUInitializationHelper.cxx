#include "vtkSMGPUInitializationHelper.h"

#include <vtkCommand.h>
#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMTrace.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "SelectedBins.h"

namespace {

/// In a script the input may not have executed yet, in which case it lists no arrays.
void updateInput(vtkSMProxy* filter) {
  if (auto* input =
          vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(filter, "Input").GetAsProxy())) {
    vtkSMProxy* timeKeeper =
        vtkNew<vtkSMParaViewPipelineController>()->FindTimeKeeper(filter->GetSession());
    input->UpdatePipeline(vtkSMPropertyHelper(timeKeeper, "Time").GetAsDouble());
  }
}

/// Selects a distinct array, with the association of the other axes, for each axis that the user
/// has not set.
void selectDistinctArrays(vtkSMProxy* joint, vtkMTimeType creationTime) {
  std::vector<vtkSMProperty*> assigned;
  std::vector<vtkSMProperty*> unassigned;
  for (const std::string axis : {"X", "Y", "Z"}) {
    vtkSMProperty* array = joint->GetProperty((axis + "Array").c_str());
    if (vtkSMPropertyHelper(joint, (axis + "Source").c_str()).GetAsInt() == 0) {
      (array->GetMTime() > creationTime ? assigned : unassigned).push_back(array);
    }
  }
  if (unassigned.empty()) {
    return;
  }
  auto* arrays = unassigned.front()->FindDomain<vtkSMArrayListDomain>();
  if (unassigned.front() != joint->GetProperty("ZArray") && arrays->GetNumberOfStrings() == 0) {
    updateInput(joint);
  }
  if (assigned.empty()) {
    unassigned.front()->ResetToDomainDefaults();
    assigned.push_back(unassigned.front());
    unassigned.erase(unassigned.begin());
  }

  std::set<std::string> usedNames{vtkDataSetAttributes::GhostArrayName()};
  std::string name;
  for (vtkSMProperty* array : assigned) {
    const char* assignedName = vtkSMPropertyHelper(array).GetAsString(4);
    name = assignedName ? assignedName : "";
    usedNames.insert(name);
  }
  const int association = vtkSMPropertyHelper(assigned.front()).GetInputArrayAssociation();
  for (vtkSMProperty* array : unassigned) {
    for (unsigned int index = 0; index < arrays->GetNumberOfStrings(); ++index) {
      if (arrays->GetFieldAssociation(index) == association &&
          usedNames.insert(arrays->GetString(index)).second) {
        name = arrays->GetString(index);
        break;
      }
    }
    vtkSMPropertyHelper(array).SetInputArrayToProcess(association, name.c_str());
  }
}

/// Suppresses tracing from its construction until the observed event.
class TraceSuppressor final : public vtkCommand {
public:
  TraceSuppressor() { block_.emplace("BlockTraceItems") = vtkSMTrace::TraceItemArgs(); }

  void Execute(vtkObject* caller, unsigned long /*event*/, void* /*data*/) override {
    block_.reset();
    caller->RemoveObserver(this);
  }

private:
  std::optional<vtkSMTrace::TraceItem> block_;
};

}  // namespace

vtkStandardNewMacro(vtkSMGPUInitializationHelper);

void vtkSMGPUInitializationHelper::PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* /*hint*/,
                                                       vtkMTimeType creationTime) {
  const std::string name = proxy->GetXMLName();
  if (name == "GPUJointHistogram") {
    selectDistinctArrays(proxy, creationTime);
  } else if (name == "GPUExtractBins") {
    gpuhist::initializeExtractBins(proxy, creationTime);
  }
}

// Registering a view also activates it, and the GUI's toolbars then trace each setting that differs
// from the previous view's. Replaying those trace items would open a second view.
void vtkSMGPUInitializationHelper::RegisterProxy(vtkSMProxy* proxy, vtkPVXMLElement* /*hint*/) {
  if (std::string(proxy->GetXMLGroup()) == "views") {
    constexpr float kPriorityAfterGui = -1;
    proxy->GetSessionProxyManager()
        ->GetSelectionModel("ActiveView")
        ->AddObserver(vtkCommand::CurrentChangedEvent, vtk::TakeSmartPointer(new TraceSuppressor),
                      kPriorityAfterGui);
  }
}
