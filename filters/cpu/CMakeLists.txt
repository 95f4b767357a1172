find_package(TBB 2021 REQUIRED)
find_package(hwy 1.0 CONFIG REQUIRED)

gpuhist_add_layer(cpu)
target_link_libraries(gpuhist_cpu PUBLIC gpuhist_core PRIVATE TBB::tbb hwy::hwy hwy::hwy_contrib)
# Processors that old run the portable code.
target_compile_definitions(gpuhist_cpu PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
