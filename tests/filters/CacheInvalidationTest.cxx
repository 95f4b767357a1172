// After any sequence of property and input changes, existing filters produce the same output as new
// filters on a deep copy of the input.

#include <vtkCellData.h>
#include <vtkUnsignedCharArray.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <sstream>

#include "Fixture.h"
#include "vtkGPUExtractBins.h"
#include "vtkGPUHistogram.h"
#include "vtkGPUHistogramOverTime.h"
#include "vtkGPUJointHistogram.h"

namespace gpuhist::test {
namespace {

struct Pipeline {
  explicit Pipeline(vtkDataObject* input) {
    for (vtkGPUFilter* filter : getAllFilters()) {
      filter->SetInputDataObject(input);
      errors->observe(filter);
    }
    joint->SetXBinCount(5);
    joint->SetYBinCount(4);
    joint->SetZBinCount(3);
    extract->SetHistogramConnection(histogram->GetOutputPort());
  }
  std::array<vtkGPUFilter*, 4> getAllFilters() { return {histogram, joint, overTime, extract}; }
  std::array<vtkGPUBinningFilter*, 3> getBinningFilters() { return {histogram, joint, overTime}; }
  std::array<vtkGPUSingleAxisFilter*, 2> getSingleAxisFilters() { return {histogram, overTime}; }

  vtkNew<vtkGPUHistogram> histogram;
  vtkNew<vtkGPUJointHistogram> joint;
  vtkNew<vtkGPUHistogramOverTime> overTime;
  vtkNew<vtkGPUExtractBins> extract;
  vtkNew<ErrorObserver> errors;
};

/// Serializes the numeric output arrays exactly, except "uploaded_bytes".
std::map<std::string, std::string> serializeOutput(vtkGPUFilter* filter) {
  filter->Update();
  std::map<std::string, std::string> contents;
  for (const int kind :
       {vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::ROW, vtkDataObject::FIELD}) {
    vtkFieldData* arrays = filter->GetOutput()->GetAttributesAsFieldData(kind);
    for (int index = 0; arrays && index < arrays->GetNumberOfArrays(); ++index) {
      if (vtkDataArray* array = arrays->GetArray(index)) {
        std::ostringstream bits;
        for (const double number : getArrayValues(arrays, array->GetName())) {
          bits << std::hexfloat << number << ' ';
        }
        contents[std::to_string(kind) + array->GetName()] = bits.str();
      }
    }
  }
  contents.erase(std::to_string(vtkDataObject::FIELD) + "uploaded_bytes");
  return contents;
}

constexpr std::array kNames{"a", "b", "c"};

/// Sets properties from a random number. Some of the resulting values are invalid.
using PropertySetter = std::function<void(Pipeline&, int)>;

template <class Change>
PropertySetter makeBinningSetter(Change change) {
  return [=](Pipeline& filters, int number) {
    for (vtkGPUBinningFilter* filter : filters.getBinningFilters()) {
      change(*filter, number);
    }
  };
}

template <class Change>
PropertySetter makeSingleAxisSetter(Change change) {
  return [=](Pipeline& filters, int number) {
    for (vtkGPUSingleAxisFilter* filter : filters.getSingleAxisFilters()) {
      change(*filter, number);
    }
  };
}

std::vector<PropertySetter> makeSetters() {
  return {
      [](Pipeline& filters, int number) {  // Selects the association and all arrays.
        const int kind = number % 2;
        const auto chooseOptionalName = [&](int seed) {
          return seed % 6 < 3 ? kNames[seed % 6] : "";
        };
        for (vtkGPUBinningFilter* filter : filters.getBinningFilters()) {
          for (int slot = 0; slot < 3; ++slot) {
            filter->SetInputArrayToProcess(slot, 0, 0, kind, kNames[(number / 2 + slot) % 3]);
          }
          filter->SetWeightArray(kind, chooseOptionalName(number / 6));
          filter->SetMaskArray(kind, chooseOptionalName(number / 36));
        }
      },
      makeBinningSetter([](auto& filter, int number) { filter.SetWeightByCellSize(number % 2); }),
      makeBinningSetter([](auto& filter, int number) { filter.SetClampOutliers(number % 2); }),
      makeBinningSetter([](auto& filter, int number) { filter.SetDensity(number % 2); }),
      makeBinningSetter([](auto& filter, int number) { filter.SetOrigin(number % 3, 0, 1); }),
      makeBinningSetter([](auto& filter, int number) {
        filter.SetStatisticArrays({kNames.begin(), kNames.begin() + number % 3});
      }),
      makeSingleAxisSetter([](auto& filter, int number) { filter.SetBinCount(number % 12); }),
      makeSingleAxisSetter([](auto& filter, int number) { filter.SetScale(number % 3); }),
      makeSingleAxisSetter([](auto& filter, int number) { filter.SetBinning(number % 9); }),
      makeSingleAxisSetter(
          [](auto& filter, int number) { filter.SetSource(std::max(0, number % 9 - 4)); }),
      makeSingleAxisSetter(
          [](auto& filter, int number) { filter.SetPercentileRange(number % 20, 100); }),
      makeSingleAxisSetter([](auto& filter, int number) {
        filter.SetUseCustomBinRanges(number % 2);
        filter.SetCustomBinRanges(1, 2 + number % 7);
        filter.SetBinEdges({0.5, 2, 3.0 + number % 5});
      }),
      [](Pipeline& filters, int number) { filters.joint->SetDimensions(2 + number % 2); },
      [](Pipeline& filters, int number) { filters.joint->SetYScale(number % 3); },
      [](Pipeline& filters, int number) {
        filters.histogram->SetPercentiles({number % 101 * 1.0});
      },
      [](Pipeline& filters, int number) { filters.extract->SetBins({0, number % 2}); },
  };
}

class Input {
public:
  explicit Input(std::mt19937& random) : random_(random) { rebuild(); }

  vtkImageData* data() { return image_; }

  /// Applies a random edit. An in-place edit modifies the array, the image or only the filters.
  void edit(Pipeline& filters) {
    vtkFieldData* arrays = image_->GetAttributesAsFieldData(generateBelow(2));
    vtkDataArray* array = arrays->GetArray(kNames[generateBelow(3)]);
    const int kind = generateBelow(7);
    if (kind < 3) {
      array->SetComponent(generateBelow(array->GetNumberOfTuples()), 0, generateValue());
    }
    if (kind == 0) {
      array->Modified();
    } else if (kind == 1) {
      image_->Modified();
    } else if (kind == 2) {
      for (vtkGPUFilter* filter : filters.getAllFilters()) {
        filter->Modified();
      }
    } else if (kind == 3) {
      addArray(arrays, std::string(array->GetName()).c_str(),
               generateValues(array->GetNumberOfTuples()));
    } else if (kind == 4) {
      image_->SetSpacing(1 + generateBelow(3), 0.5, 1 + generateBelow(2));
    } else if (kind == 5) {
      vtkUnsignedCharArray* ghosts = image_->AllocateCellGhostArray();
      ghosts->SetValue(generateBelow(image_->GetNumberOfCells()), vtkDataSetAttributes::HIDDENCELL);
      ghosts->Modified();
    } else {
      rebuild();
    }
  }

private:
  int generateBelow(vtkIdType count) { return static_cast<int>(random_() % count); }
  float generateValue() {
    return generateBelow(40) == 0 ? NAN : static_cast<float>(generateBelow(64)) / 8;
  }
  std::vector<float> generateValues(vtkIdType count) {
    std::vector<float> result(count);
    std::generate(result.begin(), result.end(), [this] { return generateValue(); });
    return result;
  }
  void rebuild() {
    image_->Initialize();
    image_->SetDimensions(3 + generateBelow(4), 4, 3);
    for (const char* name : kNames) {
      addArray(image_->GetPointData(), name, generateValues(image_->GetNumberOfPoints()));
      addArray(image_->GetCellData(), name, generateValues(image_->GetNumberOfCells()));
    }
    image_->Modified();
  }

  std::mt19937& random_;
  vtkNew<vtkImageData> image_;
};

using CacheInvalidationTest = testing::TestWithParam<int>;

TEST_P(CacheInvalidationTest, UpdatedFiltersMatchNewFilters) {
  constexpr int kSteps = 250;
  std::mt19937 random(20 + GetParam());
  Input input(random);
  Pipeline existing(input.data());
  for (vtkGPUFilter* filter : existing.getAllFilters()) {
    filter->SetDevice(GetParam());
  }
  const std::vector<PropertySetter> setters = makeSetters();
  std::map<std::size_t, int> appliedArguments{{0, 0}};
  setters.front()(existing, 0);

  int successCount = 0;
  for (int step = 0; step < kSteps; ++step) {
    for (auto changes = 1 + random() % 2; changes > 0; --changes) {
      if (random() % 3 == 0) {
        input.edit(existing);
      } else {
        const std::size_t setterIndex = random() % setters.size();
        setters[setterIndex](existing,
                             appliedArguments[setterIndex] = static_cast<int>(random() % 10000));
      }
    }
    vtkNew<vtkImageData> copy;
    copy->DeepCopy(input.data());
    Pipeline reference(copy);
    for (const auto& [setterIndex, number] : appliedArguments) {
      setters[setterIndex](reference, number);
    }
    for (std::size_t index = 0; index < 4; ++index) {
      reference.getAllFilters()[index]->SetDevice(vtkGPUFilter::DEVICE_CPU);
      const auto expected = serializeOutput(reference.getAllFilters()[index]);
      ASSERT_EQ(serializeOutput(existing.getAllFilters()[index]), expected)
          << "step " << step << ", filter " << index;
      successCount += expected.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(successCount, 3 * kSteps) << "Too many updates had invalid options.";
}

INSTANTIATE_TEST_SUITE_P(Devices, CacheInvalidationTest, getDeviceParameters());

}  // namespace
}  // namespace gpuhist::test
