find_package(TBB 2021 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

gpuhist_add_layer(core)
target_link_libraries(gpuhist_core PRIVATE TBB::tbb $<BUILD_INTERFACE:Boost::headers>)
# std::format refers to floating-point helpers of libgcc_s that the host's copy may be too old for.
# Naming the static library first resolves those, while the unwinder remains the shared one.
target_link_libraries(gpuhist_core PRIVATE $<BUILD_INTERFACE:$<$<CXX_COMPILER_ID:GNU>:gcc>>)
