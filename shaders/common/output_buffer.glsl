// The output of the binning kernels: the words of each bin, then the rejection counters and the
// counters of completion.glsl.

layout(std430, binding = 7) restrict buffer OutputWords { uint outputWords[]; };

uniform uint uBinCount;
uniform uint uCountersOffset;
