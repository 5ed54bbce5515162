pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

add_library(weft_launch STATIC child.c claim.c command.c environment.c filters.c openmpi.c
            probes.c run.c)
target_link_libraries(weft_launch PUBLIC weft_analysis weft_formats weft_journal
                                  PRIVATE PkgConfig::LIBELF)
