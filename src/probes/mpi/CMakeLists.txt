set(WEFT_MPI_COMPILERS "" CACHE STRING "Further MPI compiler wrappers to build probes for")
option(WEFT_FIND_MPI "Build probes for mpicc, mpicc.openmpi and mpicc.mpich on the PATH" ON)

enable_language(ASM)
include(inspect.cmake)
find_package(Python3 3.7 COMPONENTS Interpreter)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/..")
file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(generate ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py)

# A probe sees the MPI's header but is not linked to its library, whose soname differs between
# builds of one ABI: loading the probe must never bring in a second MPI.
function(weft_add_mpi_probe target header definitions)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
  set(standard ${CMAKE_CURRENT_SOURCE_DIR}/probe/standard.h)
  get_filename_component(include ${header} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${folder}/mpi.i ${folder}/functions.h ${folder}/wrappers.c
    COMMAND ${CMAKE_C_COMPILER} -E -P -dD -w -std=gnu11 -isystem ${include} ${definitions}
            -x c ${standard} -o ${folder}/mpi.i
    COMMAND ${generate} ${folder} probe ${folder}/mpi.i
    DEPENDS ${header} ${standard} ${generator}
    VERBATIM)
  add_custom_target(${target}-generated DEPENDS ${folder}/mpi.i)

  add_library(${target} MODULE ${folder}/wrappers.c probe/batches.c probe/call.c probe/callbacks.c
              probe/collectives.c probe/communicators.c probe/control.c probe/fortran.c
              probe/library.c probe/lifecycle.c)
  add_dependencies(${target} ${target}-generated)
  add_dependencies(weft-mpi ${target}-generated)
  target_compile_definitions(${target} PRIVATE ${definitions})
  target_include_directories(${target} PRIVATE ${folder})
  target_include_directories(${target} SYSTEM PRIVATE ${include})
  # Vectorised, the comparison of a shape reloads words just stored, and stalls.
  target_compile_options(${target} PRIVATE -Wno-deprecated-declarations -fno-plt
                         -fno-tree-vectorize -fno-tree-slp-vectorize)
  target_link_libraries(${target} PRIVATE weft-mpi weft_recorder ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -Wl,--no-undefined)
  install(TARGETS ${target} DESTINATION lib/weft)
endfunction()

add_library(weft-mpi SHARED shim/entries.S shim/bind.c shim/choose.c shim/lookup.c shim/weak.c)
target_link_libraries(weft-mpi PRIVATE weft_recorder Threads::Threads ${CMAKE_DL_LIBS})
install(TARGETS weft-mpi DESTINATION lib/weft)

set(compilers ${WEFT_MPI_COMPILERS})
if(WEFT_FIND_MPI)
  list(PREPEND compilers mpicc.openmpi mpicc.mpich mpicc)
endif()

set(libraries "")
set(headers "")
set(catalog "")
foreach(compiler IN LISTS compilers)
  weft_inspect_mpi(${compiler})
  if(NOT mpi_problem AND NOT Python3_FOUND)
    set(mpi_problem "making a probe needs Python 3.7 or later")
  endif()
  if(mpi_problem AND compiler IN_LIST WEFT_MPI_COMPILERS)
    message(FATAL_ERROR "No MPI probe for ${compiler}: ${mpi_problem}")
  elseif(mpi_problem)
    message(STATUS "No MPI probe for ${compiler}: ${mpi_problem}")
  elseif(NOT mpi_library IN_LIST libraries)
    list(APPEND libraries ${mpi_library})
    list(LENGTH libraries number)
    get_filename_component(stem ${mpi_library} NAME_WE)
    set(target weft-mpi-${number}-${stem})
    message(STATUS "MPI probe for ${compiler}: ${mpi_library}")
    weft_add_mpi_probe(${target} ${mpi_header} "${mpi_definitions}")
    list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/${target}/mpi.i)
    list(APPEND catalog --probe lib${target}.so ${mpi_library}
         ${CMAKE_CURRENT_BINARY_DIR}/${target}/mpi.i)
  endif()
endforeach()

if(libraries)
  add_custom_command(
    OUTPUT catalog.inc
    COMMAND ${generate} ${CMAKE_CURRENT_BINARY_DIR} catalog ${catalog}
    DEPENDS ${headers} ${generator}
    VERBATIM)
  target_sources(weft-mpi PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catalog.inc)
  target_include_directories(weft-mpi PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
else()
  target_include_directories(weft-mpi PRIVATE shim/bare)
endif()
