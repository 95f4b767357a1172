#include <gmock/gmock.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkCompositeDataIterator.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiPieceDataSet.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkWeakPointer.h>

#include <functional>
#include <map>
#include <thread>

#include "adapters/Inputs.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

using testing::ElementsAre;
using WeakColumn = std::weak_ptr<const Column>;

vtkDoubleArray& getValueArray(vtkDataSet* data) {
  return *vtkDoubleArray::SafeDownCast(data->GetPointData()->GetArray("v"));
}

InputSelection makeRadiusSelection(double x) {
  InputSelection selection = makeSelection("");
  selection.axes[0].source = AxisSource::Radius;
  selection.origin = {x, 0, 0};
  return selection;
}

/// A multiblock input with two rows of points, the second in a nested multiblock.
class TwoBlockInputTest : public testing::Test {
public:
  TwoBlockInputTest() {
    input->SetBlock(0, makePointRow({1, 2}));
    input->SetBlock(1, inner);
    inner->SetBlock(0, leaf);
  }

  vtkNew<vtkMultiBlockDataSet> input;
  vtkNew<vtkMultiBlockDataSet> inner;
  vtkSmartPointer<vtkImageData> leaf = makePointRow({3, 4});
};

TEST_F(TwoBlockInputTest, ProducesOneBatchWithoutStateColumn) {
  const InputColumns inputColumns =
      buildInputColumns(getObjectCache(), input, makeSelection("v"), nullptr);
  ASSERT_EQ(inputColumns.batches.size(), 1);
  EXPECT_THAT(readValues(inputColumns.batches[0].tuples.axes[0]), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(inputColumns.batches[0].tuples.state, nullptr);
}

TEST_F(TwoBlockInputTest, SharesAColumnBetweenAxesWeightsAndStatistics) {
  const ColumnId id = buildAxisColumn(input);
  InputSelection other = makeSelection("w");
  other.weight.name = "v";
  other.calculateAverages = true;
  const ColumnBatch batch =
      buildInputColumns(getObjectCache(), input, other, nullptr).batches.at(0);
  EXPECT_EQ(ColumnId(batch.tuples.weight), id);
  EXPECT_EQ(ColumnId(batch.statistics.at(0).components.at(0)), id);
  EXPECT_EQ(ColumnId(buildAxisColumn(input)), id);
}

TEST_F(TwoBlockInputTest, AnyModificationInvalidatesColumns) {
  const std::map<std::string, std::function<void()>> changes{
      {"array", [&] { getValueArray(leaf).Modified(); }},
      {"leaf", [&] { leaf->Modified(); }},
      {"inner node", [&] { inner->Modified(); }},
      {"root", [&] { input->Modified(); }},
      {"replaced array", [&] { leaf->GetPointData()->AddArray(makeDoubleArray("v", {5, 6})); }},
      {"removed observers", [&] { leaf->RemoveAllObservers(); }},
      {"explicit invalidation", [&] { getObjectCache().invalidate(input); }}};
  for (const auto& [name, change] : changes) {
    const WeakColumn column = buildAxisColumn(input);
    EXPECT_FALSE(column.expired()) << name;
    change();
    EXPECT_TRUE(column.expired()) << name;
  }
  EXPECT_THAT(readValues(buildAxisColumn(input)), ElementsAre(1, 2, 5, 6));
}

TEST_F(TwoBlockInputTest, IgnoresModificationOfARemovedLeaf) {
  buildAxisColumn(input);
  inner->SetBlock(0, nullptr);
  const WeakColumn column = buildAxisColumn(input);
  leaf->Modified();
  EXPECT_FALSE(column.expired());
}

TEST_F(TwoBlockInputTest, DetectsModificationOfAnAllZeroGhostArray) {
  vtkUnsignedCharArray* ghosts = leaf->AllocatePointGhostArray();
  EXPECT_EQ(buildTupleColumns(input, makeSelection("v")).state, nullptr);
  ghosts->SetValue(0, vtkDataSetAttributes::HIDDENPOINT);
  ghosts->SetValue(1, vtkDataSetAttributes::HIDDENPOINT | vtkDataSetAttributes::DUPLICATEPOINT);
  ghosts->Modified();
  EXPECT_THAT(readValues(buildTupleColumns(input, makeSelection("v")).state),
              ElementsAre(0, 0, 1, 2));
}

TEST_F(TwoBlockInputTest, DetectsReallocationWithoutModifiedEvent) {
  const ColumnPtr before = buildAxisColumn(input);
  std::array<double, 2> externalBuffer{8, 9};
  getValueArray(leaf).SetArray(externalBuffer.data(), 2, 1);
  EXPECT_THAT(readValues(buildAxisColumn(input)), ElementsAre(1, 2, 8, 9));
}

TEST_F(TwoBlockInputTest, FlatIndicesMatchTheCompositeIterator) {
  vtkNew<vtkMultiPieceDataSet> pieces;
  pieces->SetPiece(1, makePointRow({5, 6, 7}));
  input->SetBlock(3, pieces);
  std::vector<unsigned int> expected;
  const auto iterator = vtk::TakeSmartPointer(input->NewIterator());
  for (iterator->InitTraversal(); iterator->IsDoneWithTraversal() == 0; iterator->GoToNextItem()) {
    expected.push_back(iterator->GetCurrentFlatIndex());
  }
  using testing::FieldsAre;
  EXPECT_THAT(buildInputColumns(getObjectCache(), input, makeSelection("v"), nullptr).blocks->at(0),
              ElementsAre(FieldsAre(expected.at(0), 0, 2), FieldsAre(expected.at(1), 2, 2),
                          FieldsAre(expected.at(2), 4, 3)));
}

TEST_F(TwoBlockInputTest, ReturnsTheSameColumnToAllThreads) {
  std::vector<ColumnPtr> columns(4);
  std::vector<std::thread> threads;
  threads.reserve(columns.size());
  for (ColumnPtr& column : columns) {
    threads.emplace_back([&] {
      for (int i = 0; i < 50; ++i) {
        buildAxisColumn(input, makeRadiusSelection(i));
        column = buildAxisColumn(input);
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  EXPECT_THAT(columns, testing::Each(buildAxisColumn(input)));
}

TEST(ColumnBuilderTest, PreservesBlockOrderAndObservesEveryBlock) {
  constexpr int kBlockCount = 3000;
  const auto repeated = makePointRow({-1});
  vtkNew<vtkMultiBlockDataSet> input;
  std::vector<double> values;
  std::vector<double> states;
  for (int i = 0; i < kBlockCount; ++i) {
    const auto row = i % 7 == 0 ? repeated : makePointRow({1.0 * i});
    input->SetBlock(i, row);
    if (i % 7 == 1) {
      row->GetPointData()->RemoveArray("v");
      continue;
    }
    values.push_back(getValueArray(row).GetValue(0));
    states.push_back(i % 7 == 2 ? 1 : 0);
    if (i % 7 == 2) {
      row->AllocatePointGhostArray()->SetValue(0, vtkDataSetAttributes::HIDDENPOINT);
    }
  }
  EXPECT_EQ(readValues(buildAxisColumn(input)), values);
  EXPECT_EQ(readValues(buildTupleColumns(input, makeSelection("v")).state), states);

  std::array<double, 1> externalBuffer{};
  for (int i = 3; i < kBlockCount; i += 7 * 31) {
    auto* row = vtkDataSet::SafeDownCast(input->GetBlock(i));
    for (vtkObject* part :
         std::array<vtkObject*, 3>{row, row->GetPointData(), &getValueArray(row)}) {
      const WeakColumn column = buildAxisColumn(input);
      part->Modified();
      EXPECT_TRUE(column.expired()) << i << part->GetClassName();
    }
    const ColumnPtr before = buildAxisColumn(input);
    getValueArray(row).SetArray(externalBuffer.data(), 1, 1);
    EXPECT_NE(buildAxisColumn(input), before) << i;
  }
}

TEST(ColumnBuilderTest, RetainsNoReferenceToTheInput) {
  auto input = makePointRow({1, 2});
  const vtkSmartPointer<vtkDoubleArray> retainedArray = &getValueArray(input);
  const vtkWeakPointer<vtkImageData> weakInput = input.Get();
  const WeakColumn column = buildAxisColumn(input);
  input = nullptr;
  EXPECT_EQ(weakInput, nullptr);
  EXPECT_TRUE(column.expired());
  EXPECT_EQ(retainedArray->GetReferenceCount(), 1);
}

TEST(ColumnBuilderTest, DoesNotInterceptErrorEvents) {
  const auto input = makePointRow({1, 2});
  buildAxisColumn(input);
  EXPECT_FALSE(input->HasObserver(vtkCommand::ErrorEvent));
}

TEST(ColumnBuilderTest, OriginChangesEvictOnlyPositionColumns) {
  const auto input = makePointRow({1, 2});
  const WeakColumn array = buildAxisColumn(input);
  std::vector<WeakColumn> radii;
  radii.reserve(200);
  for (int x = 0; x < 200; ++x) {
    radii.push_back(buildAxisColumn(input, makeRadiusSelection(x)));
  }
  EXPECT_GE(std::count_if(radii.begin(), radii.end(), std::mem_fn(&WeakColumn::expired)), 196);
  EXPECT_FALSE(radii.back().expired());
  EXPECT_FALSE(array.expired());
}

TEST(ColumnBuilderTest, LimitsTheCacheEntryCount) {
  const auto input = makePointRow({1, 2});
  const WeakColumn first = buildAxisColumn(input);
  for (int i = 0; i < 100; ++i) {
    buildInputColumns(getObjectCache(), input, makeSelection("absent" + std::to_string(i)),
                      nullptr);
  }
  EXPECT_TRUE(first.expired());
}

TEST(ColumnBuilderTest, ReturnsNoBatchesForNullInput) {
  const InputColumns inputColumns =
      buildInputColumns(getObjectCache(), nullptr, makeSelection(""), nullptr);
  EXPECT_THAT(inputColumns.batches, testing::IsEmpty());
  EXPECT_THAT(inputColumns.warnings, testing::IsEmpty());
}

TEST(ColumnBuilderTest, UsesSeparableGridsForImagePositionsAndSizes) {
  vtkNew<vtkImageData> image;
  image->SetDimensions(3000, 3000, 3000);
  for (const PositionAssociation elements :
       {PositionAssociation::Points, PositionAssociation::Cells}) {
    InputSelection selection = makeRadiusSelection(1);
    selection.positionAssociation = elements;
    selection.weightByCellSize = true;
    const TupleColumns tuples = buildTupleColumns(image, selection);
    EXPECT_NE(tuples.axes[0]->separableGrid(), nullptr);
    EXPECT_NE(tuples.weight->separableGrid(), nullptr);
    EXPECT_EQ(tuples.state, nullptr);
  }
}

TEST(ColumnBuilderTest, RejectsCellsWithMissingPoints) {
  vtkNew<vtkPoints> points;
  points->SetNumberOfPoints(4);
  points->GetData()->Fill(0);
  InputSelection selection = makeRadiusSelection(0);
  selection.positionAssociation = PositionAssociation::Cells;
  for (const auto& [type, last] : {std::pair{VTK_HEXAHEDRON, 3}, std::pair{VTK_TETRA, 4}}) {
    const std::array<vtkIdType, 4> corners{0, 1, 2, last};
    vtkNew<vtkUnstructuredGrid> mesh;
    mesh->SetPoints(points);
    mesh->InsertNextCell(type, 4, corners.data());
    EXPECT_THROW(buildAxisColumn(mesh, selection), InvalidArgumentError);
  }
}

TEST(ColumnBuilderTest, CachesCellSizesUntilTheMeshChanges) {
  vtkNew<vtkPoints> points;
  points->InsertNextPoint(0, 0, 0);
  points->InsertNextPoint(2, 0, 0);
  vtkNew<vtkUnstructuredGrid> mesh;
  mesh->SetPoints(points);
  const std::array<vtkIdType, 2> ends{0, 1};
  mesh->InsertNextCell(VTK_LINE, 2, ends.data());
  mesh->GetCellData()->AddArray(makeDoubleArray("v", {1}));
  InputSelection selection = makeSelection("v", vtkDataObject::CELL);
  selection.weightByCellSize = true;
  const ColumnId id = buildTupleColumns(mesh, selection).weight;

  mesh->GetCellData()->AddArray(makeDoubleArray("v", {5}));
  EXPECT_EQ(ColumnId(buildTupleColumns(mesh, selection).weight), id);

  points->SetPoint(1, 3, 0, 0);
  mesh->Modified();
  EXPECT_THAT(readValues(buildTupleColumns(mesh, selection).weight), ElementsAre(3));
}

TEST(ColumnBuilderTest, RecomputesCellCentersWhenAGeometryArrayChanges) {
  vtkNew<vtkPoints> points;
  for (const double x : {0, 4, 2}) {
    points->InsertNextPoint(x, 0, 0);
  }
  vtkNew<vtkUnstructuredGrid> mesh;
  mesh->SetPoints(points);
  const std::array<vtkIdType, 3> corners{0, 1, 2};
  mesh->InsertNextCell(VTK_BEZIER_CURVE, 3, corners.data());
  const auto weights = makeDoubleArray("weights", {1, 1, 1});
  mesh->GetPointData()->SetRationalWeights(weights);
  vtkNew<vtkMultiBlockDataSet> input;
  input->SetBlock(0, mesh);
  InputSelection selection = makeRadiusSelection(0);
  selection.positionAssociation = PositionAssociation::Cells;
  EXPECT_THAT(readValues(buildAxisColumn(input, selection)), ElementsAre(2));

  weights->SetValue(1, 5);
  weights->Modified();
  EXPECT_THAT(readValues(buildAxisColumn(input, selection)), ElementsAre(3));

  vtkDataArray* connectivity = mesh->GetCells()->GetConnectivityArray();
  connectivity->SetComponent(2, 0, 1);
  connectivity->Modified();
  EXPECT_THAT(readValues(buildAxisColumn(input, selection)), ElementsAre(3.75));
}

}  // namespace
}  // namespace gpuhist
