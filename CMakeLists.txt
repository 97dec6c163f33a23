cmake_minimum_required(VERSION 3.21)
project(tracegold VERSION 0.1.0 DESCRIPTION "Regression tests for profiler correctness" LANGUAGES CXX)

option(TRACEGOLD_TESTS "Build the tests, the specimen and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TRACEGOLD_WERROR "Look for warnings, and treat them as errors" OFF)
option(TRACEGOLD_FUZZ "Build the libFuzzer targets; needs clang" OFF)
set(TRACEGOLD_SANITIZE "" CACHE STRING "For -fsanitize, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()
if(TRACEGOLD_TESTS)
  enable_testing()
endif()

include(harness/cmake/dependencies.cmake)
include(harness/cmake/tracegold-cases.cmake)
add_subdirectory(harness)

if(TRACEGOLD_TESTS)
  tracegold_add_cases(ROOT "${PROJECT_SOURCE_DIR}" LABELS case DEPENDS tracegold-specimen)
  # The cases in which that release differs most. "tracegold run pytorch --variant pytorch-2.6" runs all.
  add_test(NAME "PyTorch 2.6 as a variant" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND tracegold run --variant pytorch-2.6 --jobs 1 --scratch "${PROJECT_BINARY_DIR}/out"
                   pytorch/accented-name pytorch/repeats pytorch/training)
  set_tests_properties("PyTorch 2.6 as a variant" PROPERTIES LABELS case SKIP_RETURN_CODE 77)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(harness/cmake/packaging.cmake)
endif()
