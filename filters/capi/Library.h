#pragma once

#include <cstdint>
#include <format>
#include <functional>

#include "capi/gpuhistogram.h"
#include "core/base/Errors.h"
#include "runtime/Session.h"

// What all functions of the C interface share.

namespace gpuhist {

Session& getLibrarySession();

/// Runs `body`, and converts an exception to a status and this thread's error message.
gpuhist_status catchErrors(const std::function<void()>& body) noexcept;

template <class T>
T* requireNotNull(T* pointer, const char* name) {
  if (pointer == nullptr) {
    throw InvalidArgumentError(std::format("{} is null.", name));
  }
  return pointer;
}

/// Returns `value`, or throws `InvalidArgumentError` unless it is in [minimum, maximum].
std::int64_t requireInRange(std::int64_t value, const char* name, std::int64_t minimum,
                            std::int64_t maximum);

}  // namespace gpuhist
