target_sources(weft_formats PRIVATE
  journal/accesses.c journal/bridges.c journal/chunks.c journal/clocks.c journal/communicators.c
  journal/handles.c journal/import.c journal/jobs.c journal/journal.c journal/locations.c
  journal/pack.c journal/places.c journal/polls.c journal/replay.c journal/run.c journal/shapes.c
  journal/stack.c journal/strand.c journal/transfers.c journal/verdict.c journal/watch.c)
