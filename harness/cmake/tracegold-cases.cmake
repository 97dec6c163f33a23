# tracegold_add_cases(ROOT <dir> [PREFIX <text>] [LABELS <label>...] [VARIABLES <name>=<value>...]
#                     [OPTIONS <flag>...] [DEPENDS <target>...] [UPDATE_TARGET <name>] [VARIANT <name>])
#
# Adds a ctest test for each case under <dir>/cases, and a target that regenerates their goldens. Cases are found
# when ctest starts, so a new folder needs no reconfiguring. docs/ci.md has the details.
function(tracegold_add_cases)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "ROOT;PREFIX;UPDATE_TARGET;VARIANT" "LABELS;VARIABLES;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_ROOT)
    message(FATAL_ERROR "tracegold_add_cases needs ROOT <dir>, and does not know: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(root "${ARG_ROOT}" ABSOLUTE)

  # Each is one argument. A semicolon in it would cut the list, so it is written as an expression that gives one.
  set(flags --root "${root}" --scratch "${CMAKE_CURRENT_BINARY_DIR}/out")
  if(NOT "${ARG_VARIANT}" STREQUAL "")
    list(APPEND flags --variant "${ARG_VARIANT}")
  endif()
  foreach(option IN LISTS ARG_OPTIONS)
    if(NOT option MATCHES "^-[^=]*;")  # such as "--jobs;2", which is a list of flags in quotes
      string(REPLACE ";" "$<SEMICOLON>" option "${option}")
    endif()
    list(APPEND flags ${option})
  endforeach()
  foreach(variable IN LISTS ARG_VARIABLES)
    if(NOT variable MATCHES "^[A-Za-z0-9_.-]+=")
      message(FATAL_ERROR "tracegold_add_cases: VARIABLES takes name=value, not ${variable}")
    endif()
    string(REPLACE ";" "$<SEMICOLON>" variable "${variable}")
    list(APPEND flags --var "${variable}")
  endforeach()
  # In ctest the expressions have been evaluated, and a backslash keeps each argument whole.
  set(set_flags "set(tracegold_flags \"\")")
  foreach(flag IN LISTS flags)
    string(APPEND set_flags "
string(REPLACE \";\" [[\\;]] tracegold_flag [==[${flag}]==])
string(APPEND tracegold_flags \";\${tracegold_flag}\")")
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
${set_flags}
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tracegold-discover.cmake]==])
")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    # Like CMake's own tests, this takes -C in any letter case. Without -C it is what a plain build makes.
    set(configurations ${CMAKE_DEFAULT_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    file(CONFIGURE OUTPUT "${script}.cmake" @ONLY CONTENT [=[
string(TOUPPER "${CTEST_CONFIGURATION_TYPE}" tracegold_wanted)
set(tracegold_configurations "@configurations@")
foreach(tracegold_configuration IN LISTS tracegold_configurations)
  string(TOUPPER "${tracegold_configuration}" tracegold_offered)
  if(NOT tracegold_wanted OR tracegold_wanted STREQUAL tracegold_offered)
    include("@script@-${tracegold_configuration}.cmake")
    return()
  endif()
endforeach()
add_test([==[@ARG_PREFIX@tracegold-cases]==] NOT_AVAILABLE)
set_tests_properties([==[@ARG_PREFIX@tracegold-cases]==] PROPERTIES LABELS [==[@ARG_LABELS@]==])
]=])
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
