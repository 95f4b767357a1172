// Included in every program: the index of this invocation in the range passed to `dispatch`.

uniform uvec3 uInvocationOffset;
uniform uvec3 uInvocationCount;

uvec3 invocation() {
  return gl_GlobalInvocationID + uInvocationOffset;
}

// The last workgroup along each axis may extend past `uInvocationCount`.
bool isInvocationInRange() {
  return all(lessThan(invocation(), uInvocationCount));
}
