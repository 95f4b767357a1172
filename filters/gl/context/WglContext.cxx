#include "gl/WglContext.h"

#ifdef _WIN32

#include <windows.h>

#include <array>
#include <format>
#include <future>
#include <thread>

#include "core/base/Errors.h"
#include "gl/context/WindowSystem.h"

namespace gpuhist::gl {
namespace {

/// Creates a core profile context, which is WGL's default. Returns null on failure.
void* createWglContext(const Wgl& wgl, HDC deviceContext) {
  // The function that takes a version can be looked up only while another context is current.
  void* legacyContext = wgl.createContext(deviceContext);
  if (legacyContext == nullptr) {
    return nullptr;
  }
  const NativeContext previous = NativeContext::current();
  NativeContext::fromWgl(deviceContext, legacyContext).makeCurrent();
  void* (*createContext)(HDC deviceContext, void* share, const int* attributes) =
      wgl.findFunction("wglCreateContextAttribsARB");

  constexpr int kMajorVersion = 0x2091;
  constexpr int kMinorVersion = 0x2092;
  constexpr int kResetNotification = 0x8256;
  constexpr int kLoseContextOnReset = 0x8252;
  std::array attributes{kMajorVersion,       4, kMinorVersion, 3, kResetNotification,
                        kLoseContextOnReset, 0};
  void* context = nullptr;
  if (createContext != nullptr) {
    context = createContext(deviceContext, nullptr, attributes.data());
    if (context == nullptr) {
      attributes[4] = 0;  // Not every driver can report a reset of the GPU.
      context = createContext(deviceContext, nullptr, attributes.data());
    }
  }
  previous.makeCurrent();
  wgl.deleteContext(legacyContext);
  return context;
}

}  // namespace

/// A window on a thread of its own. A window is destroyed when its thread exits, and a broadcast
/// message blocks its sender until that thread processes it.
class WglContext::HiddenWindow {
public:
  HiddenWindow() {
    std::promise<HWND> created;
    std::future<HWND> handle = created.get_future();
    thread_ = std::jthread(processMessages, std::move(created));
    handle_ = handle.get();
    deviceContext_ = GetDC(handle_);
  }
  ~HiddenWindow() { PostMessageW(handle_, kExitMessage, 0, 0); }
  HiddenWindow(const HiddenWindow&) = delete;
  HiddenWindow& operator=(const HiddenWindow&) = delete;

  HDC getDeviceContext() const { return deviceContext_; }

private:
  static constexpr UINT kExitMessage = WM_APP;

  static void processMessages(std::promise<HWND> created) {
    WNDCLASSW windowClass{};
    windowClass.style = CS_OWNDC;
    windowClass.lpfnWndProc = DefWindowProcW;
    windowClass.hInstance = GetModuleHandleW(nullptr);
    windowClass.lpszClassName = L"GPUHistogram";
    RegisterClassW(&windowClass);  // It fails harmlessly for every window but the first.
    const HWND window = CreateWindowExW(0, windowClass.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1,
                                        nullptr, nullptr, windowClass.hInstance, nullptr);
    if (window == nullptr) {
      created.set_exception(std::make_exception_ptr(
          DeviceError(std::format("CreateWindowExW failed with error {}.", GetLastError()))));
      return;
    }
    created.set_value(window);
    for (MSG message{};
         GetMessageW(&message, nullptr, 0, 0) > 0 && message.message != kExitMessage;) {
      DispatchMessageW(&message);
    }
    DestroyWindow(window);
  }

  HWND handle_ = nullptr;
  HDC deviceContext_ = nullptr;
  std::jthread thread_;
};

WglContext::WglContext(int /*rank*/) {
  const Wgl* wgl = Wgl::load();
  if (wgl == nullptr) {
    throw DeviceError("opengl32.dll is not installed.");
  }
  window_ = std::make_unique<HiddenWindow>();
  const HDC deviceContext = window_->getDeviceContext();
  PIXELFORMATDESCRIPTOR format{};
  format.nSize = sizeof(format);
  format.nVersion = 1;
  format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
  format.cColorBits = 24;
  SetPixelFormat(deviceContext, ChoosePixelFormat(deviceContext, &format), &format);
  context_ = createWglContext(*wgl, deviceContext);
  if (context_ == nullptr) {
    throw DeviceError("The WGL driver has no OpenGL 4.3 context.");
  }
}

WglContext::~WglContext() {
  Wgl::load()->deleteContext(context_);
}

void WglContext::enter() {
  previous_ = NativeContext::current();
  if (!NativeContext::fromWgl(window_->getDeviceContext(), context_).makeCurrent()) {
    previous_.makeCurrent();
    throw DeviceError("The WGL context is lost.");
  }
}

void WglContext::leave() noexcept {
  previous_.makeCurrent();
}

Context::Function WglContext::function(const char* name) {
  return Wgl::load()->findFunction(name).address;
}

}  // namespace gpuhist::gl

#endif
