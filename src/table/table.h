/* Writes rows as aligned text, as CSV or as a JSON list of objects, in memory that does not depend
 * on their number. A row is one call for each column, in order, and then weft_table_end_row(). */
#pragma once

#include "archive/archive.h"
#include "text/encode.h"

#include <stdio.h>

/* How a column looks as text. CSV and JSON always have the plain number. */
enum weft_style {
	WEFT_STYLE_NAME, /* to the left; all others are to the right */
	WEFT_STYLE_NUMBER,
	WEFT_STYLE_COUNT,        /* with thousands set apart */
	WEFT_STYLE_DURATION,     /* nanoseconds, rounded and with a unit */
	WEFT_STYLE_SECONDS,      /* nanoseconds, exactly */
	WEFT_STYLE_MICROSECONDS, /* nanoseconds, exactly */
};

struct weft_column {
	const char *name;    /* in CSV and JSON; NULL leaves it out there */
	const char *heading; /* as text; NULL leaves it out there */
	enum weft_style style;
};

struct weft_table_writer;

/* `columns` must outlive the writer. */
struct weft_table_writer *weft_table_open(FILE *stream, enum weft_format format,
					  const struct weft_column *columns, size_t count);

/* Frees the writer, and fails if it could not write. A table that is not `whole` gets no closing
 * bracket, so that no JSON reader takes it for the whole. */
bool weft_table_close(struct weft_table_writer *table, bool whole, GError **error);

/* False once writing has failed. */
bool weft_table_end_row(struct weft_table_writer *table);

/* No value: an empty cell, or null. */
void weft_table_blank(struct weft_table_writer *table);
void weft_table_integer(struct weft_table_writer *table, int64_t value);
void weft_table_flag(struct weft_table_writer *table, bool value);

/* A number that is blank where it is WEFT_NONE. */
void weft_table_index(struct weft_table_writer *table, uint32_t value);

/* NULL is blank. */
void weft_table_text(struct weft_table_writer *table, const char *text);

/* The same, but quick for a text that repeats. It must stay unchanged while the writer lives. */
void weft_table_name(struct weft_table_writer *table, const char *text);

/* A value of the type of one of the archive's keys. */
void weft_table_value(struct weft_table_writer *table, const struct weft_archive *archive,
		      uint32_t key, union weft_value value);

/* An object in JSON, and else "KEY=VALUE, KEY=VALUE". A member of a communicator is its world
 * rank, followed by KEY_job unless that is the first job. */
void weft_table_attributes(struct weft_table_writer *table, const struct weft_archive *archive,
			   const struct weft_attribute *attributes, size_t count);
