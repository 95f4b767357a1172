// VTK's property conventions: On and Off methods, and PrintSelf.

#include <sstream>
#include <string>

#include "Fixture.h"
#include "vtkGPUExtractBins.h"
#include "vtkGPUHistogram.h"
#include "vtkGPUHistogramOverTime.h"
#include "vtkGPUJointHistogram.h"

namespace gpuhist::test {
namespace {

void expectPrinted(vtkObject* filter, const std::vector<std::string>& lines) {
  std::ostringstream text;
  filter->Print(text);
  for (const std::string& line : lines) {
    EXPECT_THAT(text.str(), testing::HasSubstr(" " + line + "\n"));
  }
}

TEST(ConventionsTest, OnAndOffSetTheValueAndModifyOnlyOnAChange) {
  vtkNew<vtkGPUHistogram> filter;
  const vtkMTimeType initialTime = filter->GetMTime();
  filter->NormalizeOff();
  EXPECT_EQ(filter->GetMTime(), initialTime);
  filter->NormalizeOn();
  EXPECT_TRUE(filter->GetNormalize());
  EXPECT_GT(filter->GetMTime(), initialTime);
  filter->NormalizeOff();
  EXPECT_FALSE(filter->GetNormalize());
}

TEST(ConventionsTest, PrintSelfPrintsTheCurrentValues) {
  vtkNew<vtkGPUHistogram> histogram;
  histogram->SetBinCount(17);
  histogram->SetPercentiles({1, 99.5});
  histogram->SetStatisticArrays({"a", "b"});
  histogram->SetWeightArray(vtkDataObject::FIELD_ASSOCIATION_CELLS, "mass");
  expectPrinted(histogram, {"BinCount: 17", "Percentiles: (1, 99.5)", "StatisticArrays: (a, b)",
                            "WeightArrayAssociation: 1", "WeightArrayName: mass",
                            "RenderWindow: (none)", "BinEdges: ()"});

  vtkNew<vtkGPUJointHistogram> joint;
  joint->YUseCustomBinRangesOn();
  joint->SetZCustomBinRanges(-1, 2);
  expectPrinted(joint, {"XUseCustomBinRanges: Off", "YUseCustomBinRanges: On",
                        "ZCustomBinRanges: (-1, 2)", "Dimensions: 2"});

  vtkNew<vtkGPUHistogramOverTime> overTime;
  overTime->CacheTimeStepsOn();
  expectPrinted(overTime, {"CacheTimeSteps: On", "BinCount: 10"});

  vtkNew<vtkGPUExtractBins> extract;
  extract->SetBins({3, 5});
  expectPrinted(extract, {"Bins: (3, 5)", "Device: 0"});
}

}  // namespace
}  // namespace gpuhist::test
