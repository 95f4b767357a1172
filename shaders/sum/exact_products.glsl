// The term that a tuple adds to a sum: the exact product of its weight and a power of its value.

struct Term {
  uvec4 low;
  uint top;
  int exponent;
  uint sign;
};

Term makeTerm(DecomposedValue decomposed) {
  return Term(uvec4(decomposed.mantissa, 0u, 0u), 0u, decomposed.exponent, decomposed.sign);
}

Term multiplyTerm(Term term, DecomposedValue factor) {
  uint top;
  uvec4 low = multiply160(term.low, factor.mantissa, top);
  return Term(low, top, term.exponent + factor.exponent, term.sign ^ factor.sign);
}

uvec4 makeLowBitsMask(int count) {
  ivec4 counts = clamp(ivec4(count) - ivec4(0, 32, 64, 96), 0, 32);
  uvec4 halves = uvec4(counts) / 2u;
  return ((uvec4(1u) << halves) << (uvec4(counts) - halves)) - 1u;
}

// Rounds a product of two factors as IEEE 754 double multiplication does, but without overflow.
Term roundToDouble(Term term) {
  ivec4 highest = findMSB(term.low);
  int width = 1 + (highest.w >= 0   ? 96 + highest.w
                   : highest.z >= 0 ? 64 + highest.z
                   : highest.y >= 0 ? 32 + highest.y
                                    : highest.x);
  int dropped = min(max(width - 53, -1074 - term.exponent), 120);
  uvec4 droppedBits = makeLowBitsMask(dropped);
  bool odd = dropped > 0 && (term.low & (makeLowBitsMask(dropped + 1) ^ droppedBits)) != uvec4(0u);
  uvec4 roundingBias = add128(makeLowBitsMask(dropped - 1), uvec4(odd ? 1u : 0u, 0u, 0u, 0u));
  term.low = add128(term.low, roundingBias) & ~droppedBits;
  return term;
}
