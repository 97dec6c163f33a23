include("${CMAKE_CURRENT_LIST_DIR}/tracegold-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tracegold-cases.cmake")
