/* The names inside a trace folder, and the settings that `weft record` passes to the recorder. */
#pragma once

/* Holds the run's identity as one line. A `weft record` keeps a shared flock on it while it
 * waits, or leaves that to the command that it becomes. */
#define WEFT_RUN_FILE "run"

/* A process writes journals/HOST/UNIQUE.log and, on a local file system, maps UNIQUE.live. */
#define WEFT_JOURNALS_FOLDER "journals"
#define WEFT_LOG_SUFFIX ".log"
#define WEFT_LIVE_SUFFIX ".live"

/* Once packed, the folder holds this file alone. */
#define WEFT_ARCHIVE_FILE "trace.weft"

/* The trace folder's absolute path. Nothing is recorded without it. */
#define WEFT_FOLDER_VARIABLE "WEFT_FOLDER"

/* "private" keeps the buffers in memory, as on a file system that is unfit for mapping. */
#define WEFT_BUFFERS_VARIABLE "WEFT_BUFFERS"

/* Filters. Patterns have * and ?, and are separated by commas; ranks are like 0,2,4-7. */
#define WEFT_INCLUDE_VARIABLE "WEFT_INCLUDE"
#define WEFT_EXCLUDE_VARIABLE "WEFT_EXCLUDE"
#define WEFT_RANKS_VARIABLE "WEFT_RANKS"
