file(GLOB sources CONFIGURE_DEPENDS *.cxx)
include(${PROJECT_SOURCE_DIR}/xml/Assemble.cmake)
gpuhist_assemble_xml(proxies)

paraview_add_plugin(GPUHistogram
  VERSION ${PROJECT_VERSION}
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES GPUHistogram::Filters GPUHistogram::Views
  MODULE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/views/vtk.module
  MODULE_ARGS PACKAGE GPUHistogramViews
  SERVER_MANAGER_XML ${proxies}
  SOURCES ${sources}
  # Help pages need Qt's development files. Tooltips are read from the XML without them.
  XML_DOCUMENTATION OFF)
target_link_libraries(GPUHistogram PRIVATE ParaView::RemotingServerManager ParaView::RemotingViews)
