/* The tables of `weft dump`: for each kind of record, its columns and how to fill them. */
#pragma once

#include "analysis/calls.h"
#include "analysis/names.h"
#include "analysis/selection.h"
#include "archive/cursor.h"
#include "table/table.h"

struct weft_lister {
	const struct weft_archive *archive;
	const struct weft_selection *selection;
	struct weft_names *names;
	struct weft_call_finder *places;
	struct weft_table_writer *table;
};

struct weft_listing {
	const struct weft_column *columns;
	size_t column_count;
	/* Returns false, perhaps without an error, if it stopped early. */
	bool (*write_rows)(const struct weft_lister *lister, GError **error);
};

extern const struct weft_listing weft_span_listing, weft_event_listing, weft_counter_listing;
extern const struct weft_listing weft_message_listing, weft_unmatched_listing;
extern const struct weft_listing weft_collective_listing, weft_communicator_listing;

/* To standard output. On damage the rows before it have been printed. */
bool weft_listing_print(const struct weft_listing *listing, const struct weft_archive *archive,
			const struct weft_selection *selection, enum weft_format format,
			GError **error);

/* ---- For the listings ---- */

/* Over the selected window. */
struct weft_cursor *weft_lister_open(const struct weft_lister *lister, enum weft_table table,
				     uint32_t owner);

#define WEFT_LOCATION_COLUMNS                                                                      \
	{"rank", NULL, WEFT_STYLE_NUMBER}, {"thread", NULL, WEFT_STYLE_NUMBER},                    \
	{                                                                                          \
		"location", "location", WEFT_STYLE_NAME                                            \
	}

/* Fills those three. */
void weft_lister_put_location(const struct weft_lister *lister, uint32_t location);

/* Blank for WEFT_NONE. */
void weft_lister_put_region(const struct weft_lister *lister, uint32_t region);

/* Fills two columns: its number and its name. */
void weft_lister_put_communicator(const struct weft_lister *lister, uint32_t index);
