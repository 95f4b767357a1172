#pragma once

#include <vtkDataObjectAlgorithm.h>
#include <vtkSmartPointer.h>
#include <vtkWeakPointer.h>

#include <memory>
#include <utility>
#include <vector>

#include "vtkGPUHistogramFiltersModule.h"

class vtkMultiProcessController;
class vtkRenderWindow;

#ifndef __VTK_WRAP__
namespace gpuhist {
class FilterUpdate;
struct FilterState;
}  // namespace gpuhist
#endif

/// Declares the setter and the getter of a property of a vtkGPUFilter.
#define vtkGPUSettingMacro(name, type, member) \
  void Set##name(type value) {                 \
    this->UpdateSetting(member, value);        \
  }                                            \
  type Get##name() const {                     \
    return member;                             \
  }

/// Declares the accessors of a list property.
#define vtkGPUListMacro(name, item, type, member)   \
  void Set##name(const std::vector<type>& values) { \
    this->UpdateSetting(member, values);            \
  }                                                 \
  std::vector<type> Get##name() const {             \
    return member;                                  \
  }                                                 \
  void Add##item(type value) {                      \
    (member).push_back(std::move(value));           \
    this->SettingChanged();                         \
  }                                                 \
  void Clear##name() {                              \
    this->UpdateSetting(member, {});                \
  }

/// Base class of the four filters: device selection, ranks, progress, cancellation and errors.
///
/// An invalid argument produces one VTK error and empty outputs; no exception leaves Update(). A
/// cancelled update (SetAbortExecute()) produces empty outputs and no error, and the next Update()
/// executes again. After Modified(), the input is read again.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUFilter : public vtkDataObjectAlgorithm {
public:
  vtkTypeMacro(vtkGPUFilter, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Devices { DEVICE_AUTO, DEVICE_OPENGL, DEVICE_CPU };

  /// One of Devices. DEVICE_AUTO starts on the CPU, and moves repeated updates to a hardware GPU if
  /// that is faster. DEVICE_OPENGL is an error without compute shaders. Results are bit-identical
  /// on all devices. Default: DEVICE_AUTO.
  vtkGPUSettingMacro(Device, int, Device);
  /// The device memory budget in MiB, or 0 for automatic. Larger inputs are streamed. Default: 0.
  vtkGPUSettingMacro(DeviceMemoryLimit, int, DeviceMemoryLimit);

  /// The budget in MiB for sorted indexes and cached results in host memory, or 0 for a third of
  /// the available memory. An input whose index does not fit is scanned. Default: 0.
  vtkGPUSettingMacro(HostMemoryLimit, int, HostMemoryLimit);

  /// The window whose OpenGL context is tried first, held by a weak reference. Default: null.
  void SetRenderWindow(vtkRenderWindow* window);
  vtkRenderWindow* GetRenderWindow() const;

  /// The controller of the ranks whose data is combined, or null for this rank only. Default: the
  /// global controller at construction.
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController() const;

  /// Also invalidates the cached data of the input, which property setters retain.
  void Modified() override;
  int ComputePipelineMTime(vtkInformation* request, vtkInformationVector** inputs,
                           vtkInformationVector* outputs, int requestFromOutputPort,
                           vtkMTimeType* time) override;

protected:
  vtkGPUFilter();
  ~vtkGPUFilter() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

#ifndef __VTK_WRAP__
  /// Fills the outputs, or throws. Collective: every rank calls it.
  virtual void Execute(gpuhist::FilterUpdate& update) = 0;

  template <class T>
  void UpdateSetting(T& setting, const T& value) {
    if (setting != value) {
      setting = value;
      this->SettingChanged();
    }
  }
#endif

  /// Like Modified(), but retains the cached data of the input.
  void SettingChanged();

private:
  void ClearOutputs();

  int Device = DEVICE_AUTO;
  int DeviceMemoryLimit = 0;
  int HostMemoryLimit = 0;
  vtkWeakPointer<vtkRenderWindow> RenderWindow;
  vtkSmartPointer<vtkMultiProcessController> Controller;

  vtkWeakPointer<vtkDataObject> LastInput;
#ifndef __VTK_WRAP__
  std::shared_ptr<gpuhist::FilterState> State;
#endif
  bool IsInputCacheStale = false;
  bool WasCancelled = false;

  vtkGPUFilter(const vtkGPUFilter&) = delete;
  void operator=(const vtkGPUFilter&) = delete;
};
