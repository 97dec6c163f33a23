# Finds the libraries, in the way that works for both Debian 12's and current releases.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

# For libraries that ship no CMake package, or a different one in each release.
function(tracegold_find_library name header)
  find_path(TRACEGOLD_${name}_INCLUDE ${header})
  if(ARGN)
    find_library(TRACEGOLD_${name}_LIBRARY ${ARGN})
  endif()
  if(NOT TRACEGOLD_${name}_INCLUDE OR (ARGN AND NOT TRACEGOLD_${name}_LIBRARY))
    message(FATAL_ERROR "tracegold needs ${name} (${header}). ${PROJECT_SOURCE_DIR}/scripts/install-packages installs all that it needs.")
  endif()
  add_library(tracegold::${name} INTERFACE IMPORTED)
  target_include_directories(tracegold::${name} SYSTEM INTERFACE "${TRACEGOLD_${name}_INCLUDE}")
  target_link_libraries(tracegold::${name} INTERFACE ${TRACEGOLD_${name}_LIBRARY})
endfunction()

tracegold_find_library(rapidjson rapidjson/reader.h)
tracegold_find_library(protozero protozero/pbf_reader.hpp)
tracegold_find_library(dtl dtl/dtl.hpp)
tracegold_find_library(libcsv csv.h csv)

# Current RE2 needs Abseil, which only its own package brings along.
find_package(re2 CONFIG QUIET)
if(re2_FOUND)
  add_library(tracegold::re2 INTERFACE IMPORTED)
  target_link_libraries(tracegold::re2 INTERFACE re2::re2)
else()
  tracegold_find_library(re2 re2/re2.h re2)
endif()

if(TRACEGOLD_TESTS)
  find_package(Catch2 REQUIRED)
endif()
