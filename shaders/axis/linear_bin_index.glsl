// Maps tuples to linear bin indices, from all axes, the weight and the tuple state.

uniform AxisLocator uAxes[3];

// Defined by each kernel. Handles a tuple that is not binned, and returns the value that
// `computeBins` yields for it.
uint handleRejectedTuple(uint rejectionCode);

uvec4 combineBins(uvec4 innerBins, uint stride, uvec4 outerBins) {
  uvec4 maxBins = max(innerBins, outerBins);
  uvec4 bins = innerBins + stride * outerBins;
  for (int i = 0; i < 4; ++i) {
    bins[i] = isBinned(maxBins[i]) ? bins[i] : maxBins[i];
  }
  return bins;
}

// Returns the bins of four tuples. The fast path, in which all estimates are exact and no tuple is
// rejected, takes one branch for all four.
uvec4 computeBins(TupleQuad tuples) {
  uvec4 estimates[3];
  uvec4 bins;
  uvec4 outerBins;
  bvec4 isFastPath = bvec4(true);
  isFastPath.x = estimateBins(uAxes[0], AXIS0, unpackSamples(tuples.axis0), estimates[0], bins);
#ifdef AXIS1
  isFastPath.y =
      estimateBins(uAxes[1], AXIS1, unpackSamples(tuples.axis1), estimates[1], outerBins);
  bins += uAxes[0].binCount * outerBins;
#endif
#ifdef AXIS2
  isFastPath.z =
      estimateBins(uAxes[2], AXIS2, unpackSamples(tuples.axis2), estimates[2], outerBins);
  bins += uAxes[0].binCount * uAxes[1].binCount * outerBins;
#endif
  bvec4 isWeightFinite = bvec4(true);
#ifdef WEIGHT
  for (int i = 0; i < 4; ++i) {
    isWeightFinite[i] = isFinite(WEIGHT, getSample(unpackSamples(tuples.weight), i));
  }
#endif
  isFastPath.w = all(isWeightFinite) && areAllCounted(tuples);
  if (!(isFastPath.x && isFastPath.y && isFastPath.z && isFastPath.w)) {
    bins = correctEstimates(uAxes[0], AXIS0, unpackSamples(tuples.axis0), estimates[0]);
#ifdef AXIS1
    outerBins = correctEstimates(uAxes[1], AXIS1, unpackSamples(tuples.axis1), estimates[1]);
    bins = combineBins(bins, uAxes[0].binCount, outerBins);
#endif
#ifdef AXIS2
    outerBins = correctEstimates(uAxes[2], AXIS2, unpackSamples(tuples.axis2), estimates[2]);
    bins = combineBins(bins, uAxes[0].binCount * uAxes[1].binCount, outerBins);
#endif
    if (!isFastPath.w) {
      uvec4 states = unpackStates(tuples);
      for (int i = 0; i < 4; ++i) {
        bins[i] = isWeightFinite[i] ? bins[i] : kNanCode;
        bins[i] = states[i] == kCounted ? bins[i] : kSkippedCode + states[i] - kSkipped;
      }
    }
    for (int i = 0; i < 4; ++i) {
      if (!isBinned(bins[i])) {
        bins[i] = handleRejectedTuple(bins[i]);
      }
    }
  }
  return bins;
}
