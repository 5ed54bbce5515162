add_library(archive_fixture STATIC fixture.c)
target_link_libraries(archive_fixture PUBLIC weft_archive PkgConfig::CMOCKA)

foreach(name codec spans matcher damage)
  weft_unit_test(${name} archive_fixture m)
endforeach()
