#include "RepresentationInput.h"

#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

namespace gpuhist {

std::string getStringProperty(vtkSMProxy* proxy, const char* property) {
  const char* text = vtkSMPropertyHelper(proxy, property).GetAsString();
  return text ? text : "";
}

vtkPVDataInformation* getInputInformation(vtkSMProxy* representation) {
  const vtkSMPropertyHelper input(representation, "Input");
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  return source ? source->GetDataInformation(input.GetOutputPort()) : nullptr;
}

HistogramMetadata getInputAxisMetadata(vtkSMProxy* representation) {
  vtkPVDataInformation* data = getInputInformation(representation);
  if (!data) {
    return {};
  }
  vtkPVArrayInformation* titleArray = data->GetArrayInformation(kAxisTitles, vtkDataObject::FIELD);
  vtkPVArrayInformation* scaleArray = data->GetArrayInformation(kAxisScales, vtkDataObject::FIELD);
  if (!titleArray || !scaleArray) {
    return {};
  }
  std::vector<std::string> titles(titleArray->GetNumberOfStringValues());
  for (std::size_t index = 0; index < titles.size(); ++index) {
    titles[index] = titleArray->GetStringValue(static_cast<int>(index));
  }
  std::vector<double> scales(scaleArray->GetNumberOfComponents());
  for (std::size_t index = 0; index < scales.size(); ++index) {
    scales[index] = scaleArray->GetComponentRange(static_cast<int>(index))[0];
  }
  return decodeHistogramMetadata(titles, scales);
}

std::string exchangeStateProperty(vtkSMProxy* representation, const char* stateProperty,
                                  const std::string& value) {
  std::string previous = getStringProperty(representation, stateProperty);
  vtkSMPropertyHelper(representation, stateProperty).Set(value.c_str());
  return previous;
}

void setTitleUnlessEdited(vtkSMProxy* proxy, const char* property, const std::string& previousTitle,
                          const std::string& title) {
  if (getStringProperty(proxy, property) == previousTitle) {
    vtkSMPropertyHelper(proxy, property).Set(title.c_str());
  }
}

}  // namespace gpuhist
