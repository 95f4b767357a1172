# GPUHistogram.so, beside its module.

function(gpuhist_build_plugin)
  paraview_plugin_scan(
    PLUGIN_FILES ${PROJECT_SOURCE_DIR}/plugin/paraview.plugin
    PROVIDES_PLUGINS plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(PLUGINS ${plugins} INSTALL_HEADERS OFF ADD_INSTALL_RPATHS OFF)
endfunction()

gpuhist_build_plugin()
