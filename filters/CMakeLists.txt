gpuhist_add_module(GPUHistogram::Filters)
vtk_module_link(GPUHistogram::Filters PRIVATE $<BUILD_INTERFACE:gpuhist_adapters>)
