#pragma once

// Boost's arbitrary-precision integers. Where it inlines them, GCC reports overflows and
// uninitialized reads, because it cannot see which member of their storage union is in use.

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#include <boost/multiprecision/cpp_int.hpp>
#pragma GCC diagnostic pop
#else
#include <boost/multiprecision/cpp_int.hpp>
#endif
