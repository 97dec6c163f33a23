# tracegold_add_cases(ROOT <dir> [PREFIX <text>] [LABELS <label>...] [VARIABLES <name>=<value>...]
#                     [OPTIONS <flag>...] [DEPENDS <target>...] [UPDATE_TARGET <name>])
#
# Adds a ctest test for each case under <dir>/cases, and a target that regenerates their goldens. Cases are found
# when ctest starts, so a new folder needs no reconfiguring. docs/adopting.md has the details.
function(tracegold_add_cases)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "ROOT;PREFIX;UPDATE_TARGET" "LABELS;VARIABLES;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_ROOT)
    message(FATAL_ERROR "tracegold_add_cases needs ROOT <dir>, and does not know: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(root "${ARG_ROOT}" ABSOLUTE)

  set(flags --root "${root}" --scratch "${CMAKE_CURRENT_BINARY_DIR}/out" ${ARG_OPTIONS})
  foreach(variable IN LISTS ARG_VARIABLES)
    if(NOT variable MATCHES "^[A-Za-z0-9_.-]+=")
      message(FATAL_ERROR "tracegold_add_cases: VARIABLES takes name=value, not ${variable}")
    endif()
    list(APPEND flags --var "${variable}")
  endforeach()

  # One script for each configuration, since $<TARGET_FILE:...> differs between them.
  string(MD5 id "${root} ${ARG_PREFIX}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/tracegold-cases-${id}")
  file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "
set(tracegold_binary [==[$<TARGET_FILE:tracegold::tracegold>]==])
set(tracegold_root [==[${root}]==])
set(tracegold_project [==[${CMAKE_SOURCE_DIR}]==])
set(tracegold_prefix [==[${ARG_PREFIX}]==])
set(tracegold_labels [==[${ARG_LABELS}]==])
set(tracegold_flags [==[${flags}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tracegold-discover.cmake]==])
")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    file(WRITE "${script}.cmake" "include(\"${script}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  else()
    file(WRITE "${script}.cmake" "include([==[${script}-${CMAKE_BUILD_TYPE}.cmake]==])\n")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")

  # Several calls may share one target, which then regenerates the goldens of all.
  if(NOT ARG_UPDATE_TARGET)
    set(ARG_UPDATE_TARGET regenerate-golden)
  endif()
  if(NOT TARGET ${ARG_UPDATE_TARGET})
    add_custom_target(${ARG_UPDATE_TARGET})
  endif()
  add_custom_target(${ARG_UPDATE_TARGET}-${id} COMMAND tracegold::tracegold update ${flags} WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" VERBATIM USES_TERMINAL)
  add_dependencies(${ARG_UPDATE_TARGET} ${ARG_UPDATE_TARGET}-${id})
  if(ARG_DEPENDS)
    add_dependencies(${ARG_UPDATE_TARGET}-${id} ${ARG_DEPENDS})
  endif()
endfunction()
