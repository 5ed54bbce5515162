/* What a format's reader and writer are given. Each format defines one weft_file_format, and
 * formats/registry.c lists them. */
#pragma once

#include "archive/archive.h"
#include "archive/builder.h"
#include "formats/kit/input.h"
#include "formats/kit/sink.h"

/* Limits for every reader, far above real use. */
enum {
	WEFT_DEEPEST_NESTING = 1 << 18,
	WEFT_MOST_LOCATIONS = 1 << 22,
};

/* Of a time's distance from 0, in nanoseconds: 73 years. Sums of a few cannot overflow. */
#define WEFT_FURTHEST_TIME (INT64_C(1) << 61)

struct weft_read_options {
	int64_t time_unit_ns; /* for a format that names none; 0 leaves it to the reader */
};

/* Once the reader has returned, with all its writers closed, the builder is finished for it. */
struct weft_import {
	struct weft_input *input;
	struct weft_read_options options;
	struct weft_builder *builder; /* whose tick is a nanosecond */
	struct weft_overview
		facts; /* as for weft_builder_finish(); `format` and `complete` are set */
	const struct weft_file_format *format;
	const char *archive_path;
};

/* Gives the import an empty builder and rewinds its input, for a reader that has met something
 * which needs another way through. Its writers must be closed. */
bool weft_import_restart(struct weft_import *import, GError **error);

/* Marks the trace as incomplete, and says why. */
void weft_import_lacks(struct weft_import *import, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Warns of how often a file had some flaw, unless that is never. */
void weft_warn_of(struct weft_builder *builder, const char *what, int64_t count);

struct weft_export {
	const struct weft_archive *archive;
	const char *path;
	struct weft_sink
		*sink;  /* which is committed for the writer; NULL for a format of many files */
	GArray *losses; /* of weft_loss */
};

struct weft_loss {
	const char *what;
	int64_t count;
};

/* Notes what the format cannot hold. `what` is a constant text in the plural, such as "counter
 * samples"; counts of the same text add up. Count in the writer, rather than call for each record.
 */
void weft_export_lose(struct weft_export *export, const char *what, int64_t count);

struct weft_file_format {
	const char *name;   /* as `weft info` gives it */
	const char *ending; /* of the files that it writes, with the dot; or NULL */
	bool has_many_files;
	/* Looks at the input's head. */
	bool (*recognise)(const struct weft_input *input);
	bool (*read)(struct weft_import *import, GError **error);
	bool (*write)(struct weft_export *export, GError **error);
};
