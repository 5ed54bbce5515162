/* What one process's journal says of the process, short of its events. */
#pragma once

#include "formats/journal/chunks.h"
#include "journal/definitions.h"

enum weft_life {
	WEFT_LIFE_OVER,
	WEFT_LIFE_RUNNING,
	WEFT_LIFE_UNKNOWN, /* on another host, and it has not said that it exited */
};

struct weft_journal_thread {
	const struct weft_chunk_entry *chunks;
	uint32_t chunk_count;
	bool is_main;
	const char *name;
	uint32_t location, track; /* set by weft_locations_add() */
};

struct weft_journal {
	char *stem;
	struct weft_chunk_list chunks;
	GByteArray *definitions; /* which the pointers below lead into */
	enum weft_life life;

	const struct weft_process_definition *process; /* NULL if even that is lost */
	const char *command;
	const struct weft_rank_definition *rank; /* NULL unless MPI got started */
	const struct weft_exit_definition *exit;
	bool finalized;
	const char *filters[WEFT_FILTER_RANKS + 1]; /* NULL where not in force */
	bool excluded;
	GPtrArray *names;   /* by id; NULL where lost */
	GPtrArray *modules; /* weft_module_definitions, likewise */
	GPtrArray *notes;
	GArray *threads; /* the main one first */

	const struct weft_host_clock *clock; /* set by weft_clocks_fit() */
	uint32_t location, job, world_rank;  /* set by weft_locations_add() */
};

struct weft_journal *weft_journal_open(const char *stem, GError **error);
void weft_journal_free(struct weft_journal *journal);

/* A definition's text follows its fields. */
#define weft_definition_text(fields) ((const char *)((fields) + 1))

/* NULL where the definition was lost. */
static inline const void *weft_journal_defined(const GPtrArray *table, uint64_t id)
{
	return id < table->len ? g_ptr_array_index(table, id) : NULL;
}
