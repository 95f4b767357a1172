#include "vtkGPUBarRepresentation.h"

#include <vtkBrush.h>
#include <vtkChartXY.h>
#include <vtkCommand.h>
#include <vtkCompositeDataSet.h>
#include <vtkContextMapper2D.h>
#include <vtkContextMouseEvent.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPVContextView.h>
#include <vtkPen.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkSelection.h>
#include <vtkSelectionNode.h>
#include <vtkTable.h>

#include <string>
#include <utility>

#include "HistogramBarPlot.h"
#include "adapters/array/FieldArrays.h"

namespace {

constexpr const char* kEdges = "bin_edges";

std::vector<vtkSmartPointer<vtkPlot>> listVisiblePlots(vtkTable* table, vtkChartXY* chart) {
  std::vector<vtkSmartPointer<vtkPlot>> plots;
  for (vtkIdType index = 0; index < chart->GetNumberOfPlots(); ++index) {
    vtkPlot* plot = chart->GetPlot(index);
    if (plot->GetVisible() && plot->GetInput() == table &&
        plot->GetData()->GetInputArrayToProcess(1, table)) {
      plots.emplace_back(plot);
    }
  }
  return plots;
}

}  // namespace

vtkStandardNewMacro(vtkGPUBarRepresentation);

void vtkGPUBarRepresentation::SetVisibility(bool visible) {
  this->Superclass::SetVisibility(visible);
  if (!visible) {
    this->RemoveOwnPlots();
  }
}

// The chart treats the table as a block of a composite data set. ParaView 5.11 cannot replay the
// trace of a selection that has a composite index.
bool vtkGPUBarRepresentation::MapSelectionToInput(vtkSelection* selection) {
  for (unsigned int index = 0; index < selection->GetNumberOfNodes(); ++index) {
    selection->GetNode(index)->GetProperties()->Remove(vtkSelectionNode::COMPOSITE_INDEX());
  }
  return this->Superclass::MapSelectionToInput(selection);
}

vtkSmartPointer<vtkDataObject> vtkGPUBarRepresentation::TransformInputData(vtkDataObject* data) {
  this->InputFieldData = data->GetFieldData();
  return this->Superclass::TransformInputData(data);
}

// The superclass discards the field data when it gathers the table.
vtkSmartPointer<vtkDataObject> vtkGPUBarRepresentation::TransformTable(
    vtkSmartPointer<vtkDataObject> tables) {
  tables = this->Superclass::TransformTable(tables);
  for (vtkTable* table : vtkCompositeDataSet::GetDataSets<vtkTable>(tables)) {
    for (const char* name : {kEdges, gpuhist::kAxisTitles, gpuhist::kAxisScales}) {
      table->GetFieldData()->AddArray(this->InputFieldData->GetAbstractArray(name));
    }
  }
  this->InputFieldData = nullptr;
  return tables;
}

void vtkGPUBarRepresentation::PrepareForRendering() {
  this->RemoveOwnPlots();
  this->Superclass::PrepareForRendering();
  MapOfTables tables;
  if (!this->GetLocalOutput(tables) || this->GetUseIndexForXAxis() || !this->GetXAxisSeriesName() ||
      std::string(this->GetXAxisSeriesName()) != "bin_extents") {
    return;
  }
  const auto& [table, block] = tables.begin()->second;
  vtkFieldData* fields = table->GetFieldData();
  const gpuhist::HistogramMetadata metadata =
      gpuhist::decodeHistogramMetadata(gpuhist::readStringField(fields, gpuhist::kAxisTitles),
                                       gpuhist::readNumericField(fields, gpuhist::kAxisScales));
  vtkDataArray* edges = fields->GetArray(kEdges);
  if (metadata.axes.size() != 1 || !edges ||
      edges->GetNumberOfTuples() != table->GetNumberOfRows() + 1) {
    return;
  }

  vtkChartXY* chart = this->GetChart();
  // The superclass retains its plots, which it uses to apply settings and to export.
  const auto replacedPlots = listVisiblePlots(table, chart);
  for (vtkPlot* replaced : replacedPlots) {
    vtkNew<gpuhist::HistogramBarPlot> plot;
    plot->chart = chart;
    plot->axis = metadata.axes.front();
    plot->edges = edges;
    plot->heights = replaced->GetData()->GetInputArrayToProcess(1, table);
    plot->seriesIndex = static_cast<int>(this->OwnPlots.size());
    plot->seriesCount = static_cast<int>(replacedPlots.size());
    plot->SetInputData(table, "bin_extents", plot->heights->GetName());
    plot->SetLabel(replaced->GetLabel());
    plot->SetPen(replaced->GetPen());
    plot->SetBrush(replaced->GetBrush());
    plot->GetSelectionBrush()->SetColor(replaced->GetSelectionPen()->GetColorObject());
    chart->AddPlot(plot, block);
    chart->SetPlotCorner(plot, chart->GetPlotCorner(replaced));
    chart->RemovePlotInstance(replaced);
    this->OwnPlots.emplace_back(plot);
  }

  vtkRenderWindowInteractor* interactor = this->ContextView->GetRenderWindow()->GetInteractor();
  if (interactor && !std::exchange(this->HasMouseObserver, true)) {
    interactor->AddObserver(vtkCommand::LeftButtonPressEvent, this,
                            &vtkGPUBarRepresentation::EnableLeftButtonSelection, /*priority=*/1);
  }
}

// The GUI disables a bar chart's selection tools, and resets the button after every click.
void vtkGPUBarRepresentation::EnableLeftButtonSelection() {
  if (vtkChartXY* chart = this->GetChart(); chart && !this->OwnPlots.empty()) {
    chart->SetActionToButton(vtkChart::SELECT, vtkContextMouseEvent::LEFT_BUTTON);
    chart->SetActionToButton(vtkChart::PAN, vtkContextMouseEvent::MIDDLE_BUTTON);
    // Converts a click to a one-pixel drag, which the chart handles as a rectangle selection.
    vtkRenderWindowInteractor* interactor = this->ContextView->GetRenderWindow()->GetInteractor();
    interactor->SetEventPosition(interactor->GetEventPosition()[0] - 1,
                                 interactor->GetEventPosition()[1] - 1);
  }
}

bool vtkGPUBarRepresentation::RemoveFromView(vtkView* view) {
  this->RemoveOwnPlots();
  return this->Superclass::RemoveFromView(view);
}

void vtkGPUBarRepresentation::RemoveOwnPlots() {
  if (vtkChartXY* chart = this->GetChart()) {
    for (vtkPlot* plot : this->OwnPlots) {
      chart->RemovePlotInstance(plot);
    }
  }
  this->OwnPlots.clear();
}
