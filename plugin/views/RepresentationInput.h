#pragma once

#include <string>

#include "core/table/HistogramMetadata.h"

class vtkPVDataInformation;
class vtkSMProxy;

// Client-side access to the histogram that is the input of a representation proxy.

namespace gpuhist {

std::string getStringProperty(vtkSMProxy* proxy, const char* property);

/// Returns null if `representation` has no input.
vtkPVDataInformation* getInputInformation(vtkSMProxy* representation);

/// The result has no axes if the input is not a valid histogram.
HistogramMetadata getInputAxisMetadata(vtkSMProxy* representation);

/// Sets the string property `stateProperty` and returns its previous value. These properties are
/// saved in state files, and distinguish the values that the plugin last applied from the user's
/// edits.
std::string exchangeStateProperty(vtkSMProxy* representation, const char* stateProperty,
                                  const std::string& value);

/// Sets `property` to `title` if its value is still `previousTitle`.
void setTitleUnlessEdited(vtkSMProxy* proxy, const char* property, const std::string& previousTitle,
                          const std::string& title);

}  // namespace gpuhist
