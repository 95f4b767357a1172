// Columns computed from the per-axis tables of a separable grid, bit-identical to the host's
// values. The host guarantees that no operation underflows or overflows.

struct SeparableGrid {
  uvec2 planeSize;
  uvec3 firstPoint;  // The first point of the chunk.
};

uniform SeparableGrid uGrids[6];

// Returns the indices of the three table entries of `point`.
uvec3 getTableIndices(SeparableGrid grid, uvec3 point) {
  return point + uvec3(0u, grid.planeSize.x, grid.planeSize.x + grid.planeSize.y);
}

uvec3 computePoint(SeparableGrid grid, uint tuple) {
  uvec2 size = grid.planeSize;
  uint i = grid.firstPoint.x + tuple;
  uint j = grid.firstPoint.y + i / size.x;
  return uvec3(i % size.x, j % size.y, grid.firstPoint.z + j / size.y);
}

uvec3 getNextPoint(SeparableGrid grid, uvec3 point) {
  bool endsRow = point.x + 1u == grid.planeSize.x;
  bool endsPlane = endsRow && point.y + 1u == grid.planeSize.y;
  return uvec3(endsRow ? 0u : point.x + 1u, endsPlane ? 0u : point.y + uint(endsRow),
               point.z + uint(endsPlane));
}

uvec2 computeProduct(double x, double y, double z) {
  precise double value = (x * y) * z;
  return unpackDouble2x32(value);
}

const uint kExponentOne = 1u << 20;

// Accurate to a few ulps. Refines a float estimate, because GLSL does not specify the precision of
// a double square root.
uvec2 estimateSqrt(double square) {
  uvec2 bits = unpackDouble2x32(square);
  uint halfExponent = uint((int(bits.y >> 20) - 1023) >> 1) * kExponentOne;
  double scaled = packDouble2x32(uvec2(bits.x, bits.y - 2u * halfExponent));
  float inverse = inversesqrt(float(scaled));
  double halfInverse = double(0.5 * inverse);
  double root = double(float(scaled) * inverse);
  for (int i = 0; i < 2; ++i) {
    root = fma(fma(-root, root, scaled), halfInverse, root);
  }
  return unpackDouble2x32(root) + uvec2(0u, halfExponent);
}

uvec2 add64(uvec2 a, uvec2 b) {
  uint carry;
  uint low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}

bool isSumNegative(uvec2 a, uvec2 b) {
  return int(add64(a, b).y) < 0;
}

// Returns 1 if the exact root is nearer to the next double, -1 if it is nearer to the previous one,
// and otherwise 0. The residual is in squared ulps of `root`, and fits in 64 bits for errors
// of up to 500 ulps.
int computeCorrection(uvec2 root, uvec2 square) {
  uvec2 mantissa = uvec2(root.x, root.y % kExponentOne + kExponentOne);
  uint shift = (square.y >> 20) - 2u * (root.y >> 20) + 1075u;
  uvec2 residual;  // root^2 - square
  umulExtended(mantissa.x, mantissa.x, residual.y, residual.x);
  residual.y += 2u * mantissa.x * mantissa.y - (square.x << (shift - 32u));
  uvec2 marginBelow = mantissa == uvec2(0u, kExponentOne) ? mantissa / 2u : mantissa;
  return int(isSumNegative(residual, mantissa)) - int(isSumNegative(~residual, marginBelow));
}

// A uniform, so that the loop is not unrolled.
uniform uint uMaxCorrectionCount = 7u;

uvec2 computeSqrtOfSum(double x, double y, double z) {
  precise double square = (x + y) + z;
  uvec2 bits = unpackDouble2x32(square);
  if ((bits.y << 1) == 0u) {
    return bits;
  }
  uvec2 root = estimateSqrt(square);
  int correction = computeCorrection(root, bits);
  for (uint step = 0u; correction != 0 && step < uMaxCorrectionCount; ++step) {
    root = add64(root, uvec2(correction, correction >> 31));
    correction = computeCorrection(root, bits);
  }
  return root;
}

// Like `STORED_COLUMN`, for a computed column. `operation` is `computeProduct` or
// `computeSqrtOfSum`. The last table is padded with zeros.
#define SEPARABLE_GRID_COLUMN(name, slot, operation)                                               \
  layout(std430, binding = slot) restrict readonly buffer name##Block { double name##Tables[]; };  \
  PackedVec4x64 loadQuad_##name(uint quad) {                                                       \
    uvec3 point = computePoint(uGrids[slot], 4u * quad);                                           \
    uvec2 samples[4];                                                                              \
    for (int i = 0; i < 4; ++i) {                                                                  \
      uvec3 index = getTableIndices(uGrids[slot], point);                                          \
      samples[i] = operation(name##Tables[index.x], name##Tables[index.y], name##Tables[index.z]); \
      point = getNextPoint(uGrids[slot], point);                                                   \
    }                                                                                              \
    return PackedVec4x64(uvec4(samples[0], samples[1]), uvec4(samples[2], samples[3]));            \
  }
