#include "capi/Library.h"

#include <cstdio>
#include <new>
#include <string>

namespace gpuhist {
namespace {

struct LibrarySession final : Session {
  LibrarySession()
      : Session([](const std::string& line) { std::fprintf(stderr, "%s\n", line.c_str()); }) {}
};

/// Initialized on the thread that loads this library.
Session& session = getStaticSession<LibrarySession>();
thread_local std::string errorMessage;

}  // namespace

Session& getLibrarySession() {
  return session;
}

gpuhist_status catchErrors(const std::function<void()>& body) noexcept {
  const auto fail = [](gpuhist_status status, const std::exception& error) {
    errorMessage = error.what();
    return status;
  };
  try {
    body();
    return GPUHIST_OK;
  } catch (const InvalidArgumentError& error) {
    return fail(GPUHIST_INVALID_ARGUMENT, error);
  } catch (const DeviceError& error) {
    return fail(GPUHIST_DEVICE_ERROR, error);
  } catch (const CancelledError& error) {
    return fail(GPUHIST_CANCELLED, error);
  } catch (const std::bad_alloc& error) {
    return fail(GPUHIST_OUT_OF_MEMORY, error);
  } catch (const std::exception& error) {
    return fail(GPUHIST_INTERNAL_ERROR, error);
  }
}

std::int64_t requireInRange(std::int64_t value, const char* name, std::int64_t minimum,
                            std::int64_t maximum) {
  if (value < minimum || value > maximum) {
    throw InvalidArgumentError(
        std::format("{} is {}, but must be in [{}, {}].", name, value, minimum, maximum));
  }
  return value;
}

}  // namespace gpuhist

const char* gpuhist_get_error_message() {  // NOLINT(readability-identifier-naming)
  return gpuhist::errorMessage.c_str();
}
