// Samples as bit patterns. No result depends on the device's floating-point arithmetic.

// Always a compile-time constant, so that branches on it are eliminated.
struct SampleType {
  uint bytes;
  bool isSigned;
  bool isFloat;
};

// Four samples. A sample of up to 32 bits is zero-extended in `top`. A 64-bit sample has its
// high word in `top` and its low word in `low`. A single sample or key is uvec2(low, top).
struct SampleVec4 {
  uvec4 low;
  uvec4 top;
};

struct PackedVec4x64 {
  uvec4 first;
  uvec4 second;
};

SampleVec4 unpackSamples(uint word) {
  return SampleVec4(uvec4(0u), uvec4(word, word >> 8, word >> 16, word >> 24) & 0xFFu);
}

SampleVec4 unpackSamples(uvec2 words) {
  return SampleVec4(uvec4(0u), uvec4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xFFFFu);
}

SampleVec4 unpackSamples(uvec4 words) {
  return SampleVec4(uvec4(0u), words);
}

SampleVec4 unpackSamples(PackedVec4x64 words) {
  return SampleVec4(uvec4(words.first.xz, words.second.xz), uvec4(words.first.yw, words.second.yw));
}

uvec2 getSample(SampleVec4 quad, int i) {
  return uvec2(quad.low[i], quad.top[i]);
}

uint getSignBit(SampleType type) {
  return 1u << (8u * min(type.bytes, 4u) - 1u);
}

// Returns an unsigned key that has the same order as the values.
uvec2 encodeKey(SampleType type, uvec2 bits) {
  if (!type.isFloat) {
    return uvec2(bits.x, type.isSigned ? bits.y ^ getSignBit(type) : bits.y);
  }
  uint negative = uint(int(bits.y) >> 31);
  return uvec2(type.bytes == 8u ? bits.x ^ negative : 0u, bits.y ^ (negative | 0x80000000u));
}

bool isLess(SampleType type, uvec2 a, uvec2 b) {
  return any(bvec2(a.y < b.y, all(bvec3(type.bytes == 8u, a.y == b.y, a.x < b.x))));
}

uint getInfinityHighWord(SampleType type) {
  return type.bytes == 8u ? 0x7FF00000u : 0x7F800000u;
}

bool isFinite(SampleType type, uvec2 bits) {
  return !type.isFloat || (bits.y & 0x7FFFFFFFu) < getInfinityHighWord(type);
}

bool isNan(SampleType type, uvec2 bits) {
  return type.isFloat &&
         isLess(type, uvec2(0u, getInfinityHighWord(type)), uvec2(bits.x, bits.y & 0x7FFFFFFFu));
}

// Returns the low word of a 64-bit integer shifted right. `shift` must be less than 64.
uint shiftRight64(uvec2 words, uint shift) {
  return shift >= 32u ? words.y >> (shift & 31u)
                      : (words.x >> (shift & 31u)) | ((words.y << 1) << (~shift & 31u));
}

// A finite sample as mantissa * 2^exponent.
struct DecomposedValue {
  uvec2 mantissa;
  int exponent;
  uint sign;  // All bits are set if the sample is negative.
};

// Does not support 64-bit integers.
DecomposedValue decomposeValue(SampleType type, uvec2 bits) {
  uint sign = type.isSigned ? uint(int(bits.y << (32u - 8u * min(type.bytes, 4u))) >> 31) : 0u;
  if (!type.isFloat) {
    return DecomposedValue(uvec2(sign != 0u ? 2u * getSignBit(type) - bits.y : bits.y, 0u), 0,
                           sign);
  }
  bool wide = type.bytes == 8u;
  uint fractionBits = wide ? 20u : 23u;
  uint magnitude = bits.y & 0x7FFFFFFFu;
  uint exponent = max(magnitude >> fractionBits, 1u) - 1u;
  uint top = magnitude - (exponent << fractionBits);
  return DecomposedValue(wide ? uvec2(bits.x, top) : uvec2(top, 0u),
                         int(exponent) - (wide ? 1074 : 149), sign);
}
