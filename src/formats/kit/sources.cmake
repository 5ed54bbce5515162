target_sources(weft_formats PRIVATE
  kit/errand.c kit/format.c kit/input.c kit/progress.c kit/sink.c kit/sorter.c kit/transits.c kit/walk.c)
target_sources(weft_formats PRIVATE kit/mpi_names.c kit/usage.c kit/window.c)
target_sources(weft_formats PRIVATE kit/losses.c kit/texts.c)
