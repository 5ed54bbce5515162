#include "formats/kit/walk.h"

#include "archive/cursor.h"
#include "archive/heap.h"
#include "archive/outline.h"
#include "formats/kit/progress.h"
#include "formats/kit/transits.h"

enum {
	PROGRESS_MOMENTS = 65536
};

struct open_span {
	struct weft_span span;
	int64_t number;
};

/* One of a location's tables. */
struct source {
	enum weft_table table;
	uint32_t owner;
	struct weft_cursor *rows, *attributes; /* the second may be NULL */
	const void *row;                       /* the next, or NULL */
	const struct weft_attribute *attribute;
	GArray *open; /* of a track */
};

struct walk {
	const struct weft_archive *archive;
	unsigned wanted;
	weft_moment_sink *sink;
	void *context;
	uint32_t location;
	GArray *sources, *turns, *attributes;
	struct weft_sorter *transits;
	const struct weft_sorted *transit; /* the next, or NULL */
	GPtrArray *held;                   /* copies of transits that wait for inner calls to end */
	int64_t rows, all_rows;
};

static inline void give(const struct walk *walk, struct weft_moment *moment)
{
	moment->location = walk->location;
	if (walk->wanted & 1U << moment->kind)
		walk->sink(walk->context, moment);
}

static inline const struct open_span *leaving(const struct source *source)
{
	const struct weft_span *next = source->row;
	guint depth = source->open ? source->open->len : 0;

	return depth > 0 && (!next || next->depth < depth)
		       ? &g_array_index(source->open, struct open_span, depth - 1)
		       : NULL;
}

/* False if the source has nothing more. All rows begin with their time. */
static inline bool next_time(const struct source *source, int64_t *time)
{
	const struct open_span *open = leaving(source);

	if (open || source->row)
		*time = open ? open->span.end : *(const int64_t *)source->row;
	return open || source->row;
}

static void gather_attributes(struct walk *walk, struct source *source, struct weft_moment *moment)
{
	g_array_set_size(walk->attributes, 0);
	for (; source->attribute && source->attribute->subject <= moment->number;
	     source->attribute = weft_cursor_next(source->attributes))
		if (source->attribute->subject == moment->number)
			g_array_append_vals(walk->attributes, source->attribute, 1);
	moment->attributes = (const void *)walk->attributes->data;
	moment->attribute_count = walk->attributes->len;
}

static void step(struct walk *walk, struct source *source)
{
	static const enum weft_moment_kind kinds[] = {[WEFT_SPANS] = WEFT_MOMENT_ENTER,
						      [WEFT_EVENTS] = WEFT_MOMENT_EVENT,
						      [WEFT_SAMPLES] = WEFT_MOMENT_SAMPLE,
						      [WEFT_GAPS] = WEFT_MOMENT_GAP};
	const struct open_span *open = leaving(source);

	if (open) {
		give(walk, &(struct weft_moment){.kind = WEFT_MOMENT_LEAVE,
						 .time = open->span.end,
						 .track = source->owner,
						 .number = open->number,
						 .span = &open->span});
		source->open->len--;
		return;
	}

	struct weft_moment moment = {.kind = kinds[source->table],
				     .time = *(const int64_t *)source->row,
				     .track = source->owner,
				     .number = weft_cursor_number(source->rows),
				     .span = source->row};

	if (source->attribute && source->attribute->subject <= moment.number)
		gather_attributes(walk, source, &moment);
	give(walk, &moment);
	if (source->open)
		g_array_append_vals(source->open, &(struct open_span){*moment.span, moment.number},
				    1);
	source->row = weft_cursor_next(source->rows);
	if (++walk->rows % PROGRESS_MOMENTS == 0)
		weft_progress("converting",
			      (double)walk->rows / (double)MAX(walk->all_rows, walk->rows));
}

static void give_transit(const struct walk *walk, const struct weft_sorted *record)
{
	const struct weft_transit *transit = (const void *)record->bytes;

	give(walk, &(struct weft_moment){.kind = transit->kind,
					 .time = record->key.second,
					 .matched = transit->matched,
					 .number = transit->number,
					 .message = &transit->message,
					 .attributes = transit->attributes,
					 .attribute_count = (record->size - sizeof *transit) /
							    sizeof *transit->attributes});
}

static inline int64_t call_of(const struct weft_sorted *transit)
{
	return WEFT_TRANSIT_SPAN(transit->key.third);
}

/* The track whose spans a transit names, or NULL. */
static inline struct source *calls_of(const struct walk *walk, const struct weft_sorted *transit)
{
	struct source *first = (struct source *)walk->sources->data;

	return call_of(transit) != WEFT_NO_SPAN && walk->sources->len > 0 && first->open ? first
											 : NULL;
}

static inline bool awaits_call(const struct source *calls, const struct weft_sorted *transit)
{
	int64_t time;

	return calls->row && weft_cursor_number(calls->rows) <= call_of(transit) &&
	       next_time(calls, &time) && time <= transit->key.second;
}

/* A call inside the transit's own has yet to end, at this very time. */
static inline bool is_covered(const struct source *calls, const struct weft_sorted *transit)
{
	if (calls->open->len == 0)
		return false;

	const struct open_span *inner =
		&g_array_index(calls->open, struct open_span, calls->open->len - 1);

	return inner->number > call_of(transit) && inner->span.end <= transit->key.second;
}

/* Transits of one time come outermost first, but each must be given while its call is innermost. */
static void take_transit(struct walk *walk)
{
	const struct weft_sorted *record = walk->transit;
	struct source *calls = calls_of(walk, record);

	if (calls && awaits_call(calls, record)) {
		step(walk, calls);
		return;
	}
	if (calls && is_covered(calls, record))
		g_ptr_array_add(walk->held, g_memdup2(record, sizeof *record + record->size));
	else
		give_transit(walk, record);
	walk->transit = weft_sorter_next(walk->transits);
}

static void release_transits(struct walk *walk)
{
	const struct source *calls = (const void *)walk->sources->data;
	guint first = walk->held->len;

	while (first > 0 && !is_covered(calls, walk->held->pdata[first - 1]))
		first--;
	for (guint i = first; i < walk->held->len; i++)
		give_transit(walk, walk->held->pdata[i]);
	g_ptr_array_set_size(walk->held, (int)first);
}

static void merge_sources(struct walk *walk)
{
	for (guint i = 0; i < walk->sources->len; i++)
		weft_heap_push(
			walk->turns,
			(struct weft_heap_entry){WEFT_EARLIEST, i,
						 &g_array_index(walk->sources, struct source, i)});
	for (;;) {
		struct weft_heap_entry *turn = weft_heap_top(walk->turns);
		bool transits = walk->transit && walk->transit->key.first == walk->location;
		int64_t time;

		if (G_UNLIKELY(walk->held->len > 0))
			release_transits(walk);
		/* A turn's time is brought up to date only once it is at the top. */
		if (turn && !next_time(turn->item, &time)) {
			weft_heap_pop(walk->turns);
		} else if (turn && time > turn->key && walk->turns->len > 1) {
			turn->key = time;
			weft_heap_settle(walk->turns);
		} else if (transits && (!turn || walk->transit->key.second <= time)) {
			take_transit(walk);
		} else if (turn) {
			step(walk, turn->item);
		} else {
			return;
		}
	}
}

static void add_source(struct walk *walk, enum weft_table table, uint32_t owner)
{
	struct source source = {
		.table = table,
		.owner = owner,
		.rows = weft_cursor_open(walk->archive, table, owner, WEFT_EARLIEST, WEFT_LATEST)};

	source.row = weft_cursor_next(source.rows);
	if (table == WEFT_SPANS || table == WEFT_EVENTS) {
		source.attributes = weft_cursor_open(walk->archive,
						     table == WEFT_SPANS ? WEFT_SPAN_ATTRIBUTES
									 : WEFT_EVENT_ATTRIBUTES,
						     owner, WEFT_EARLIEST, WEFT_LATEST);
		source.attribute = weft_cursor_next(source.attributes);
	}
	if (table == WEFT_SPANS)
		source.open = g_array_new(FALSE, FALSE, sizeof(struct open_span));
	g_array_append_val(walk->sources, source);
}

static bool close_sources(struct walk *walk, GError **error)
{
	bool sound = true;

	for (guint i = 0; i < walk->sources->len; i++) {
		struct source *source = &g_array_index(walk->sources, struct source, i);

		sound &= weft_cursor_close(source->rows, sound ? error : NULL);
		if (source->attributes)
			sound &= weft_cursor_close(source->attributes, sound ? error : NULL);
		g_clear_pointer(&source->open, g_array_unref);
	}
	g_array_set_size(walk->sources, 0);
	return sound;
}

static bool walk_location(struct walk *walk, uint32_t track, const uint32_t *next_tracks,
			  GError **error)
{
	const struct weft_location *location = &walk->archive->locations[walk->location];

	give(walk, &(struct weft_moment){.kind = WEFT_MOMENT_BEGIN, .time = location->start});
	for (; track != WEFT_NONE; track = next_tracks[track])
		add_source(walk, WEFT_SPANS, track);
	if (walk->wanted & WEFT_MOMENT(EVENT))
		add_source(walk, WEFT_EVENTS, walk->location);
	if (walk->wanted & WEFT_MOMENT(SAMPLE))
		add_source(walk, WEFT_SAMPLES, walk->location);
	if (walk->wanted & WEFT_MOMENT(GAP))
		add_source(walk, WEFT_GAPS, walk->location);
	merge_sources(walk);
	give(walk, &(struct weft_moment){.kind = WEFT_MOMENT_END, .time = location->end});
	return close_sources(walk, error);
}

bool weft_walk(const struct weft_archive *archive, unsigned wanted, weft_moment_sink *sink,
	       void *context, GError **error)
{
	const struct weft_overview *overview = archive->overview;
	uint32_t locations = archive->counts[WEFT_LOCATIONS];
	struct weft_outline outline = weft_outline_make(archive);
	g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
	g_autoptr(GArray) turns = weft_heap_new();
	g_autoptr(GArray) attributes = g_array_new(FALSE, FALSE, sizeof(struct weft_attribute));
	g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(g_free);
	struct walk walk = {.archive = archive,
			    .wanted = wanted,
			    .sink = sink,
			    .context = context,
			    .sources = sources,
			    .turns = turns,
			    .attributes = attributes,
			    .transits = weft_sorter_new(),
			    .held = held,
			    .all_rows = (int64_t)((uint64_t)overview->spans + overview->events +
						  overview->counter_samples)};

	bool done = weft_transits_sort(archive, wanted, outline.first_track, walk.transits, error);

	walk.transit = weft_sorter_next(walk.transits);
	for (; done && walk.location < locations; walk.location++)
		done = walk_location(&walk, outline.first_track[walk.location], outline.next_track,
				     error);
	weft_outline_clear(&outline);
	return weft_sorter_close(walk.transits, done ? error : NULL) && done;
}
