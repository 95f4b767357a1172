gpuhist_add_layer(adapters)
target_link_libraries(gpuhist_adapters PUBLIC gpuhist_runtime ${gpuhist_vtk_modules})
