# gpuhist_add_layer(NAME): the sources under this directory as the static library gpuhist_NAME.
function(gpuhist_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
  add_library(gpuhist_${name} STATIC ${sources})
  target_include_directories(gpuhist_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/filters>)
  set_target_properties(gpuhist_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden)
endfunction()

# gpuhist_add_module(NAME): the sources of this directory as a VTK module. Its vtk*.h are wrapped and
# installed.
function(gpuhist_add_module name)
  file(GLOB headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS vtk*.h)
  file(GLOB sources CONFIGURE_DEPENDS *.cxx)
  vtk_module_add_module(${name} HEADERS ${headers} SOURCES ${sources})

  # ParaView 5.11 wraps a header again only if it or the module's hierarchy file changed, and not
  # for a macro in another header. So every change of a header counts as one of that file.
  vtk_module_get_property(${name} PROPERTY INTERFACE_vtk_module_hierarchy VARIABLE hierarchy)
  if(hierarchy)
    add_custom_command(OUTPUT ${hierarchy} APPEND COMMAND ${CMAKE_COMMAND} -E touch ${hierarchy})
  endif()
endfunction()
