#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <cstdint>
#include <string>

class vtkAlgorithm;

namespace gpuhist::bench {

using Input = vtkSmartPointer<vtkDataObject>;

/// Creates an image with the point arrays "x" and "y" (two streams of the distribution `name`), "w"
/// (uniform weights) and, if `withDoubles`, "d" (double weights with full mantissas).
Input makeDistributionImage(const std::string& name, bool withDoubles = false);

/// Creates an image with `count` points, whose array "x" repeats the uniform distribution.
Input makeImageWithSize(std::int64_t count);

/// Creates an image with a uniform array "x". `kind` is "uint8", "int16", "int64", "double",
/// "vector" (3 floats), "soa" (one buffer per component), "ghosts" (10% ghosts) or "nan" (33% NaN).
Input makeImageWithArrayType(const std::string& kind);

/// Creates `count` blocks of 32^3 points, each with its own array "x".
Input makeBlocks(int count);

/// Creates a source of `count` time steps with negligible read cost.
vtkSmartPointer<vtkAlgorithm> makeTimeStepSource(int count);

/// Marks every array as modified, so that it must be read again.
void markModified(vtkDataObject* input);

}  // namespace gpuhist::bench
