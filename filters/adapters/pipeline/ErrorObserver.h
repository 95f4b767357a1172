#pragma once

#include <vtkSmartPointer.h>

#include <thread>

class vtkObject;
class vtkOutputWindow;

namespace gpuhist {

/// Detects a VTK error or a Python exception that the calling thread reports during the
/// observer's lifetime. The message is still displayed. Readers that delegate to another reader,
/// such as the PVD reader, signal a missing file in no other way.
class ErrorObserver {
public:
  ErrorObserver();
  ~ErrorObserver();
  ErrorObserver(const ErrorObserver&) = delete;
  ErrorObserver& operator=(const ErrorObserver&) = delete;

  bool hasError() const { return hasError_; }

private:
  void recordError(vtkObject* window, unsigned long event, void* text);

  vtkSmartPointer<vtkOutputWindow> window_;
  std::thread::id threadId_ = std::this_thread::get_id();
  unsigned long observerTag_ = 0;
  bool hasError_ = false;
};

}  // namespace gpuhist
