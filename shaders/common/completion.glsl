// Two counters that verify that a kernel ran to completion. The host compares both with the
// expected values, modulo 2^32; see gl/kernel/CompletionCheck.h.
//
// - The number of tuples consumed. A kernel that passes tuples to a second kernel subtracts them,
//   and the second kernel adds them back.
// - The sum of the dispatches' tokens, which distinguishes this output from stale memory.

uniform uint uDispatchToken;

// Returns the token in the first workgroup, and zero in the others.
uint getWorkgroupToken() {
  return invocation().x < gl_WorkGroupSize.x ? uDispatchToken : 0u;
}
