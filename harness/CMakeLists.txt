# Each library is some folders, and may use only the libraries that are named for it here. A new source file needs no edit.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# As fast here as -O3, and quicker to compile. A project that fetches tracegold with no build type gets it too.
if(NOT CMAKE_BUILD_TYPE OR CMAKE_BUILD_TYPE STREQUAL "Release")
  set(is_release ON)
  add_compile_options(-O2 -ftree-vectorize)
endif()
# Looking for warnings and checking format strings take a tenth of the time, and are for those who change the code.
if(TRACEGOLD_WERROR)
  # Aggregates are often given only their first members.
  add_compile_options(-Werror -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  # g++ 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # At -Og it also takes moving a std::variant for a read of memory that was never written.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
else()
  add_compile_options(-w)
  add_compile_definitions(FMT_CONSTEVAL=)
endif()
# g++ otherwise spends a sixth of its time on collecting its own garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

# Each further argument is a folder, or a glob of folders.
function(sources_in result)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A folder's headers are reached through a link of their own, so that including one whose library is not used fails.
function(publish_headers target folder)
  string(MAKE_C_IDENTIFIER ${folder} name)
  set(reachable "${CMAKE_CURRENT_BINARY_DIR}/headers/${name}")
  cmake_path(GET folder PARENT_PATH above)
  file(MAKE_DIRECTORY "${reachable}/${above}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${reachable}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${reachable}>")
endfunction()

# Scenarios preload this library, so it needs only libc and is never instrumented. It comes before the options that
# would do that. Fortified headers would define some of the functions that it stands in for.
sources_in(sources run/clocks)
add_library(tracegold-clocks MODULE ${sources})
publish_headers(tracegold-clocks run/clocks)
set_target_properties(tracegold-clocks PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(tracegold-clocks PRIVATE -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -fasynchronous-unwind-tables -fno-omit-frame-pointer
                       -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS -U_GLIBCXX_DEBUG -Wno-ignored-attributes)
target_link_options(tracegold-clocks PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,defs,-z,now,-z,initfirst,-Bsymbolic)
target_link_libraries(tracegold-clocks PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Its tests count every read, and a sanitizer would add its own.
if(TRACEGOLD_TESTS)
  sources_in(sources run/clocks/probe)
  add_executable(tracegold-clock-probe ${sources})
  # It is preloaded into programs that have no sanitizer.
  add_library(tracegold-specimen-hooks MODULE specimen/hooks/hooks.cpp)
  target_compile_options(tracegold-specimen-hooks PRIVATE -fno-omit-frame-pointer)
  set_target_properties(tracegold-specimen-hooks PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(tracegold-clock-probe PRIVATE Threads::Threads)
endif()

if(TRACEGOLD_SANITIZE)
  add_compile_options(-fsanitize=${TRACEGOLD_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # RapidJSON 1.1.0 adds an offset to a null pointer before its first allocation.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  add_link_options(-fsanitize=${TRACEGOLD_SANITIZE})
endif()
if(TRACEGOLD_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Most of each file's compile time is in these headers. They are compiled once, with the flags that all folders share.
file(CONFIGURE OUTPUT standard_headers.cpp CONTENT "")
add_library(tracegold_standard_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/standard_headers.cpp")
target_link_libraries(tracegold_standard_headers PRIVATE fmt::fmt Threads::Threads Boost::headers)
target_precompile_headers(tracegold_standard_headers PRIVATE <algorithm> <deque> <filesystem> <functional> <future> <map>
                          <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>
                          <boost/container/deque.hpp>)

# Compiling a folder as one file takes less than half the time, since its files share most of their template instances.
# So names must be unique within a folder, also in unnamed namespaces. -DCMAKE_UNITY_BUILD=OFF rebuilds faster after an edit.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# In a file of that size g++ stops inlining, which costs these a tenth of the time of `check`.
set_source_files_properties(input/json/event_blocks.cpp input/builders/trace_builder.cpp input/formats/trace_events/trace_events.cpp model/trace/argument_store.cpp
                            model/trace/nesting.cpp checks/span/span_overlap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A release build optimises the target at this level, if there is one. Clang 22 then refuses the shared headers.
function(compile_at_level target level)
  if(is_release AND level)
    target_compile_options(${target} PRIVATE -O${level})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      return()
    endif()
  endif()
  target_precompile_headers(${target} REUSE_FROM tracegold_standard_headers)
endfunction()

# In a release build, OPTIMIZE lowers the level, and a layer that JOINS another is compiled in one file with it, so that
# the code for their large structs is made once. Any other build keeps them apart, and so checks what each may include.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "JOINS;OPTIMIZE" "FOLDERS;USES;LIBRARIES")
  sources_in(sources ${ARG_FOLDERS})
  list(TRANSFORM ARG_USES PREPEND tracegold_)
  if(is_release AND ARG_JOINS)
    set(target tracegold_${ARG_JOINS})
    add_library(tracegold_${name} ALIAS ${target})
  else()
    set(target tracegold_${name})
    add_library(${target} STATIC)
    target_link_libraries(${target} PUBLIC ${ARG_USES})
    compile_at_level(${target} "${ARG_OPTIMIZE}")
  endif()
  target_sources(${target} PRIVATE ${sources})
  list(FILTER ARG_FOLDERS EXCLUDE REGEX "\\*")
  foreach(folder ${ARG_FOLDERS})
    publish_headers(${target} ${folder})
  endforeach()
  target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads Boost::headers ${ARG_LIBRARIES})
endfunction()

add_layer(base FOLDERS base base/* LIBRARIES tracegold::rapidjson tracegold::re2)
add_layer(model FOLDERS model model/* USES base LIBRARIES tracegold::rapidjson)
target_link_libraries(tracegold_model PUBLIC Boost::headers)
add_layer(reading FOLDERS input/io input/json input/table input/proto input/builders USES model
          LIBRARIES tracegold::rapidjson tracegold::libcsv tracegold::isal tracegold::zstd tracegold::lz4)
target_link_libraries(tracegold_reading PUBLIC tracegold::protozero)
add_layer(formats FOLDERS input/formats input/formats/* USES reading OPTIMIZE 1 LIBRARIES tracegold::sqlite)
add_layer(dialects FOLDERS input/dialects input/dialects/* USES formats OPTIMIZE g)
add_layer(checks FOLDERS checks checks/* USES model OPTIMIZE 1 LIBRARIES tracegold::sqlite)
add_layer(forms FOLDERS golden/form golden/shape golden/diff USES model OPTIMIZE 1 LIBRARIES tracegold::dtl)
add_layer(process FOLDERS run/process OPTIMIZE g)
publish_headers(tracegold_process run/clocks)
set_source_files_properties(run/process/scripted_clocks.cpp PROPERTIES COMPILE_DEFINITIONS
                            "TRACEGOLD_CLOCKS_FILE=\"libtracegold-clocks.so\";TRACEGOLD_CLOCKS_FOLDER=\"../lib/tracegold\"")
add_layer(case FOLDERS suite case USES dialects checks forms process OPTIMIZE g)
add_layer(goldens FOLDERS golden golden/stored golden/store USES case JOINS case LIBRARIES tracegold::xxhash)
add_layer(judge FOLDERS judge USES goldens JOINS case)
add_layer(run FOLDERS run run/kept run/conditions USES judge JOINS case)
add_layer(authoring FOLDERS authoring authoring/* USES run JOINS case)
add_layer(report FOLDERS report USES model JOINS case LIBRARIES pugixml::pugixml)

# dtl 1.20 and RapidJSON 1.1.0 each have an invalid member function, which is never used but which newer compilers check.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  set(lenient -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  set(lenient -Wno-template-body)
endif()
set_source_files_properties(golden/diff/subsequence.cpp case/case_schema_test.cpp
                            PROPERTIES COMPILE_OPTIONS "${lenient}" SKIP_PRECOMPILE_HEADERS ON)

add_layer(cli FOLDERS cli cli/commands USES authoring report JOINS case)
add_executable(tracegold cli/program/main.cpp cli/program/options.cpp)
add_executable(tracegold::tracegold ALIAS tracegold)
add_dependencies(tracegold tracegold-clocks)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/programs" "${PROJECT_BINARY_DIR}/programs" SYMBOLIC)
target_link_libraries(tracegold PRIVATE tracegold_cli fmt::fmt Threads::Threads CLI11::CLI11)
compile_at_level(tracegold g)
set_source_files_properties(cli/program/options.cpp PROPERTIES COMPILE_DEFINITIONS TRACEGOLD_VERSION="${PROJECT_VERSION}")

# The Catch2 matcher. It links to no Catch2, since its user chooses the version.
add_library(tracegold_catch2 INTERFACE)
add_library(tracegold::catch2 ALIAS tracegold_catch2)
set_target_properties(tracegold_catch2 PROPERTIES EXPORT_NAME catch2)
add_dependencies(tracegold_catch2 tracegold)
target_include_directories(tracegold_catch2 INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/clients/catch2>")
target_compile_features(tracegold_catch2 INTERFACE cxx_std_17)
target_compile_definitions(tracegold_catch2 INTERFACE TRACEGOLD_DEFAULT_PROGRAM="$<TARGET_FILE:tracegold::tracegold>")

if(NOT TRACEGOLD_TESTS)
  return()
endif()

sources_in(sources specimen)
add_executable(tracegold-specimen ${sources})
publish_headers(tracegold-specimen specimen)
target_link_libraries(tracegold-specimen PRIVATE fmt::fmt)
add_dependencies(tracegold-specimen tracegold-specimen-hooks)

add_library(tracegold_training_trace OBJECT bench/training_trace.cpp)
publish_headers(tracegold_training_trace bench)
target_link_libraries(tracegold_training_trace PUBLIC fmt::fmt)
add_executable(tracegold-bench bench/main.cpp bench/random_stacks.cpp bench/perfetto_trace.cpp)
target_link_libraries(tracegold-bench PRIVATE tracegold_training_trace tracegold::rapidjson tracegold::protozero)

add_library(tracegold_fuzz_targets OBJECT fuzz/targets.cpp)
publish_headers(tracegold_fuzz_targets fuzz)
target_link_libraries(tracegold_fuzz_targets PUBLIC tracegold_judge tracegold_report)
if(TRACEGOLD_FUZZ)
  add_executable(tracegold-fuzz fuzz/entry.cpp)
  target_link_libraries(tracegold-fuzz PRIVATE tracegold_fuzz_targets)
  target_link_options(tracegold-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(tracegold_fuzz_entry OBJECT fuzz/entry.cpp)  # so that it is compiled and linted in every build
  publish_headers(tracegold_fuzz_entry fuzz)
endif()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp testing/*.cpp)
add_executable(tracegold-tests ${tests})
publish_headers(tracegold-tests testing)
target_link_libraries(tracegold-tests PRIVATE tracegold_authoring tracegold_fuzz_targets tracegold_training_trace
                      Catch2::Catch2WithMain ZLIB::ZLIB tracegold::protozero tracegold::rapidjson pugixml::pugixml
                      tracegold::zstd tracegold::lz4 tracegold::sqlite)
set_target_properties(tracegold-tests PROPERTIES UNITY_BUILD OFF)
target_compile_options(tracegold-tests PRIVATE -O0)  # optimising them takes longer than running them
target_precompile_headers(tracegold-tests PRIVATE testing/catch.hpp testing/outputs.hpp testing/project.hpp <fmt/format.h>)
# RapidJSON 1.1.0's class of member iterators is ambiguous in C++20.
target_compile_definitions(tracegold-tests PRIVATE TRACEGOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RAPIDJSON_NOMEMBERITERATORCLASS)
add_dependencies(tracegold-tests tracegold tracegold-specimen tracegold-clock-probe)
include(Catch)
catch_discover_tests(tracegold-tests TEST_SPEC "~[package]~[stress]~[deb]" PROPERTIES LABELS unit)
catch_discover_tests(tracegold-tests TEST_SPEC [stress] PROPERTIES LABELS stress)
catch_discover_tests(tracegold-tests TEST_SPEC [package] PROPERTIES LABELS package SKIP_REGULAR_EXPRESSION "Skipped.here")

find_program(TRACEGOLD_SHLIBDEPS dpkg-shlibdeps)
if(TRACEGOLD_SHLIBDEPS)
  add_test(NAME "the .deb runs and depends on its libraries" COMMAND tracegold-tests [deb])
  set_tests_properties("the .deb runs and depends on its libraries" PROPERTIES LABELS package)
endif()
find_package(Python3 3.10 QUIET)
if(Python3_FOUND)
  add_test(NAME "the HTML report in Chromium and Firefox" COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/acceptance/browser_test.py" "${PROJECT_BINARY_DIR}")
  set_tests_properties("the HTML report in Chromium and Firefox" PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()
