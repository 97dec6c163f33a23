# Read by ctest each time it starts. tracegold_add_cases has set the variables.
# tracegold itself lists the cases, so that ctest and `tracegold run` cannot disagree on what is one.
execute_process(COMMAND "${tracegold_binary}" list --names --root "${tracegold_root}"
                OUTPUT_VARIABLE tracegold_names RESULT_VARIABLE tracegold_status ERROR_QUIET)
if(NOT tracegold_status EQUAL 0)
  # No case, or no binary yet: a test that fails and says why, because checking nothing is not a pass.
  add_test("${tracegold_prefix}tracegold-cases" "${tracegold_binary}" list --names --root "${tracegold_root}")
  set_tests_properties("${tracegold_prefix}tracegold-cases" PROPERTIES LABELS "${tracegold_labels}")
  return()
endif()

# Line by line, since a CMake list would cut a name at a semicolon.
string(FIND "${tracegold_names}" "\n" tracegold_end)
while(tracegold_end GREATER 0)
  string(SUBSTRING "${tracegold_names}" 0 ${tracegold_end} tracegold_name)
  add_test("${tracegold_prefix}${tracegold_name}" "${tracegold_binary}" run ${tracegold_flags} "${tracegold_root}/cases/${tracegold_name}")
  set_tests_properties("${tracegold_prefix}${tracegold_name}" PROPERTIES
                       SKIP_RETURN_CODE 77 LABELS "${tracegold_labels}" WORKING_DIRECTORY "${tracegold_project}")
  math(EXPR tracegold_end "${tracegold_end} + 1")
  string(SUBSTRING "${tracegold_names}" ${tracegold_end} -1 tracegold_names)
  string(FIND "${tracegold_names}" "\n" tracegold_end)
endwhile()
