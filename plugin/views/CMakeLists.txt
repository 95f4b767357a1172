gpuhist_add_module(GPUHistogram::Views)
vtk_module_link(GPUHistogram::Views PRIVATE $<BUILD_INTERFACE:gpuhist_adapters>)
