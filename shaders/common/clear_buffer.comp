// Sets words to zero.

layout(std430, binding = 0) restrict writeonly buffer Words { uvec4 words[]; };
layout(std430, binding = 1) restrict buffer Completion {
  uint totalConsumedCount;
  uint tokenSum;
};

void main() {
  uint index = invocation().x;
  if (isInvocationInRange()) {
    words[index] = uvec4(0u);
  }
  if (gl_LocalInvocationID.x == 0u) {
    atomicAdd(totalConsumedCount, min(uInvocationCount.x - index, gl_WorkGroupSize.x));
  }
  if (index == 0u) {
    atomicAdd(tokenSum, getWorkgroupToken());
  }
}
