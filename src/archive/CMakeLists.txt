pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libzstd zlib)

add_library(weft_archive STATIC
  archive.c builder.c codec.c columns.c cursor.c error.c finish.c heap.c io.c matcher.c
  message_writer.c mix.c outline.c output.c parallel.c post.c precedence.c pyramid_writer.c races.c scan.c schema.c slabs.c spans.c spool.c
  store.c stream.c summariser.c tally.c track_writer.c
  digest.c digester.c runs.c series.c series_writer.c stretches.c
  bins.c pyramid_reader.c
  clocks/align.c clocks/pair.c clocks/repair.c clocks/slack.c)
target_link_libraries(weft_archive PUBLIC PkgConfig::GLIB Threads::Threads m
                                   PRIVATE PkgConfig::COMPRESSION)
