// Sums over many bins take two kernels. sort_tiles.comp sorts the tuples of each tile into
// segments: one per rejection code, then one per window of bins. sum_sorted.comp accumulates each
// window in shared memory.
//
// The intermediate buffer holds, in this order:
// - per sort workgroup and segment, a total: a rejection count, a completion counter, or the step
//   count of a window;
// - per tile and segment, the span of quads that the segment overlaps;
// - per tile, planes with one word per tuple: the bin, the weight and the value.

uniform uint uWindowBins;
uniform uint uSegmentCount;
uniform uint uSpansOffset;
uniform uint uPlanesOffset;

const uint kTileTuples = 4u * kWorkgroupSize;

// The work for a segment is measured in steps of `kStepQuads`. An empty segment takes one step.

uint packSpan(uint firstTuple, uint tupleCount) {
  return tupleCount == 0u ? 0u : (firstTuple + tupleCount + 3u) / 4u << 16 | firstTuple / 4u;
}

// Returns a half-open range of quads.
uvec2 unpackSpan(uint span) {
  return uvec2(span & 0xFFFFu, span >> 16);
}

uint countSteps(uint span) {
  uvec2 quads = unpackSpan(span);
  return max((quads.y - quads.x + kStepQuads - 1u) / kStepQuads, 1u);
}

uint getSpanOffset(uint tile, uint segment) {
  return uSpansOffset + tile * uSegmentCount + segment;
}

// A column has a plane of high words, followed by a plane of low words if it is 64 bits wide.
const uint kWeightPlane = 1u;
const uint kValuePlane = kWeightPlane + uint(WEIGHT_PLANES);
const uint kPlaneCount = kValuePlane + uint(VALUE_PLANES);

uint getPlaneOffset(uint tile, uint plane) {
  return uPlanesOffset + (tile * kPlaneCount + plane) * kTileTuples;
}
