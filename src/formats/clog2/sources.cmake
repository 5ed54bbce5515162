target_sources(weft_formats PRIVATE
  clog2/blocks.c clog2/catalogue.c clog2/colours.c clog2/format.c clog2/known.c clog2/legend.c
  clog2/locations.c clog2/payload.c clog2/read.c clog2/rehearsal.c clog2/replay.c clog2/roster.c
  clog2/scan.c clog2/seating.c clog2/traffic.c clog2/write.c)
