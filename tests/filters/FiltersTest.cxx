#include <vtkCellData.h>
#include <vtkExecutive.h>
#include <vtkRectilinearGrid.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>
#include <utility>

#include "Fixture.h"
#include "vtkGPUExtractBins.h"
#include "vtkGPUHistogram.h"
#include "vtkGPUJointHistogram.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> computeBinValues(vtkGPUBinningFilter* filter) {
  filter->Update();
  return getArrayValues(filter->GetTable()->GetRowData(), "bin_values");
}

double measureUploadedBytes(vtkGPUBinningFilter* filter) {
  filter->Update();
  return getArrayValues(filter->GetTable()->GetFieldData(), "uploaded_bytes").at(0);
}

using FiltersTest = DeviceParameterizedTest;

TEST_P(FiltersTest, BinsTheActiveScalarsByDefault) {
  const auto filter = makeFilter<vtkGPUHistogram>(makeRowImage({0, 1, 1, 4, NAN}));
  filter->SetBinCount(2);
  EXPECT_THAT(computeBinValues(filter), ElementsAre(3, 1));
  EXPECT_THAT(getArrayValues(filter->GetTable()->GetRowData(), "bin_extents"), ElementsAre(1, 3));
  EXPECT_THAT(getArrayValues(filter->GetTable()->GetFieldData(), "bin_edges"),
              ElementsAre(0, 2, 4));
  EXPECT_THAT(getArrayValues(filter->GetTable()->GetFieldData(), "nan"), ElementsAre(1));
}

TEST_P(FiltersTest, SelectsArraysBySetterOrSetInputArrayToProcess) {
  const auto row = makeRowImage({0, 1, 1, 4});
  addArray(row->GetPointData(), "other", {9, 9, 2, 9});
  const auto filter = makeFilter<vtkGPUHistogram>(row);
  filter->SetBinCount(2);
  filter->SetInputArrayToProcess(0, 0, 0, kPoints, "other");
  EXPECT_THAT(computeBinValues(filter), ElementsAre(1, 3));
  filter->SetInputArrayToProcess(vtkGPUHistogram::WEIGHT_ARRAY, 0, 0, kPoints, "v");
  EXPECT_THAT(computeBinValues(filter), ElementsAre(1, 5));
  filter->SetWeightArray(kPoints, nullptr);
  filter->SetInputArrayToProcess(0, 0, 0, kPoints, vtkDataSetAttributes::SCALARS);
  EXPECT_THAT(computeBinValues(filter), ElementsAre(3, 1));

  filter->SetInputArrayToProcess(0, 0, 0, kPoints, vtkDataSetAttributes::VECTORS);
  EXPECT_THAT(computeBinValues(filter), ElementsAre());
  EXPECT_THAT(std::exchange(errors_->messages, {}), ElementsAre(HasSubstr("name")));
  filter->SetSelectInputArray(kPoints, "other");
  EXPECT_THAT(computeBinValues(filter), ElementsAre(1, 3));
}

TEST_P(FiltersTest, DetectsAnEditWhenTheArrayDatasetOrFilterIsModified) {
  const auto row = makeRowImage({0, 0, 0, 0, 1});
  vtkDataArray* array = row->GetPointData()->GetScalars();
  const auto filter = makeFilter<vtkGPUHistogram>(row);
  filter->SetBinCount(2);
  EXPECT_THAT(computeBinValues(filter), ElementsAre(4, 1));
  int editCount = 0;
  for (vtkObject* modified : std::vector<vtkObject*>{array, row, filter}) {
    array->SetComponent(++editCount, 0, 1);
    modified->Modified();
    filter->SetIncludeEdges(!filter->GetIncludeEdges());
    EXPECT_THAT(computeBinValues(filter), ElementsAre(4 - editCount, 1 + editCount))
        << modified->GetClassName();
  }
}

TEST_P(FiltersTest, UploadsOnlyNewOrInvalidatedArrays) {
  const auto row = makeRowImage(std::vector<float>(1000, 1));
  addArray(row->GetPointData(), "w", std::vector<float>(1000, 2));
  const double array = GetParam() == vtkGPUFilter::DEVICE_CPU ? 0 : 4000;
  const auto filter = makeFilter<vtkGPUHistogram>(row);
  EXPECT_EQ(measureUploadedBytes(filter), array);
  filter->SetBinCount(77);
  filter->SetCustomBinRanges(0, 5);
  filter->SetUseCustomBinRanges(true);
  EXPECT_EQ(measureUploadedBytes(filter), 0);
  EXPECT_EQ(measureUploadedBytes(makeFilter<vtkGPUHistogram>(row)), 0);
  filter->SetInputArrayToProcess(vtkGPUHistogram::WEIGHT_ARRAY, 0, 0, kPoints, "w");
  EXPECT_EQ(measureUploadedBytes(filter), array);
  filter->Modified();
  EXPECT_EQ(measureUploadedBytes(filter), 2 * array);
}

TEST_P(FiltersTest, OutputArraysOutliveTheFilter) {
  vtkNew<vtkTable> retainedTable;
  vtkNew<vtkTypeInt64Array> shared;
  {
    const auto filter = makeFilter<vtkGPUHistogram>(makeRowImage({0, 1, 1}));
    filter->SetBinCount(2);
    filter->Update();
    retainedTable->ShallowCopy(filter->GetTable());
    shared->ShallowCopy(retainedTable->GetRowData()->GetArray("bin_values"));
  }
  EXPECT_THAT(getArrayValues(retainedTable->GetRowData(), "bin_values"), ElementsAre(1, 2));
  retainedTable->Initialize();
  shared->InsertNextValue(7);
  EXPECT_THAT(std::vector(shared->Begin(), shared->End()), ElementsAre(1, 2, 7));
}

TEST_P(FiltersTest, ExtractsThePointsOfJointHistogramBins) {
  vtkNew<vtkImageData> image;
  image->SetDimensions(4, 4, 1);
  const auto joint = makeFilter<vtkGPUJointHistogram>(image);
  joint->SetXSource(vtkGPUJointHistogram::SOURCE_X);
  joint->SetXBinCount(2);
  joint->SetYSource(vtkGPUJointHistogram::SOURCE_Y);
  joint->SetYBinning(vtkGPUJointHistogram::BINNING_EDGES);
  joint->SetYBinEdges({0, 1, 3});
  EXPECT_THAT(computeBinValues(joint), ElementsAre(2, 2, 6, 6));
  EXPECT_THAT(getArrayValues(joint->GetGrid()->GetCellData(), "bin_values"),
              ElementsAre(2, 2, 6, 6));

  const auto extract = makeFilter<vtkGPUExtractBins>(image);
  extract->SetHistogramConnection(joint->GetOutputPort());
  extract->SetBins({2, 1});
  extract->Update();
  auto* points = vtkUnstructuredGrid::SafeDownCast(extract->GetOutput());
  ASSERT_NE(points, nullptr);
  EXPECT_THAT(getArrayValues(points->GetPointData(), "vtkOriginalPointIds"),
              ElementsAre(2, 3, 4, 5, 8, 9, 12, 13));
}

TEST_P(FiltersTest, ReportsOneErrorForAnInvalidPropertyAndRecovers) {
  const auto filter = makeFilter<vtkGPUHistogram>(makeRowImage({0, 1}));
  errors_->observe(filter->GetExecutive());
  filter->SetBinCount(-3);
  EXPECT_THAT(computeBinValues(filter), ElementsAre());
  filter->Update();
  EXPECT_THAT(std::exchange(errors_->messages, {}), ElementsAre(HasSubstr("BinCount = -3")));
  filter->SetBinCount(1);
  EXPECT_THAT(computeBinValues(filter), ElementsAre(2));
}

INSTANTIATE_TEST_SUITE_P(Devices, FiltersTest, getDeviceParameters());

}  // namespace
}  // namespace gpuhist::test
