# Script: writes OUTPUT, an initializer {"relative path", "text"} for each shader under SHADERS.
file(GLOB_RECURSE names RELATIVE ${SHADERS} ${SHADERS}/*.comp ${SHADERS}/*.glsl)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${SHADERS}/${name} text)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
