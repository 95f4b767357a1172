// The first include of the kernels that iterate over tuples.

#pragma optionNV(unroll all)

const uint kWorkgroupSize = gl_WorkGroupSize.x;
