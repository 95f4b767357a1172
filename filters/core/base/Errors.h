#pragma once

/// @file
/// The exception types of the library. All derive from std::runtime_error.

#include <stdexcept>

namespace gpuhist {

/// Thrown if an option or argument is invalid, by itself or for the given input. Retrying on
/// another device does not help. `what()` names the property or parameter and its value.
class InvalidArgumentError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Thrown if an OpenGL device is unavailable or fails: for example, the context has no compute
/// shaders, a shader does not compile, or device memory is exhausted. The same pass may still
/// succeed on the CPU. `what()` describes the failure.
class DeviceError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Thrown by a progress callback to abort the update. It propagates to the caller of the update,
/// which gets no result.
class CancelledError : public std::runtime_error {
public:
  CancelledError() : std::runtime_error("The update was cancelled.") {}
};

}  // namespace gpuhist
