/* What lies on one location: nesting, lifetimes and stored totals.
 *
 * The totals are summed here by their definition, over whole tracks. The builder's tally, which
 * works block by block, cannot vouch for itself. */
#include "analysis/check/checker.h"

/* A span that is open or, at the bottom, the location's life. */
struct level {
	int64_t free_from, end; /* where the next span inside it may lie */
	uint32_t place;
};

/* Between tracks, the tables are all zero. */
struct walk {
	struct weft_checker *checker;
	struct level *levels;
	uint32_t depth;
	uint32_t *open_places, *open_regions; /* how many spans of each are open */
	struct weft_total *found, *stored;    /* by place */
	GArray *used;                         /* the places in either, perhaps twice */
};

static const char *nesting_fault(const struct weft_span *span, const struct level *around)
{
	if (span->end > around->end)
		return span->depth > 0 ? "ends after the span around it"
				       : "ends after its location";
	if (span->start < around->free_from)
		return "starts before its location, its parent, or the end of the span before it";
	if (span->calls == 0 || span->idle < 0 || span->idle > span->end - span->start)
		return "has an impossible count of calls or idle time";
	return NULL;
}

static void leave_to(struct walk *walk, uint32_t depth)
{
	for (; walk->depth > depth; walk->depth--) {
		uint32_t place = walk->levels[walk->depth].place;

		walk->open_places[place]--;
		walk->open_regions[walk->checker->archive->places[place].region]--;
	}
}

static void enter(struct walk *walk, const struct weft_span *span)
{
	struct weft_total *total = &walk->found[span->place];
	struct level *around = &walk->levels[walk->depth++];
	int64_t busy = span->end - span->start - span->idle;

	if (total->calls == 0)
		g_array_append_val(walk->used, span->place);
	total->calls += span->calls;
	total->exclusive += busy;
	if (walk->open_places[span->place]++ == 0)
		total->inclusive += busy;
	if (walk->open_regions[walk->checker->archive->places[span->place].region]++ == 0)
		total->region_inclusive += busy;
	if (span->depth > 0)
		walk->found[around->place].exclusive -= busy;
	around[0].free_from = span->end;
	around[1] = (struct level){span->start, span->end, span->place};
}

static bool check_spans(struct walk *walk, uint32_t index, GError **error)
{
	struct weft_checker *checker = walk->checker;
	const struct weft_track *track = &checker->archive->tracks[index];
	const struct weft_location *location = &checker->archive->locations[track->location];
	const char *name = weft_checker_name(checker, track->location);
	struct weft_cursor *cursor = weft_checker_open(checker, WEFT_SPANS, index);
	int64_t count = 0;

	/* The cursor makes sure that depths are below `levels`. */
	walk->levels = g_renew(struct level, walk->levels, (size_t)track->levels + 1);
	walk->levels[0] = (struct level){location->start, location->end, WEFT_NONE};
	for (const struct weft_span *span; (span = weft_cursor_next(cursor)); count++) {
		leave_to(walk, span->depth);

		const char *fault = span->depth > walk->depth
					    ? "has no span around it"
					    : nesting_fault(span, &walk->levels[walk->depth]);

		if (!weft_checker_expect(checker, WEFT_CHECK_NESTING, !fault))
			weft_checker_fault(checker, WEFT_CHECK_NESTING, "%s: span %" PRId64 " %s",
					   name, count, fault);
		if (span->depth == walk->depth)
			enter(walk, span);
		checker->counted.calls += span->calls;
	}
	leave_to(walk, 0);
	checker->counted.spans += count;
	if (!weft_checker_expect(checker, WEFT_CHECK_TOTALS, count == track->spans))
		weft_checker_fault(checker, WEFT_CHECK_TOTALS,
				   "%s: %" PRId64 " spans are declared and %" PRId64 " stored",
				   name, track->spans, count);
	return weft_cursor_close(cursor, error);
}

static bool check_totals(struct walk *walk, uint32_t track, GError **error)
{
	struct weft_checker *checker = walk->checker;
	const char *name = weft_checker_name(checker, checker->archive->tracks[track].location);
	struct weft_cursor *cursor = weft_checker_open(checker, WEFT_TRACK_TOTALS, track);

	for (const struct weft_total *total; (total = weft_cursor_next(cursor));) {
		weft_total_add(&walk->stored[total->place], total);
		if (walk->found[total->place].calls == 0)
			g_array_append_val(walk->used, total->place);
	}
	for (guint i = 0; i < walk->used->len; i++) {
		uint32_t place = g_array_index(walk->used, uint32_t, i);

		weft_checker_compare_totals(checker, name, place, &walk->stored[place],
					    &walk->found[place]);
		weft_total_add(&checker->run_totals[place], &walk->found[place]);
		walk->stored[place] = walk->found[place] = (struct weft_total){0};
	}
	g_array_set_size(walk->used, 0);
	return weft_cursor_close(cursor, error);
}

/* Events and samples both begin with their time. */
static bool check_instants(struct weft_checker *checker, enum weft_table table, uint32_t index,
			   int64_t *count, GError **error)
{
	const struct weft_location *location = &checker->archive->locations[index];
	struct weft_cursor *cursor = weft_checker_open(checker, table, index);

	for (const int64_t *time; (time = weft_cursor_next(cursor)); ++*count)
		if (!weft_checker_expect(checker, WEFT_CHECK_NESTING,
					 *time >= location->start && *time <= location->end))
			weft_checker_fault(
				checker, WEFT_CHECK_NESTING,
				"%s: the %s at %" PRId64 " ns lies outside its location's life",
				weft_checker_name(checker, index),
				table == WEFT_EVENTS ? "event" : "counter sample", *time);
	return weft_cursor_close(cursor, error);
}

bool weft_check_tracks(struct weft_checker *checker, GError **error)
{
	const uint32_t *counts = checker->archive->counts;
	g_autofree uint32_t *open_places = g_new0(uint32_t, counts[WEFT_PLACES]);
	g_autofree uint32_t *open_regions = g_new0(uint32_t, counts[WEFT_REGIONS]);
	g_autofree struct weft_total *found = g_new0(struct weft_total, counts[WEFT_PLACES]);
	g_autofree struct weft_total *stored = g_new0(struct weft_total, counts[WEFT_PLACES]);
	g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	struct walk walk = {checker, NULL, 0, open_places, open_regions, found, stored, used};
	bool sound = true;

	checker->run_totals = g_new0(struct weft_total, counts[WEFT_PLACES]);
	for (uint32_t i = checker->part; sound && i < counts[WEFT_TRACKS]; i += checker->parts)
		sound = check_spans(&walk, i, error) && check_totals(&walk, i, error);
	for (uint32_t i = checker->part; sound && i < counts[WEFT_LOCATIONS]; i += checker->parts)
		sound = check_instants(checker, WEFT_EVENTS, i, &checker->counted.events, error) &&
			check_instants(checker, WEFT_SAMPLES, i, &checker->counted.counter_samples,
				       error);
	g_free(walk.levels);
	return sound;
}
