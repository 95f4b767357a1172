#pragma once

#include <vector>

class vtkRenderWindow;

namespace gpuhist {

/// Callbacks that provide the application's render windows. Called on the main thread only.
struct RenderWindowProvider {
  /// Returns the existing windows. May be called from a destructor or during a render.
  std::vector<vtkRenderWindow*> (*list)() = nullptr;
  /// Called before an update selects a context. It creates a window only if `mayCreate` is set.
  void (*prepare)(bool mayCreate) = nullptr;
};

void setRenderWindowProvider(const RenderWindowProvider& provider);
std::vector<vtkRenderWindow*> listApplicationWindows();
void prepareApplicationWindows(bool mayCreate);

/// Whether the caller is the thread that loaded the library. No other thread may access a window.
bool isMainThread();

}  // namespace gpuhist
