#include "adapters/pipeline/ErrorObserver.h"

#include <vtkCommand.h>
#include <vtkOutputWindow.h>

#include <mutex>
#include <string_view>

namespace gpuhist {
namespace {

/// Guards the observer list of the output window, which all threads share.
std::mutex observerMutex;

}  // namespace

ErrorObserver::ErrorObserver() {
  const std::lock_guard lock(observerMutex);
  window_ = vtkOutputWindow::GetInstance();
  observerTag_ = window_->AddObserver(vtkCommand::ErrorEvent, this, &ErrorObserver::recordError);
}

ErrorObserver::~ErrorObserver() {
  const std::lock_guard lock(observerMutex);
  window_->RemoveObserver(observerTag_);
}

void ErrorObserver::recordError(vtkObject* /*window*/, unsigned long /*event*/, void* text) {
  // All of Python's standard error stream arrives as this event, including its warnings.
  const std::string_view message = text != nullptr ? static_cast<const char*>(text) : "";
  if (std::this_thread::get_id() == threadId_ &&
      (message.starts_with("ERROR") || message.starts_with("Traceback"))) {
    hasError_ = true;
  }
}

}  // namespace gpuhist
