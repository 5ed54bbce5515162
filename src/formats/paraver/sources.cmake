target_sources(weft_formats PRIVATE
  paraver/calls.c paraver/labels.c paraver/layout.c paraver/meanings.c paraver/paraver.c
  paraver/traffic.c)
