// Exact sums, minimum and maximum for each bin.
//
// A bin is `uWordsPerBin` words: each sum as a two's-complement integer, then the minimum and the
// maximum. Shared memory holds `uSharedBinCount` bins, in interleaved copies so that adjacent
// threads do not contend. The layout is word-major, which distributes the bins over the memory
// banks.
//
// `TERMS` lists ADD_TERM(index, power, rounded, mantissa words) for each sum; 0 words is a count.

uniform uint uWordsPerBin;
uniform uint uSharedBinCount;
uniform uint uCopyBits;
uniform uint uSumCount;
uniform uint uSumStarts[5];
uniform int uSumLowBits[4];
uniform uint uHighWordMinMaxOffset;

// The address of a bin, in shared memory or in the output.
struct BinAddress {
  bool isShared;
  uint wordOffset;
};

// Returns the offset of `word` from the first word of the same copy.
uint getSharedWordOffset(uint word) {
  return word * (uSharedBinCount << uCopyBits);
}

// Returns this thread's copy of bin `index`, in the array that starts at the given offset.
BinAddress makeSharedAddress(uint binsOffset, uint index) {
  uint copy = gl_LocalInvocationID.x & ((1u << uCopyBits) - 1u);
  return BinAddress(true, (index << uCopyBits) + (binsOffset + copy));
}

BinAddress makeGlobalAddress(uint bin) {
  return BinAddress(false, bin * uWordsPerBin);
}

// Defined by each kernel.
BinAddress getBinAddress(uint bin);

uint addToWord(BinAddress address, uint word, uint amount) {
  if (address.isShared) {
    return atomicAdd(sharedWords[address.wordOffset + getSharedWordOffset(word)], amount);
  }
  return atomicAdd(outputWords[address.wordOffset + word], amount);
}

void updateMaxWord(BinAddress address, uint word, uint value) {
  if (address.isShared) {
    if (sharedWords[address.wordOffset + getSharedWordOffset(word)] < value) {
      atomicMax(sharedWords[address.wordOffset + getSharedWordOffset(word)], value);
    }
  } else if (outputWords[address.wordOffset + word] < value) {
    atomicMax(outputWords[address.wordOffset + word], value);
  }
}

// Adds `addend` and `carry` to a word, and returns the carry out.
uint addWithCarry(BinAddress address, uint word, uint addend, uint carry) {
  uint amount = addend + carry;
  uint previous = 0u;
  // In shared memory, adding zero is faster than a branch.
  if (address.isShared || amount != 0u) {
    previous = addToWord(address, word, amount);
  }
  // Faster than `uaddCarry`, which NVIDIA compiles to a comparison and two moves.
  return ((previous & addend) | ((previous | addend) & ~(previous + amount))) >> 31;
}

// Each thread propagates the carries of its own addition, so the sum is exact once all threads have
// finished. The bits of a term below the sum's lowest bit are zero, so the words before the sum are
// unchanged.
void addTerm(BinAddress address, int sum, int mantissaWords, Term term) {
  if (mantissaWords == 0) {
    addToWord(address, uSumStarts[sum], 1u);
    return;
  }
  int offset = term.exponent - uSumLowBits[sum];
  uint scale = 1u << (uint(offset) & 31u);
  uint word = uSumStarts[sum] + uint(offset >> 5);
  uint end = uSumStarts[sum + 1];
  uint mantissa[6] = uint[](term.low.x, term.low.y, term.low.z, term.low.w, term.top, 0u);
  // A negative term is its complement plus one.
  uint carry = term.sign & 1u;
  uint shiftedOutBits = 0u;
  for (int i = 0; i < 6; ++i) {
    if (i <= mantissaWords) {
      uint addend = shiftedOutBits;
      if (i < mantissaWords) {
        uint low;
        umulExtended(mantissa[i], scale, shiftedOutBits, low);
        addend |= low;
      }
      addend ^= term.sign;
      // A sum has one extra word, so the first two addends of a nonzero term lie before `end`.
      bool isPastEnd = i >= 2 && int(word) >= int(end);
      carry = addWithCarry(address, min(word, end - 1u), isPastEnd ? 0u - carry : addend, carry);
      ++word;
    }
  }
  for (; carry + term.sign != 0u && word < end; ++word) {
    carry = addWithCarry(address, word, term.sign, carry);
  }
}

Term computeTerm(DecomposedValue weight, DecomposedValue value, int power, bool rounded) {
  Term term = makeTerm(weight);
  if (power >= 1) {
    term = multiplyTerm(term, value);
  }
  if (power == 2) {
    term = multiplyTerm(term, value);
  }
  return rounded ? roundToDouble(term) : term;
}

#ifdef EXTREMES
// Updates the complement of the minimum key and the maximum key, which both start at zero and never
// decrease. 64-bit keys take a second dispatch, for the low words of the keys whose high words the
// first dispatch found.
void updateMinMax(BinAddress address, uint bin, uvec2 key) {
  uint word = uSumStarts[uSumCount];
#ifdef LOW_WORDS
  if (key.y == tables[uHighWordMinMaxOffset + 2u * bin]) {
    updateMaxWord(address, word, ~key.x);
  }
  if (key.y == tables[uHighWordMinMaxOffset + 2u * bin + 1u]) {
    updateMaxWord(address, word + 1u, key.x);
  }
#else
  updateMaxWord(address, word, ~key.y);
  updateMaxWord(address, word + 1u, key.y);
#endif
}
#endif

void addTuple(uint bin, uvec2 weightBits, uvec2 valueBits) {
  DecomposedValue weight = DecomposedValue(uvec2(1u, 0u), 0, 0u);
  DecomposedValue value = weight;
#ifdef WEIGHT
  weight = decomposeValue(WEIGHT, weightBits);
#endif
#ifdef VALUE
  if (!isFinite(VALUE, valueBits)) {
    return;
  }
  value = decomposeValue(VALUE, valueBits);
#endif
  BinAddress address = getBinAddress(bin);
#define ADD_TERM(sum, power, rounded, words) \
  addTerm(address, sum, words, computeTerm(weight, value, power, rounded));
  TERMS
#ifdef EXTREMES
  updateMinMax(address, bin, encodeKey(VALUE, valueBits));
#endif
}

// Threads start at different copies, to avoid bank conflicts.
uint loadWordCopy(uint wordOffset, uint word, uint copy) {
  uint shifted = (copy + gl_LocalInvocationID.x) & ((1u << uCopyBits) - 1u);
  return sharedWords[wordOffset + getSharedWordOffset(word) + shifted];
}

void flushBin(uint binsOffset, uint index, uint bin) {
  uint wordOffset = binsOffset + (index << uCopyBits);
  BinAddress total = makeGlobalAddress(bin);
  uint word = 0u;
  for (uint sum = 0u; sum < uSumCount; ++sum) {
    for (uint carries = 0u; word < uSumStarts[sum + 1u]; ++word) {
      uint amount = carries;
      carries = 0u;
      for (uint copy = 0u; copy < 1u << uCopyBits; ++copy) {
        uint carry;
        amount = uaddCarry(amount, loadWordCopy(wordOffset, word, copy), carry);
        carries += carry;
      }
      if (word + 1u < uSumStarts[sum + 1u]) {
        carries += addWithCarry(total, word, amount, 0u);
      } else if (amount != 0u) {
        addToWord(total, word, amount);  // The last word has no carry, so the result is unused.
      }
    }
  }
  for (; word < uWordsPerBin; ++word) {
    uint maxValue = 0u;
    for (uint copy = 0u; copy < 1u << uCopyBits; ++copy) {
      maxValue = max(maxValue, loadWordCopy(wordOffset, word, copy));
    }
    updateMaxWord(total, word, maxValue);
  }
}
