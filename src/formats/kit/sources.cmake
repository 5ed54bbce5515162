target_sources(weft_formats PRIVATE
  kit/errand.c kit/format.c kit/input.c kit/lane.c kit/losses.c kit/mpi_names.c kit/progress.c
  kit/sink.c kit/sorter.c kit/transits.c kit/usage.c kit/walk.c kit/window.c)
