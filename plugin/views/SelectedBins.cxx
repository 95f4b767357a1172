#include "SelectedBins.h"

#include <vtkCommand.h>
#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkPVDataMover.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMTrace.h>
#include <vtkWeakPointer.h>

#include <set>
#include <string_view>
#include <vector>

namespace gpuhist {
namespace {

std::string_view getXmlName(vtkSMProxy* proxy) {
  return proxy && proxy->GetXMLName() ? proxy->GetXMLName() : "";
}

vtkSMSourceProxy* asHistogram(vtkSMProxy* proxy) {
  const std::string_view name = getXmlName(proxy);
  const bool isHistogram = name == "GPUHistogram" || name == "GPUJointHistogram";
  return isHistogram ? vtkSMSourceProxy::SafeDownCast(proxy) : nullptr;
}

bool hasSelection(vtkSMSourceProxy* histogram) {
  return histogram->GetSelectionInput(0) || histogram->GetSelectionInput(1);
}

/// Returns a histogram of `data` that has a selection, or else the most recently created one.
vtkSMSourceProxy* findHistogramConsumer(vtkSMProxy* data, unsigned int port) {
  vtkSMSourceProxy* best = nullptr;
  for (unsigned int index = 0; index < data->GetNumberOfConsumers(); ++index) {
    vtkSMSourceProxy* histogram = asHistogram(data->GetConsumerProxy(index));
    if (histogram && vtkSMPropertyHelper(histogram, "Input").GetOutputPort() == port &&
        !(best && hasSelection(best))) {
      best = histogram;
    }
  }
  return best;
}

/// ParaView extracts every type of selection on the server. Adds the extracted ids to `bins`.
void addSelectedBins(vtkSMSourceProxy* histogram, unsigned int port, std::set<int>& bins) {
  if (!histogram->GetSelectionInput(port)) {
    return;
  }
  vtkSMSourceProxy* selected = histogram->GetSelectionOutput(port);
  selected->UpdatePipeline();
  const auto mover =
      vtk::TakeSmartPointer(histogram->GetSessionProxyManager()->NewProxy("misc", "DataMover"));
  vtkSMPropertyHelper(mover, "Producer").Set(selected);
  mover->UpdateVTKObjects();
  mover->InvokeCommand("Execute");
  auto* fetched = vtkPVDataMover::SafeDownCast(mover->GetClientSideObject());
  for (unsigned int index = 0; index < fetched->GetNumberOfDataSets(); ++index) {
    vtkFieldData* tuples = fetched->GetDataSetAtIndex(index)->GetAttributesAsFieldData(
        port == 0 ? vtkDataObject::ROW : vtkDataObject::CELL);
    vtkDataArray* ids =
        tuples ? tuples->GetArray(port == 0 ? "vtkOriginalRowIds" : "vtkOriginalCellIds") : nullptr;
    for (vtkIdType tuple = 0; ids && tuple < ids->GetNumberOfTuples(); ++tuple) {
      bins.insert(static_cast<int>(ids->GetComponent(tuple, 0)));
    }
  }
}

/// Sets Bins from the selections of the histogram's outputs. Returns false if nothing is selected.
bool copySelectedBins(vtkSMProxy* extract) {
  auto* histogram =
      vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(extract, "Histogram").GetAsProxy());
  std::set<int> selected;
  for (unsigned int port = 0; histogram && port < histogram->GetNumberOfOutputPorts(); ++port) {
    addSelectedBins(histogram, port, selected);
  }
  if (selected.empty()) {
    return false;
  }
  const std::vector<int> bins(selected.begin(), selected.end());
  vtkSMPropertyHelper(extract, "Bins").Set(bins.data(), static_cast<unsigned int>(bins.size()));
  extract->UpdateVTKObjects();
  return true;
}

/// Activates a render view that displays the input, if there is one, so that Apply displays the
/// extracted cells in that view.
void activateViewOfInput(vtkSMProxy* extract) {
  vtkSMSessionProxyManager* manager = extract->GetSessionProxyManager();
  vtkSMProxySelectionModel* activeView = manager->GetSelectionModel("ActiveView");
  const vtkSMPropertyHelper input(extract, "Input");
  vtkNew<vtkSMProxyIterator> views;
  views->SetSessionProxyManager(manager);
  views->SetModeToOneGroup();
  for (views->Begin("views"); activeView && !views->IsAtEnd(); views->Next()) {
    auto* view = vtkSMRenderViewProxy::SafeDownCast(views->GetProxy());
    if (view && view->FindRepresentation(vtkSMSourceProxy::SafeDownCast(input.GetAsProxy()),
                                         static_cast<int>(input.GetOutputPort()))) {
      activeView->SetCurrentProxy(view, vtkSMProxySelectionModel::CLEAR_AND_SELECT);
      return;
    }
  }
}

/// Observes the UseSelectedBins button of every filter, whether new or loaded from a state file.
class ButtonObserver {
public:
  /// ParaView loads and unloads this library when it scans a directory for plugins.
  ~ButtonObserver() {
    if (manager_) {
      manager_->RemoveObserver(tag_);
    }
  }

private:
  void onRegistered(vtkObject* /*manager*/, unsigned long /*event*/, void* callData) {
    const auto* registered = static_cast<vtkSMProxyManager::RegisteredProxyInformation*>(callData);
    if (registered->Type == vtkSMProxyManager::RegisteredProxyInformation::PROXY &&
        getXmlName(registered->Proxy) == "GPUExtractBins") {
      registered->Proxy->AddObserver(vtkCommand::UpdatePropertyEvent, this,
                                     &ButtonObserver::onPropertySent);
    }
  }

  void onPropertySent(vtkObject* extract, unsigned long /*event*/, void* name) {
    if (std::string_view(static_cast<const char*>(name)) == "UseSelectedBins") {
      SM_SCOPED_TRACE(PropertiesModified).arg("proxy", extract);
      copySelectedBins(vtkSMProxy::SafeDownCast(extract));
    }
  }

  vtkWeakPointer<vtkSMProxyManager> manager_ = vtkSMProxyManager::GetProxyManager();
  unsigned long tag_ =
      manager_->AddObserver(vtkCommand::RegisterEvent, this, &ButtonObserver::onRegistered);
} buttonObserver;

}  // namespace

void initializeExtractBins(vtkSMProxy* extract, vtkMTimeType creationTime) {
  vtkSMPropertyHelper input(extract, "Input");
  vtkSMPropertyHelper histogram(extract, "Histogram");
  if (input.GetAsProxy() && !histogram.GetAsProxy()) {
    if (vtkSMSourceProxy* inputHistogram = asHistogram(input.GetAsProxy())) {
      const vtkSMPropertyHelper data(inputHistogram, "Input");
      histogram.Set(inputHistogram);
      input.Set(data.GetAsProxy(), data.GetOutputPort());
    } else if (vtkSMSourceProxy* found =
                   findHistogramConsumer(input.GetAsProxy(), input.GetOutputPort())) {
      histogram.Set(found);
    }
    extract->UpdateVTKObjects();
  }
  if (extract->GetProperty("Bins")->GetMTime() < creationTime && copySelectedBins(extract)) {
    activateViewOfInput(extract);
  }
}

}  // namespace gpuhist
