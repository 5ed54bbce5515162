if(WEFT_FUZZ)
  add_subdirectory(fuzz)
endif()

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found: the unit tests are left out")
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# weft_unit_test(NAME LIBRARY...) builds test_NAME.c of the calling folder.
function(weft_unit_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
