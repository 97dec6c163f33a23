function(greet name)
  string(TOUPPER "${name}" loud)
  message(STATUS "héllo ${loud}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E sleep 0.02)
endfunction()

greet(first)
greet(second)
