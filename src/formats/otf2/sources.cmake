target_sources(weft_formats PRIVATE otf2/format.c otf2/framing.c)

# OTF2's own installation has a pkg-config file too.
pkg_check_modules(OTF2 IMPORTED_TARGET otf2>=3.0)
if(NOT OTF2_FOUND)
  message(STATUS "OTF2 3.0 or later was not found: OTF2 traces will be refused")
  target_sources(weft_formats PRIVATE otf2/absent.c)
  return()
endif()

target_sources(weft_formats PRIVATE otf2/dialect.c otf2/library.c
  otf2/reader/attributes.c otf2/reader/calls.c otf2/reader/collectives.c otf2/reader/communicators.c otf2/reader/membership.c
  otf2/reader/definitions.c otf2/reader/files.c otf2/reader/mpi.c otf2/reader/names.c otf2/reader/notes.c
  otf2/reader/process.c otf2/reader/read.c otf2/reader/stream.c otf2/reader/survey.c
  otf2/reader/threads.c otf2/reader/tree.c otf2/reader/turns.c otf2/reader/windows.c
  otf2/writer/definitions.c otf2/writer/ranks.c otf2/writer/records.c otf2/writer/staging.c
  otf2/writer/transfers.c otf2/writer/tree.c otf2/writer/write.c)
target_link_libraries(weft_formats PRIVATE PkgConfig::OTF2)
