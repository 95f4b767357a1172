// Registers ParaView's render windows with the filters when the plugin loads.

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkPVProcessWindow.h>
#include <vtkPVRenderingCapabilitiesInformation.h>
#include <vtkProcessModule.h>
#include <vtkRemotingCoreConfiguration.h>
#include <vtkRenderWindow.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMViewProxy.h>
#include <vtkWeakPointer.h>

#include <string_view>
#include <utility>
#include <vector>

#include "HostRegistration.h"

namespace gpuhist {
namespace {

/// Cached, because the proxy manager cannot be queried while it destroys a view.
std::vector<vtkWeakPointer<vtkRenderWindow>>& getCachedWindows() {
  // Never destroyed: data may be freed after the static destructors of this library have run.
  static auto* const windows = new std::vector<vtkWeakPointer<vtkRenderWindow>>;
  return *windows;
}

void cacheViewWindows() {
  getCachedWindows().clear();
  vtkSMSessionProxyManager* manager =
      vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
  if (manager == nullptr) {
    return;
  }
  vtkNew<vtkSMProxyIterator> proxies;
  proxies->SetSessionProxyManager(manager);
  proxies->SetModeToOneGroup();
  for (proxies->Begin("views"); !proxies->IsAtEnd(); proxies->Next()) {
    if (auto* view = vtkSMViewProxy::SafeDownCast(proxies->GetProxy())) {
      getCachedWindows().emplace_back(view->GetRenderWindow());
    }
  }
}

/// Also tracks views that open later, because their context is restored if it was current.
void observeViewRegistration() {
  static vtkWeakPointer<vtkSMProxyManager> observedManager;
  if (observedManager == nullptr) {
    vtkNew<vtkCallbackCommand> observer;
    observer->SetCallback([](vtkObject*, unsigned long, void*, void* data) {
      const char* group =
          static_cast<vtkSMProxyManager::RegisteredProxyInformation*>(data)->GroupName;
      if (group != nullptr && std::string_view(group) == "views") {
        cacheViewWindows();
      }
    });
    observedManager = vtkSMProxyManager::GetProxyManager();
    observedManager->AddObserver(vtkCommand::RegisterEvent, observer);
  }
  cacheViewWindows();
}

/// Rendering without OpenGL terminates the process. So does ParaView's capability test if there is
/// no driver, and `GetDisableXDisplayTests` makes that test succeed without running.
bool isOpenGlVerified() {
  using Capabilities = vtkPVRenderingCapabilitiesInformation;
  vtkRemotingCoreConfiguration::GetInstance()->HandleDisplayEnvironment();
  return !vtkRemotingCoreConfiguration::GetInstance()->GetDisableXDisplayTests() &&
         hostSupportsOpenGl() &&
         Capabilities::Supports(Capabilities::GetLocalCapabilities(), Capabilities::OPENGL);
}

/// On a server, all views render with the context of one window, which exists without a view.
void openProcessWindow() {
  static bool wasAttempted = false;
  if (!std::exchange(wasAttempted, true) && isOpenGlVerified()) {
    getCachedWindows().emplace_back(vtkPVProcessWindow::GetRenderWindow());
    vtkPVProcessWindow::PrepareForRendering();
  }
}

void prepareWindows(bool mayCreate) {
  switch (vtkProcessModule::GetProcessType()) {
    case vtkProcessModule::PROCESS_CLIENT:
      observeViewRegistration();
      break;
    case vtkProcessModule::PROCESS_SERVER:
    case vtkProcessModule::PROCESS_BATCH:
      if (mayCreate) {
        openProcessWindow();
      }
      break;
    default:
      break;
  }
}

std::vector<vtkRenderWindow*> listWindows() {
  return {getCachedWindows().begin(), getCachedWindows().end()};
}

struct Registration {
  Registration() { registerWindowProvider({listWindows, prepareWindows}); }
  ~Registration() { registerWindowProvider({}); }
} const registration;

}  // namespace
}  // namespace gpuhist
