#include "FilterCases.h"

#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkExtractHistogram.h>
#include <vtkFieldData.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <fstream>
#include <numeric>

#include "vtkGPUExtractBins.h"

namespace gpuhist::bench {
namespace {

constexpr int kPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;

double getFieldValue(vtkTable* table, const char* name) {
  return table->GetFieldData()->GetArray(name)->GetTuple1(0);
}

std::string getFieldText(vtkTable* table, const char* name) {
  return vtkStringArray::SafeDownCast(table->GetFieldData()->GetAbstractArray(name))->GetValue(0);
}

std::string getDeviceName(vtkTable* table) {
  return getFieldText(table, "device");
}

bool areArraysEqual(vtkDataArray* a, vtkDataArray* b) {
  bool same = a != nullptr && b != nullptr && a->GetNumberOfTuples() == b->GetNumberOfTuples();
  for (vtkIdType row = 0; same && row < a->GetNumberOfTuples(); ++row) {
    const double left = a->GetComponent(row, 0);
    const double right = b->GetComponent(row, 0);
    same = left == right || (std::isnan(left) && std::isnan(right));
  }
  return same;
}

bool matchesOtherDevice(vtkGPUBinningFilter* filter) {
  const vtkNew<vtkTable> table;
  table->DeepCopy(filter->GetTable());
  if (table->GetNumberOfRows() == 0 || getFieldValue(table, "binned") == 0) {
    return false;
  }
  filter->SetDevice(getDeviceName(table) == "cpu" ? vtkGPUFilter::DEVICE_OPENGL
                                                  : vtkGPUFilter::DEVICE_CPU);
  filter->Update();
  bool same = table->GetNumberOfColumns() == filter->GetTable()->GetNumberOfColumns();
  for (vtkIdType column = 0; same && column < table->GetNumberOfColumns(); ++column) {
    same = areArraysEqual(table->GetRowData()->GetArray(static_cast<int>(column)),
                          filter->GetTable()->GetRowData()->GetArray(static_cast<int>(column)));
  }
  return same;
}

/// Returns the peak resident set size of the process (Linux VmHWM) and resets it.
long readAndResetPeakMiB() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  long peakKiB = 0;
  status >> peakKiB;
  std::ofstream("/proc/self/clear_refs") << "5";
  return peakKiB / 1024;
}

}  // namespace

Histogram makeHistogram(const Input& input, int device) {
  auto filter = Histogram::New();
  filter->SetInputData(input);
  filter->SetSelectInputArray(kPoints, "x");
  filter->SetBinCount(256);
  filter->SetDevice(device);
  return filter;
}

JointHistogram makeJointHistogram(const Input& input, int axisBinCount, int device) {
  auto filter = JointHistogram::New();
  filter->SetInputData(input);
  filter->SetXArray(kPoints, "x");
  filter->SetYArray(kPoints, "y");
  filter->SetZArray(kPoints, "w");
  filter->SetXBinCount(axisBinCount);
  filter->SetYBinCount(axisBinCount);
  filter->SetZBinCount(axisBinCount);
  filter->SetDevice(device);
  return filter;
}

BenchmarkCase makePropertyChangeCase(const vtkSmartPointer<vtkGPUBinningFilter>& filter,
                                     const std::function<void(int)>& change) {
  filter->Update();
  return {[=, parity = 0]() mutable {
            change(parity ^= 1);
            filter->Update();
          },
          [=] {
            return getFieldValue(filter->GetTable(), "uploaded_bytes") == 0 &&
                   matchesOtherDevice(filter);
          },
          getDeviceName(filter->GetTable())};
}

BenchmarkCase makeBinCountChangeCase(const Histogram& filter) {
  return makePropertyChangeCase(filter, [=, count = filter->GetBinCount()](int parity) {
    filter->SetBinCount(count - parity);
  });
}

BenchmarkCase makeBinCountChangeCase(const JointHistogram& filter) {
  return makePropertyChangeCase(filter, [=, count = filter->GetXBinCount()](int parity) {
    filter->SetXBinCount(count - parity);
  });
}

BenchmarkCase makeIndexedCase(const Histogram& filter) {
  constexpr std::size_t kMaxUpdateCount = 200;
  markModified(filter->GetInput());  // Discards the index of an earlier case.
  BenchmarkCase indexed = makeBinCountChangeCase(filter);
  std::vector<double> times;
  do {
    const auto start = std::chrono::steady_clock::now();
    indexed.run();
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
  } while (getFieldText(filter->GetTable(), "method") != "index" && times.size() < kMaxUpdateCount);
  times.pop_back();
  std::vector<double> firstTimes(times.begin(),
                                 times.begin() + std::min<std::ptrdiff_t>(std::ssize(times), 9));
  std::ranges::sort(firstTimes);
  const double scanTime = firstTimes.empty() ? 0 : firstTimes[firstTimes.size() / 2];
  indexed.label = std::format(
      "{} after {} scans of {:.1f} ms, built in {:.0f} ms",
      getFieldText(filter->GetTable(), "method"), times.size(), scanTime,
      std::reduce(times.begin(), times.end()) - scanTime * static_cast<double>(times.size()));
  return indexed;
}

BenchmarkCase makeModifiedInputCase(const vtkSmartPointer<vtkGPUBinningFilter>& filter) {
  readAndResetPeakMiB();
  const long before = readAndResetPeakMiB();
  const auto start = std::chrono::steady_clock::now();
  filter->Update();
  const auto first = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::steady_clock::now() - start);
  return {[=] {
            markModified(filter->GetInput());
            filter->Modified();
            filter->Update();
          },
          [=] { return matchesOtherDevice(filter); },
          getDeviceName(filter->GetTable()) + ", +" +
              std::to_string(std::max(readAndResetPeakMiB() - before, 0L)) + " MiB, first " +
              std::to_string(first.count()) + " ms"};
}

BenchmarkCase makeVtkBaselineCase(const Input& input) {
  const auto filter = vtkSmartPointer<vtkExtractHistogram>::New();
  filter->SetInputData(input);
  filter->SetInputArrayToProcess(0, 0, 0, kPoints, "x");
  filter->SetBinCount(256);
  return {[=] {
            markModified(input);
            filter->Update();
          },
          [=] {
            vtkDataArray* counts = filter->GetOutput()->GetRowData()->GetArray("bin_values");
            double total = 0;
            for (vtkIdType bin = 0; bin < counts->GetNumberOfTuples(); ++bin) {
              total += counts->GetTuple1(bin);
            }
            return total == static_cast<double>(input->GetNumberOfElements(vtkDataObject::POINT));
          }};
}

BenchmarkCase makeExtractionCase(const Input& input) {
  const Histogram histogram = makeHistogram(input);
  histogram->SetBinCount(100);
  const auto filter = vtkSmartPointer<vtkGPUExtractBins>::New();
  filter->SetInputData(input);
  filter->SetHistogramConnection(histogram->GetOutputPort());
  return {
      [=, parity = 0]() mutable {
        filter->SetBins({50 + (parity ^= 1)});
        filter->Update();
      },
      [=] {
        vtkDataArray* counts = histogram->GetTable()->GetRowData()->GetArray("bin_values");
        return counts->GetTuple1(filter->GetBins().front()) ==
               static_cast<double>(filter->GetOutput()->GetNumberOfElements(vtkDataObject::POINT));
      }};
}

}  // namespace gpuhist::bench
