#include "vtkGPUFilter.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkRenderWindow.h>

#include <new>
#include <utility>

#include "FilterUpdate.h"
#include "PrintSetting.h"
#include "ProcessSession.h"
#include "adapters/distributed/ThreadLimit.h"
#include "adapters/pipeline/UpstreamPipeline.h"
#include "core/base/Errors.h"

vtkGPUFilter::vtkGPUFilter()
    : Controller(vtkMultiProcessController::GetGlobalController()),
      State(std::make_shared<gpuhist::FilterState>()) {}

vtkGPUFilter::~vtkGPUFilter() {
  this->State.reset();
  gpuhist::getProcessSession().releaseExpired();
}

void vtkGPUFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  gpuhist::printSetting(os, indent, "Device", this->Device);
  gpuhist::printSetting(os, indent, "DeviceMemoryLimit", this->DeviceMemoryLimit);
  gpuhist::printSetting(os, indent, "HostMemoryLimit", this->HostMemoryLimit);
  gpuhist::printSetting(os, indent, "RenderWindow", this->GetRenderWindow());
  gpuhist::printSetting(os, indent, "Controller", this->GetController());
}

void vtkGPUFilter::SetRenderWindow(vtkRenderWindow* window) {
  this->UpdateSetting(this->RenderWindow, vtkWeakPointer<vtkRenderWindow>(window));
}

vtkRenderWindow* vtkGPUFilter::GetRenderWindow() const {
  return this->RenderWindow;
}

void vtkGPUFilter::SetController(vtkMultiProcessController* controller) {
  if (controller != this->Controller) {
    this->State->timeSteps.reset();
  }
  this->UpdateSetting(this->Controller, vtkSmartPointer<vtkMultiProcessController>(controller));
}

vtkMultiProcessController* vtkGPUFilter::GetController() const {
  return this->Controller;
}

void vtkGPUFilter::Modified() {
  this->IsInputCacheStale = true;
  this->State->timeSteps.reset();
  this->Superclass::Modified();
}

void vtkGPUFilter::SettingChanged() {
  this->Superclass::Modified();
}

int vtkGPUFilter::ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputs,
                                       vtkInformationVector* outputs, int requestFromOutputPort,
                                       vtkMTimeType* time) {
  // A modification time set during the cancelled update would be older than the outputs.
  if (std::exchange(this->WasCancelled, false)) {
    this->SettingChanged();
  }
  return this->Superclass::ComputePipelineMTime(request, inputs, outputs, requestFromOutputPort,
                                                time);
}

int vtkGPUFilter::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

int vtkGPUFilter::RequestUpdateExtent(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                      vtkInformationVector* /*outputs*/) {
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
    if (vtkInformation* input = inputs[port]->GetInformationObject(0)) {
      gpuhist::requestWholeExtent(input);
    }
  }
  return 1;
}

int vtkGPUFilter::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                              vtkInformationVector* /*outputs*/) {
  vtkInformation* inputInformation = inputs[0]->GetInformationObject(0);
  vtkDataObject* input = gpuhist::getProducedData(inputInformation);
  // Connecting a new input also calls Modified(), but other filters may share that input's cache.
  if (std::exchange(this->IsInputCacheStale, false) && input == this->LastInput) {
    gpuhist::getProcessSession().objects.invalidate(input);
  }
  this->LastInput = input;

  this->ClearOutputs();  // Removes the field data that the executive copied from the input.
  try {
    gpuhist::runWithThreadLimit(this->Controller, [&] {
      gpuhist::FilterUpdate update(gpuhist::getProcessSession(), *this, inputInformation,
                                   this->State);
      this->Execute(update);
      for (const std::string& warning : update.getWarnings()) {
        vtkWarningMacro(<< warning);
      }
    });
  } catch (const gpuhist::CancelledError&) {
    this->ClearOutputs();
    this->AbortExecute = 0;
    this->WasCancelled = true;
  } catch (const std::exception& error) {
    this->ClearOutputs();
    const bool outOfMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    vtkErrorMacro(<< (outOfMemory ? "There is not enough memory for this update." : error.what()));
  }
  // Returning 0 would make the executive report a second error.
  return 1;
}

void vtkGPUFilter::ClearOutputs() {
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject::GetData(this->GetOutputInformation(port))->Initialize();
  }
}
