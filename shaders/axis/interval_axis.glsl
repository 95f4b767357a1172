// Maps samples to the bins of one axis. This is the device implementation of core/axis/BinLocator.h, which
// describes the method. `UNIFORM_EDGES` is true if no axis has a lookup table, which removes
// several tests per sample.

struct AxisLocator {
  uvec2 lowKey;
  uvec2 highKey;
  uint inRangeFirstWord;
  uint inRangeWordCount;
  int inRangeMaxWord;
  uint belowRangeBin;  // For samples out of range: an end bin or a rejection code.
  uint aboveRangeBin;
  uint binCount;
  uint lastBin;
  uint thresholdsOffset;
  uint scalesByValue;
  int valueExponent;
  float valueScale;
  uint rightShift;
  uint positionScale;  // 2^leftShift
  uint offset;         // -origin * spread
  uint slope;
  uint bias;
  uint maxEstimate;
  uint lookupOffset;
  uint lookupCellCount;
  uint fractionBits;
  uint fractionMask;
  uint fractionScale;  // 2^(32 - fractionBits)
  uint errorMargin;    // Multiplied by `fractionScale`.
};

// The lookup tables are at the start of `tables`. If this word count is not zero, they are copied
// to the end of shared memory.
uniform uint uSharedLookupWords;

// Clears the first `count` words of shared memory and copies the lookup tables into it.
void initSharedMemory(uint count) {
  clearSharedWords(0u, count);
  for (uint i = gl_LocalInvocationID.x; i < uSharedLookupWords; i += kWorkgroupSize) {
    sharedWords[uint(SHARED_WORDS) - uSharedLookupWords + i] = tables[i];
  }
}

uint computeRawPosition(AxisLocator axis, SampleType type, uvec2 bits) {
  if (type.bytes == 4u) {
    return uint(int(uintBitsToFloat(bits.y) * axis.valueScale));
  }
  DecomposedValue decomposed = decomposeValue(type, bits);
  uint integerPart =
      shiftRight64(decomposed.mantissa, min(uint(-decomposed.exponent - axis.valueExponent), 63u));
  return (integerPart ^ decomposed.sign) - decomposed.sign;
}

uvec4 computePositions(AxisLocator axis, SampleType type, SampleVec4 samples) {
  uvec4 raw;
  if (type.isFloat && (UNIFORM_EDGES || axis.scalesByValue != 0u)) {
    for (int i = 0; i < 4; ++i) {
      raw[i] = computeRawPosition(axis, type, getSample(samples, i));
    }
  } else {
    for (int i = 0; i < 4; ++i) {
      uvec2 key = encodeKey(type, getSample(samples, i));
      raw[i] = type.bytes == 8u ? shiftRight64(key, axis.rightShift) : key.y >> axis.rightShift;
    }
  }
  return raw * axis.positionScale + axis.offset;
}

// Accepts any position, because samples out of range have arbitrary positions.
uvec4 computeEstimates(AxisLocator axis, uvec4 positions) {
  uvec4 estimates;
  if (UNIFORM_EDGES || axis.lookupCellCount == 0u) {
    uvec4 unused;
    umulExtended(positions, uvec4(axis.slope), estimates, unused);
    return min(estimates + axis.bias, axis.maxEstimate);
  }
  uvec4 cells = min(positions >> axis.fractionBits, axis.lookupCellCount - 1u) + axis.lookupOffset;
  if (uSharedLookupWords != 0u) {
    cells += uint(SHARED_WORDS) - uSharedLookupWords;
    estimates = uvec4(sharedWords[cells.x], sharedWords[cells.y], sharedWords[cells.z],
                      sharedWords[cells.w]);
  } else {
    estimates = uvec4(tables[cells.x], tables[cells.y], tables[cells.z], tables[cells.w]);
  }
  return estimates + (positions & axis.fractionMask);
}

bool isAtOrAboveBin(AxisLocator axis, SampleType type, uvec2 key, uint bin) {
  uint index = min(bin, axis.lastBin);
  uvec2 threshold = type.bytes == 8u ? uvec2(tables[axis.thresholdsOffset + 2u * index],
                                             tables[axis.thresholdsOffset + 2u * index + 1u])
                                     : uvec2(0u, tables[axis.thresholdsOffset + index]);
  return bin <= axis.lastBin && !isLess(type, key, threshold);
}

// Exponential search: the stride doubles until a step fails, and then halves.
uint searchBinFrom(AxisLocator axis, SampleType type, uvec2 key, uint bin) {
  bool isDoubling = true;
  for (uint stride = 1u; stride != 0u; stride = isDoubling ? stride * 2u : stride / 2u) {
    bool isAccepted = isAtOrAboveBin(axis, type, key, bin + stride);
    bin += isAccepted ? stride : 0u;
    isDoubling = isDoubling && isAccepted;
  }
  return bin;
}

bool containsKey(AxisLocator axis, SampleType type, uvec2 key) {
  return !isLess(type, key, axis.lowKey) && !isLess(type, axis.highKey, key);
}

// Conservative: may return false if a 64-bit sample has the same high word as a range limit.
bool areHighWordsInRange(AxisLocator axis, SampleType type, SampleVec4 samples) {
  uvec4 offsets;
  for (int i = 0; i < 4; ++i) {
    offsets[i] = (type.isFloat ? samples.top[i] : encodeKey(type, getSample(samples, i)).y) -
                 axis.inRangeFirstWord;
  }
  ivec4 words = ivec4(samples.top);
  return all(bvec2(
      max(max(offsets.x, offsets.y), max(offsets.z, offsets.w)) < axis.inRangeWordCount,
      !type.isFloat || max(max(words.x, words.y), max(words.z, words.w)) <= axis.inRangeMaxWord));
}

uint classifyOutlier(AxisLocator axis, SampleType type, uvec2 bits, uint bin) {
  uvec2 key = encodeKey(type, bits);
  bin = isLess(type, axis.highKey, key) ? axis.aboveRangeBin : bin;
  bin = isLess(type, key, axis.lowKey) ? axis.belowRangeBin : bin;
  return isNan(type, bits) ? kNanCode : bin;
}

bool isAnyNearEdge(AxisLocator axis, uvec4 estimates) {
  uvec4 fractions = estimates * axis.fractionScale;
  return min(min(fractions.x, fractions.y), min(fractions.z, fractions.w)) < axis.errorMargin;
}

bool isAnyMultiEdge(uvec4 estimates) {
  return !UNIFORM_EDGES &&
         (estimates.x | estimates.y | estimates.z | estimates.w) >= kMultiEdgeFlag;
}

// Estimates the bins on one axis. Returns true if none of them needs a correction.
bool estimateBins(AxisLocator axis, SampleType type, SampleVec4 samples, out uvec4 estimates,
                  out uvec4 bins) {
  estimates = computeEstimates(axis, computePositions(axis, type, samples));
  bins = estimates >> axis.fractionBits;
  bool isInRange = areHighWordsInRange(axis, type, samples);
  bool isNearEdge = isAnyNearEdge(axis, estimates);
  bool isMultiEdge = isAnyMultiEdge(estimates);
  return isInRange && !isNearEdge && !isMultiEdge;
}

// Few samples are in cells with several edges, so all threads search in the same loop iteration,
// whichever component holds their sample.
void searchMultiEdgeCells(AxisLocator axis, SampleType type, SampleVec4 samples, uvec4 estimates,
                          inout uvec4 bins) {
  do {
    uint estimate = max(max(estimates.x, estimates.y), max(estimates.z, estimates.w));
    int selectedIndex = 0;
    uvec2 bits = getSample(samples, 0);
    for (int i = 1; i < 4; ++i) {
      if (estimates[i] == estimate) {
        selectedIndex = i;
        bits = getSample(samples, i);
      }
    }
    uint bin = (estimate - kMultiEdgeFlag) >> axis.fractionBits;
    if (containsKey(axis, type, encodeKey(type, bits))) {
      bin = searchBinFrom(axis, type, encodeKey(type, bits), bin);
    }
    for (int i = 0; i < 4; ++i) {
      if (i == selectedIndex) {
        bins[i] = bin;
        estimates[i] = 0u;
      }
    }
  } while (isAnyMultiEdge(estimates));
}

uvec4 correctEstimates(AxisLocator axis, SampleType type, SampleVec4 samples, uvec4 estimates) {
  uvec4 bins = estimates >> axis.fractionBits;
  if (isAnyNearEdge(axis, estimates)) {
    for (int i = 0; i < 4; ++i) {
      if (estimates[i] * axis.fractionScale < axis.errorMargin) {
        bins[i] -=
            isAtOrAboveBin(axis, type, encodeKey(type, getSample(samples, i)), bins[i]) ? 0u : 1u;
      }
    }
  }
  if (isAnyMultiEdge(estimates)) {
    searchMultiEdgeCells(axis, type, samples, estimates, bins);
  }
  if (!areHighWordsInRange(axis, type, samples)) {
    for (int i = 0; i < 4; ++i) {
      bins[i] = classifyOutlier(axis, type, getSample(samples, i), bins[i]);
    }
  }
  return bins;
}
