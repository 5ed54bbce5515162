/* What the parts of the reader share. read.c takes the lines; shapes.c and definitions.c learn from
 * some; records.c decodes the others; and replay.c and links.c turn those into rows, at once or, if
 * the file is out of order, after sorting. */
#pragma once

#include "archive/message_writer.h"
#include "archive/track_writer.h"
#include "formats/kit/format.h"
#include "formats/paje/syntax.h"
#include "formats/paje/words.h"

enum paje_producer {
	PAJE_ANY_PRODUCER,
	PAJE_STARPU,
	PAJE_EZTRACE,
	PAJE_WEFT,
};

/* What is counted for a warning. */
enum paje_oddity {
	PAJE_UNKNOWN_RECORDS,
	PAJE_SURPLUS_VALUES,
	PAJE_HOMELESS_VALUES,
	PAJE_BAD_COLOURS,
	PAJE_DECIMAL_COMMAS,
	PAJE_EMPTY_POPS,
	PAJE_TWIN_CONTAINERS,
	PAJE_BACKWARD_LINKS,
	PAJE_HALF_LINKS,
	/* These make the trace incomplete. */
	PAJE_LACKS,
	PAJE_FURTHER_FILES = PAJE_LACKS,
	PAJE_OPEN_STATES,
	PAJE_OPEN_LINKS,
	PAJE_OPEN_CONTAINERS,
	PAJE_ODDITIES,
};

/* A field that becomes an attribute. */
struct paje_extra {
	char *name;
	uint32_t position;
	enum paje_field meaning; /* PAJE_SIZE and PAJE_TAG matter */
	bool is_string, is_hex, is_looked_up;
	uint32_t keys[WEFT_VALUE_TYPES]; /* WEFT_NONE until used */
	const struct weft_key *stated;   /* by a note */
};

/* What an %EventDef declares. */
struct paje_shape {
	enum paje_kind kind;
	uint32_t fields;
	uint8_t positions[PAJE_FIELDS]; /* among a line's words, or 0 */
	GArray *extras;
};

struct paje_type {
	char *alias, *name;
	weft_text text;
	uint32_t colour;
	GHashTable *values;      /* NULL until it has one */
	GHashTable *state_types; /* of a container type, by name; NULL until it has one */
	struct weft_key row;     /* of a variable */
	uint32_t key;            /* WEFT_NONE until used */
	bool has_tags_in_keys;
};

struct paje_value {
	struct weft_region row;
	uint32_t region, place; /* WEFT_NONE until used */
	bool is_blank;          /* stands for a message that has no name */
	bool is_half_a_transfer;
	int64_t bytes; /* what the name of a link says, or 0 */
	int32_t tag;
};

struct paje_site {
	uint32_t index;
	uint32_t place; /* of the value that was used here last */
	const struct paje_value *value;
};

struct paje_span {
	int64_t number; /* or WEFT_NO_SPAN */
	uint32_t place;
};

/* A container's stack of one state type, or one of its variables. */
struct paje_strand {
	struct paje_container *container;
	const struct paje_type *type;
	union {
		struct {
			struct weft_track_writer writer;
			struct weft_stream attributes;
			struct paje_strand *earlier_track;
			bool rests_on_set; /* its lowest state needs no pop */
			bool has_just_left;
			struct paje_span left; /* the last to end, at writer.track.end */
		};
		struct {
			union weft_value value;
			bool changed;
			struct paje_strand *next_changed;
		};
	};
};

struct paje_container {
	int64_t now;                      /* of its last record */
	struct paje_strand *recent;       /* the one used last */
	struct paje_strand *first, *last; /* of its tracks */
	struct paje_strand *changed,
		*last_changed;         /* variables that have no sample for `now` yet */
	struct paje_tie *ties;         /* ends of links at `now` that have no span yet */
	GArray *awaited;               /* a heap of references to spans still to come, or NULL */
	struct paje_container *parent; /* NULL for the root */
	struct weft_location row;      /* but for its life, which is settled last */
	uint32_t location;             /* WEFT_NONE while the root holds nothing */
	const char *alias;
	uint32_t threads;
	bool is_forsaken, is_destroyed; /* its destruction has been read, and replayed */
	struct weft_stream events, event_attributes, samples, gaps;
};

struct paje_half {
	const struct paje_container *holder;
	int64_t bytes;
	int32_t tag;
	bool has_bytes, has_tag;
	bool is_alone;
	uint32_t region, communicator, peer;
	struct weft_calls calls; /* in Weft's own files */
};

/* Something that happens to a container. Its attributes and key are in the reader. */
struct paje_record {
	int64_t time;
	uint64_t line;
	struct paje_container *container;
	const struct paje_type *type;
	enum paje_kind kind;
	uint32_t attribute_count;
	union {
		uint32_t place;
		union weft_value number;
		struct paje_pop {
			int64_t idle;
			uint32_t calls, flags;
		} pop;
		struct weft_gap gap;
		struct paje_half half;
		struct weft_collective collective;
	};
};

enum {
	PAJE_RECENT_BITS = 12
};

struct paje_reader {
	struct weft_import *import;
	struct weft_builder *builder;
	GError *error; /* the first */
	enum paje_producer producer;
	int exponent;       /* a unit of time is this power of 10 ns */
	bool is_disordered; /* a record came after a later one of its container */
	int64_t end;        /* the latest time */
	int64_t oddities[PAJE_ODDITIES];

	/* The line in hand. */
	struct paje_word words[PAJE_MOST_WORDS];
	uint32_t word_count;
	struct paje_shape *shape;
	struct weft_attribute attributes[PAJE_MOST_FIELDS];
	const char *key;

	struct paje_shape *draft; /* between %EventDef and %EndEventDef */
	GHashTable *shapes, *types[PAJE_TYPE_KINDS], *containers, *sites, *stated_keys;
	struct paje_recent {
		uint64_t head;
		const GHashTable *table;
		void *item;
	} recent[1 << PAJE_RECENT_BITS];
	GStringChunk *texts;
	GPtrArray *further_files; /* their names */
	GPtrArray *owned, *owned_tables, *owned_extras;

	struct paje_container *root;
	GPtrArray *locations; /* their containers */
	GHashTable *strands;
	GByteArray *halves_of_transfers; /* by place: calls such as MPI_Isend and MPI_Wait */

	GHashTable *links; /* those with one half so far */
	struct weft_message_writer messages;
	struct weft_stream unmatched[2], collectives, link_attributes;
	uint32_t attributed_links, communicators;
	int64_t message_bytes;
};

/* ---- fields.c: the line in hand. On failure these note the error, and give a harmless value. */

void weft_paje_fail(struct paje_reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline struct paje_word *paje_word(struct paje_reader *reader, enum paje_field field)
{
	uint8_t position = reader->shape->positions[field];

	return position ? &reader->words[position] : NULL;
}

/* "" if there is no such field. */
const char *weft_paje_string(struct paje_reader *reader, enum paje_field field);
const char *weft_paje_unquote(const struct paje_reader *reader, const char *word);
weft_text weft_paje_text(struct paje_reader *reader, enum paje_field field);
int64_t weft_paje_time(struct paje_reader *reader, enum paje_field field);
int64_t weft_paje_integer(struct paje_reader *reader, enum paje_field field, int64_t least,
			  int64_t most, int64_t absent);
/* Below `count`; or WEFT_NONE, for -1 and for no such field. */
uint32_t weft_paje_index(struct paje_reader *reader, enum paje_field field, uint32_t count);
uint32_t weft_paje_colour(struct paje_reader *reader, uint32_t absent);
union weft_value weft_paje_number(struct paje_reader *reader, const struct paje_word *word,
				  enum weft_value_type type);

/* Zeroed, and freed with the reader. */
void *weft_paje_allocate(struct paje_reader *reader, size_t size);
GHashTable *weft_paje_table_new(struct paje_reader *reader);

static inline struct paje_recent *paje_recent(struct paje_reader *reader, const GHashTable *table,
					      const struct paje_word *word)
{
	return &reader->recent[(word->head + (uintptr_t)table) * 0x9e3779b97f4a7c15U >>
			       (64 - PAJE_RECENT_BITS)];
}

/* Most aliases are short, and are then found without reading their text again. */
static inline void *paje_find(struct paje_reader *reader, GHashTable *table,
			      const struct paje_word *word)
{
	if (word->length > sizeof word->head)
		return g_hash_table_lookup(table, word->text);

	struct paje_recent *recent = paje_recent(reader, table, word);

	if (G_UNLIKELY(recent->head != word->head || recent->table != table))
		*recent = (struct paje_recent){word->head, table,
					       g_hash_table_lookup(table, word->text)};
	return recent->item;
}

void weft_paje_put(struct paje_reader *reader, GHashTable *table, const struct paje_word *word,
		   void *item);

/* ---- shapes.c */

/* `line` is what follows the %. */
void weft_paje_declare(struct paje_reader *reader, char *line, size_t length);

/* ---- definitions.c */

void weft_paje_define_root(struct paje_reader *reader);
void weft_paje_define(struct paje_reader *reader);
void weft_paje_define_value(struct paje_reader *reader, enum paje_field type_field);
void weft_paje_locate(struct paje_reader *reader, struct paje_container *container);
void weft_paje_fail_unknown(struct paje_reader *reader, enum paje_field field, const char *what);
struct paje_value *weft_paje_first_use(struct paje_reader *reader, struct paje_type *type);

/* ---- producers.c */

/* Looks for a producer's mark in the definition in hand. */
void weft_paje_detect_producer(struct paje_reader *reader);
void weft_paje_choose_unit(struct paje_reader *reader);

/* Gives the container being created its kind, rank and thread. */
void weft_paje_identify(struct paje_reader *reader, const struct paje_type *type,
			struct paje_container *container);
void weft_paje_interpret(const struct paje_reader *reader, const char *alias, const char *name,
			 struct paje_value *value);
void weft_paje_tag_in_key(const char *key, int32_t *tag);

/* ---- notes.c: what only Weft's own files have */

void weft_paje_take_note(struct paje_reader *reader);
void weft_paje_restore_location(struct paje_reader *reader, struct paje_container *container);
void weft_paje_restore_tracks(struct paje_reader *reader, struct paje_container *container);
void weft_paje_restore_value(struct paje_reader *reader, struct paje_value *value);
void weft_paje_restore_pop(struct paje_reader *reader, struct paje_pop *pop);
void weft_paje_restore_half(struct paje_reader *reader, struct paje_record *record);
void weft_paje_restore_gap(struct paje_reader *reader, struct paje_record *record);
void weft_paje_restore_collective(struct paje_reader *reader, struct paje_record *record,
				  uint32_t region);

/* ---- records.c, attributes.c */

void weft_paje_decode(struct paje_reader *reader, struct paje_record *record);

/* Takes the size and tag into `half`, unless that is NULL. Returns the count of the others. */
uint32_t weft_paje_decode_extras(struct paje_reader *reader, struct paje_half *half);

/* ---- replay.c */

GHashTable *weft_paje_strands_new(void);
struct paje_strand *weft_paje_strand(struct paje_reader *reader, struct paje_container *container,
				     const struct paje_type *type, bool is_track);
void weft_paje_replay(struct paje_reader *reader, const struct paje_record *record);
void weft_paje_add_attributes(const struct paje_reader *reader, const struct paje_record *record,
			      struct weft_stream *stream, int64_t subject);
void weft_paje_close_containers(struct paje_reader *reader);

/* ---- links.c */

void weft_paje_open_links(struct paje_reader *reader);
void weft_paje_add_half(struct paje_reader *reader, const struct paje_record *record);
void weft_paje_add_collective(struct paje_reader *reader, const struct paje_record *record);

/* Ties a container's loose ends to spans. Call it before its time moves on, and before its first
 * track changes: by leaving a state, by `entering` a place, or both. */
void weft_paje_tie(struct paje_reader *reader, struct paje_container *container, bool leaving,
		   uint32_t entering);

/* Settles the references to spans that have come and, if `finally`, to those that have not. */
void weft_paje_release(struct paje_reader *reader, struct paje_container *container, bool finally);
void weft_paje_close_links(struct paje_reader *reader);
