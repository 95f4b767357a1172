#include "adapters/device/RenderWindowProvider.h"

#include <thread>

namespace gpuhist {
namespace {

RenderWindowProvider registered;
const std::thread::id mainThread = std::this_thread::get_id();

}  // namespace

void setRenderWindowProvider(const RenderWindowProvider& provider) {
  registered = provider;
}

std::vector<vtkRenderWindow*> listApplicationWindows() {
  return registered.list != nullptr ? registered.list() : std::vector<vtkRenderWindow*>{};
}

void prepareApplicationWindows(bool mayCreate) {
  if (registered.prepare != nullptr) {
    registered.prepare(mayCreate);
  }
}

bool isMainThread() {
  return std::this_thread::get_id() == mainThread;
}

}  // namespace gpuhist
