/// @file
/// The C interface of the library `gpuhistogram`, which needs no VTK. All functions are
/// thread-safe, and no exception leaves them.

#ifndef GPUHISTOGRAM_H
#define GPUHISTOGRAM_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(gpuhistogram_EXPORTS)
#define GPUHIST_API __declspec(dllexport)
#else
#define GPUHIST_API
#endif

#define GPUHIST_MAX_AXIS_COUNT 8

typedef enum gpuhist_status {
  GPUHIST_OK,
  GPUHIST_INVALID_ARGUMENT,
  GPUHIST_DEVICE_ERROR,
  GPUHIST_CANCELLED,
  GPUHIST_OUT_OF_MEMORY,
  GPUHIST_INTERNAL_ERROR
} gpuhist_status;

typedef enum gpuhist_type {
  GPUHIST_INT8,
  GPUHIST_UINT8,
  GPUHIST_INT16,
  GPUHIST_UINT16,
  GPUHIST_INT32,
  GPUHIST_UINT32,
  GPUHIST_INT64,
  GPUHIST_UINT64,
  GPUHIST_FLOAT32,
  GPUHIST_FLOAT64,
  GPUHIST_BOOL  ///< One byte, which counts as 1 unless it is 0.
} gpuhist_type;

typedef enum gpuhist_device { GPUHIST_AUTO, GPUHIST_OPENGL, GPUHIST_CPU } gpuhist_device;

/// A view of an array. Ranges, sorted indexes and GPU buffers are cached for as long as it exists.
typedef struct gpuhist_column gpuhist_column;

/// An OpenGL context of the caller.
typedef struct gpuhist_context gpuhist_context;

/// The tuples of a call, and where it runs. Zero is the default for all but the axes. All columns
/// have the same size.
typedef struct gpuhist_input {
  int32_t axis_count;
  int32_t device;               ///< A `gpuhist_device`.
  int32_t thread_count;         ///< The maximum number of threads, or 0 for all processors.
  int32_t device_memory_limit;  ///< In MiB, or 0 for 60% of the free GPU memory.
  int32_t host_memory_limit;    ///< In MiB, or 0 for a third of the available memory.
  const gpuhist_column* axes[GPUHIST_MAX_AXIS_COUNT];
  const gpuhist_column* weight;  ///< 64-bit integers are rounded to double.
  const gpuhist_column* mask;    ///< Of `GPUHIST_BOOL`. A tuple is skipped where it is true.
  gpuhist_context* context;      ///< Tried before the library's own context.
  /// Called a few times a second on the calling thread. A nonzero result cancels the call.
  int (*report_progress)(double fraction, void* user_data);
  void* user_data;
} gpuhist_input;

/// Each tuple is in the first of the five counts that applies to it.
typedef struct gpuhist_report {
  int64_t skipped;
  int64_t nan;  ///< NaN on an axis, or a weight that is not finite.
  int64_t underflow;
  int64_t overflow;
  int64_t binned;
  char device[16];  ///< "host context", "own context" or "cpu".
  char method[8];   ///< "scan" or "index".
} gpuhist_report;

/// The message of this thread's last call that did not return `GPUHIST_OK`.
GPUHIST_API const char* gpuhist_get_error_message(void);

/// Creates a view of an array in row-major order. It copies nothing, so the values must stay valid
/// and unchanged until the column is destroyed.
/// @param type A `gpuhist_type`.
/// @param is_byte_swapped Whether the byte order differs from the machine's.
/// @param shape,strides One for each dimension. Strides are in bytes, and need no alignment.
GPUHIST_API gpuhist_status gpuhist_create_column(const void* data, int32_t type,
                                                 int32_t is_byte_swapped, int32_t dimension_count,
                                                 const int64_t* shape, const int64_t* strides,
                                                 gpuhist_column** column);
/// Also frees all that is cached for it. `column` may be null.
GPUHIST_API void gpuhist_destroy_column(gpuhist_column* column);

/// Lets calls run on the caller's context, on the calling thread. They restore its bindings.
/// @param enter Makes the context current, and returns 0 if it cannot.
/// @param leave Restores the context that was current before.
/// @param get_function Returns the address of an OpenGL function.
GPUHIST_API gpuhist_status gpuhist_create_context(int (*enter)(void* user_data),
                                                  void (*leave)(void* user_data),
                                                  void* (*get_function)(const char* name,
                                                                        void* user_data),
                                                  void* user_data, gpuhist_context** context);
/// Enters the context to free its buffers and programs. `context` may be null.
GPUHIST_API void gpuhist_destroy_context(gpuhist_context* context);

/// Computes the minimum and maximum of the finite samples on the first axis, rounded outward to
/// doubles. Both are NaN if there are none.
GPUHIST_API gpuhist_status gpuhist_compute_range(const gpuhist_input* input, double range[2]);

/// Computes unweighted quantiles of the finite samples on the first axis that are in the closed
/// interval `range`, with linear interpolation. They are NaN if there are no such samples.
/// @param fractions `count` numbers in [0, 1].
/// @param quantiles Receives `count` values.
GPUHIST_API gpuhist_status gpuhist_compute_quantiles(const gpuhist_input* input,
                                                     const double range[2], const double* fractions,
                                                     int64_t count, double* quantiles,
                                                     int64_t* sample_count);

/// Bins the tuples. A bin includes its lower edge, and the last bin of an axis also its upper edge.
/// There may be at most 2^24 bins in total.
/// @param edges For each axis, `edge_counts[axis]` non-decreasing numbers, and at least two.
/// @param bins Receives the bins, with the last axis varying fastest. These are doubles for
/// floating-point weights, each an exact sum that is rounded once. Otherwise they are `int64_t`,
/// modulo 2^64.
/// @param report May be null.
GPUHIST_API gpuhist_status gpuhist_compute_histogram(const gpuhist_input* input,
                                                     const double* const* edges,
                                                     const int64_t* edge_counts, void* bins,
                                                     gpuhist_report* report);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif
