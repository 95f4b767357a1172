#pragma once

#include "core/geometry/Boxes.h"

class vtkCell;

// Both functions throw `InvalidArgumentError` if a cell has too few points for its degrees.

namespace gpuhist {

/// Returns the length, area or volume of a cell whose type is not a `CellType`, including the
/// effect of curved edges. It is non-negative, and depends only on the cell's points and their
/// order. It removes the rational weights of `cell`.
double computeCellSize(vtkCell& cell);

/// Returns the parametric center, as ParaView's Cell Centers does, or NaN for an empty cell.
Point computeCellCenter(vtkCell& cell);

}  // namespace gpuhist
