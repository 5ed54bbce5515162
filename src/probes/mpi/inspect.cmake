# weft_inspect_mpi(COMPILER) asks an MPI compiler wrapper what it uses, and sets mpi_header,
# mpi_definitions and mpi_library. Where it cannot tell, mpi_problem says why.
function(weft_inspect_mpi compiler)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/inspect)
  file(WRITE ${folder}/main.c "#include <mpi.h>\nint main(void) { return PMPI_Finalize(); }\n")
  set(mpi_problem "" PARENT_SCOPE)

  execute_process(COMMAND ${compiler} -E main.c WORKING_DIRECTORY ${folder}
                  OUTPUT_VARIABLE output ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(NOT output MATCHES "\"([^\"\n]*/mpi\\.h)\"")
    set(mpi_problem "it does not find mpi.h (${status}) ${errors}" PARENT_SCOPE)
    return()
  endif()
  set(mpi_header ${CMAKE_MATCH_1} PARENT_SCOPE)

  # One mpi.h may serve two ABIs, as MPICH's does with -DMPI_ABI.
  execute_process(COMMAND ${compiler} -show OUTPUT_VARIABLE output ERROR_QUIET)
  string(REGEX MATCHALL " -D[A-Z_]*MPI[^ \n]*" definitions "${output}")
  list(TRANSFORM definitions STRIP)
  set(mpi_definitions "${definitions}" PARENT_SCOPE)

  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C
                          ${compiler} main.c -o main -Wl,--trace-symbol=PMPI_Finalize
                  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT output MATCHES "(/[^:\n]*\\.so[.0-9]*): (shared )?definition of PMPI_Finalize")
    set(mpi_problem "it does not link a shared MPI library: ${output}" PARENT_SCOPE)
    return()
  endif()
  get_filename_component(library ${CMAKE_MATCH_1} REALPATH)
  set(mpi_library ${library} PARENT_SCOPE)
endfunction()
