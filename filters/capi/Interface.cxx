// Converts the arguments, results and errors of gpuhistogram.h.

#include <format>
#include <string>

#include "capi/Library.h"
#include "capi/Queries.h"
#include "capi/StridedColumn.h"
#include "capi/gpuhistogram.h"
#include "core/base/ThreadArena.h"
#include "core/execution/DerivedColumns.h"
#include "runtime/UpdateBackend.h"

struct gpuhist_column {  // NOLINT(readability-identifier-naming)
  gpuhist::ColumnPtr values;
  gpuhist::ColumnPtr summableValues;
  bool isBool = false;
};

struct gpuhist_context {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<gpuhist::SharedDevice> device;
};

namespace gpuhist {
namespace {

static_assert(GPUHIST_FLOAT64 == std::to_underlying(ValueType::Float64));
static_assert(GPUHIST_CPU == std::to_underlying(DevicePreference::CPU));

class CallbackContext final : public gl::Context {
public:
  CallbackContext(int (*enter)(void*), void (*leave)(void*),
                  void* (*getFunction)(const char*, void*), void* userData)
      : enter_(enter), leave_(leave), getFunction_(getFunction), userData_(userData) {}

  void enter() override {
    if (enter_(userData_) == 0) {
      throw DeviceError("The caller's context cannot be made current: enter returned 0.");
    }
  }
  void leave() noexcept override { leave_(userData_); }
  Function function(const char* name) override {
    return reinterpret_cast<Function>(getFunction_(name, userData_));
  }

private:
  int (*enter_)(void*);
  void (*leave_)(void*);
  void* (*getFunction_)(const char*, void*);
  void* userData_;
};

ColumnPtr makeBoolColumn(const ColumnPtr& bytes) {
  return makeGeneratedColumn(
      ValueType::UInt8, bytes->size(), [bytes](std::uint64_t first, std::size_t count, void* out) {
        const auto* values = static_cast<const std::uint8_t*>(bytes->read(first, count, out));
        std::transform(values, values + count, static_cast<std::uint8_t*>(out),
                       [](std::uint8_t value) { return value != 0; });
      });
}

struct InputSource final : SampleSource {
  explicit InputSource(const gpuhist_input& input) {
    static_assert(std::to_underlying(TupleState::Skipped) == 1);
    for (const gpuhist_column* axis :
         std::span(input.axes,
                   requireInRange(input.axis_count, "axis_count", 1, GPUHIST_MAX_AXIS_COUNT))) {
      tuples.axes.push_back(requireNotNull(axis, "An axis")->values);
    }
    if (input.mask != nullptr && !input.mask->isBool) {
      throw InvalidArgumentError("mask must have the type GPUHIST_BOOL.");
    }
    tuples.weight = input.weight != nullptr ? input.weight->summableValues : nullptr;
    tuples.state = input.mask != nullptr ? input.mask->values : nullptr;
    for (const ColumnPtr& column : Pass{{}, {{tuples, {}}, nullptr}}.getColumns()) {
      if (column->size() != tuples.size()) {
        throw InvalidArgumentError(std::format("A column has {} values, but the first axis has {}.",
                                               column->size(), tuples.size()));
      }
    }
  }

  std::size_t stepCount() const override { return 1; }
  std::vector<ColumnBatch> load(std::size_t /*step*/) override { return {{tuples, {}}}; }

  TupleColumns tuples;
};

DeviceQuery::HostDeviceFinder makeFinder(const gpuhist_context* context) {
  return [context](const DeviceQuery& query,
                   std::string& rejections) -> std::shared_ptr<SharedDevice> {
    try {
      return context != nullptr ? query.requireUsable(context->device) : nullptr;
    } catch (const DeviceError& error) {
      rejections += std::format("\nThe caller's context: {}", error.what());
      return nullptr;
    }
  };
}

/// Calls `query(scheduler, ranks)` on the devices and with the threads that `input` specifies.
ExecutionReport runUpdate(const gpuhist_input& input, InputSource& source, const auto& query) {
  requireInRange(input.thread_count, "thread_count", 0, std::numeric_limits<std::int32_t>::max());
  if (input.context != nullptr && getLibrarySession().hasDevices()) {
    input.context->device->releaseExpired();
  }
  UpdateBackend devices(getLibrarySession(),
                        {.preference = static_cast<DevicePreference>(input.device),
                         .deviceMemoryLimit = input.device_memory_limit,
                         .hostMemoryLimit = input.host_memory_limit,
                         .findHostDevice = makeFinder(input.context)});
  devices.validate();
  Communicator communicator;
  Collectives ranks(communicator);
  const ExecutionContext context{source, devices.getBackend(), communicator,
                                 getLibrarySession().results, [&input](double fraction) {
                                   if (input.report_progress != nullptr &&
                                       input.report_progress(fraction, input.user_data) != 0) {
                                     throw CancelledError();
                                   }
                                 }};
  ScanScheduler scheduler(context, ranks);
  runInThreadArena(input.thread_count > 0 ? input.thread_count : std::numeric_limits<int>::max(),
                   [&] { query(scheduler, ranks); });
  return devices.getReport();
}

}  // namespace
}  // namespace gpuhist

using namespace gpuhist;

// NOLINTBEGIN(readability-identifier-naming): these are the C names.

gpuhist_status gpuhist_create_column(const void* data, int32_t type, int32_t is_byte_swapped,
                                     int32_t dimension_count, const int64_t* shape,
                                     const int64_t* strides, gpuhist_column** column) {
  return catchErrors([&] {
    const bool isBool = requireInRange(type, "type", GPUHIST_INT8, GPUHIST_BOOL) == GPUHIST_BOOL;
    const std::size_t count = requireInRange(dimension_count, "dimension_count", 1, 64);
    ColumnPtr values = makeStridedColumn(
        isBool ? ValueType::UInt8 : static_cast<ValueType>(type), data, is_byte_swapped != 0,
        {requireNotNull(shape, "shape"), count}, {requireNotNull(strides, "strides"), count});
    values = isBool ? makeBoolColumn(values) : values;
    requireNotNull(column, "column");
    *column = new gpuhist_column{values, makeSummableColumn(values), isBool};
  });
}

void gpuhist_destroy_column(gpuhist_column* column) {
  delete column;
  getLibrarySession().releaseExpired();
}

gpuhist_status gpuhist_create_context(int (*enter)(void*), void (*leave)(void*),
                                      void* (*get_function)(const char*, void*), void* user_data,
                                      gpuhist_context** context) {
  return catchErrors([&] {
    auto callbacks = std::make_unique<CallbackContext>(
        requireNotNull(enter, "enter"), requireNotNull(leave, "leave"),
        requireNotNull(get_function, "get_function"), user_data);
    requireNotNull(context, "context");
    *context =
        new gpuhist_context{std::make_shared<SharedDevice>(std::move(callbacks), "host context")};
  });
}

void gpuhist_destroy_context(gpuhist_context* context) {
  delete context;
}

gpuhist_status gpuhist_compute_range(const gpuhist_input* input, double* range) {
  return catchErrors([&] {
    InputSource source(*requireNotNull(input, "input"));
    requireNotNull(range, "range");
    runUpdate(*input, source, [&](ScanScheduler& scheduler, Collectives& /*ranks*/) {
      const Range found = computeRange(scheduler);
      range[0] = found.low;
      range[1] = found.high;
    });
  });
}

gpuhist_status gpuhist_compute_quantiles(const gpuhist_input* input, const double* range,
                                         const double* fractions, int64_t count, double* quantiles,
                                         int64_t* sample_count) {
  return catchErrors([&] {
    InputSource source(*requireNotNull(input, "input"));
    const std::span fractionList(requireNotNull(fractions, "fractions"),
                                 requireInRange(count, "count", 1, kMaxBins));
    requireNotNull(range, "range");
    requireNotNull(sample_count, "sample_count");
    runUpdate(*input, source, [&](ScanScheduler& scheduler, Collectives& /*ranks*/) {
      *sample_count = computeQuantiles(scheduler, {range[0], range[1]}, fractionList,
                                       requireNotNull(quantiles, "quantiles"));
    });
  });
}

gpuhist_status gpuhist_compute_histogram(const gpuhist_input* input, const double* const* edges,
                                         const int64_t* edge_counts, void* bins,
                                         gpuhist_report* report) {
  return catchErrors([&] {
    InputSource source(*requireNotNull(input, "input"));
    std::ranges::reverse(source.tuples.axes);  // In the engine, the first axis varies fastest.
    std::vector<std::span<const double>> axisEdges;
    for (int axis = input->axis_count; axis-- > 0;) {
      axisEdges.emplace_back(
          requireNotNull(requireNotNull(edges, "edges")[axis], "An element of edges"),
          requireInRange(requireNotNull(edge_counts, "edge_counts")[axis], "The edge count", 2,
                         kMaxBins + 1));
    }
    const bool hasFloatWeights = input->weight != nullptr && isFloat(input->weight->values->type());
    TupleCounts counts;
    const ExecutionReport execution =
        runUpdate(*input, source, [&](ScanScheduler& scheduler, Collectives& ranks) {
          counts = computeBins(scheduler, ranks, axisEdges, hasFloatWeights,
                               requireNotNull(bins, "bins"));
        });
    if (report != nullptr) {
      *report = {
          counts.skipped, counts.nan, counts.underflow, counts.overflow, counts.binned, {}, {}};
      execution.device.copy(report->device, sizeof(report->device) - 1);
      execution.method.copy(report->method, sizeof(report->method) - 1);
    }
  });
}

// NOLINTEND(readability-identifier-naming)
