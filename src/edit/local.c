#include "edit/copier_state.h"

#include "archive/cursor.h"
#include "archive/track_writer.h"

#include <math.h>
#include <stdlib.h>

static struct weft_stream open_stream(const struct weft_copier *copier, enum weft_table table,
				      uint32_t owner)
{
	return weft_stream_open(weft_builder_output(copier->translator.builder), table, owner);
}

static struct weft_cursor *open_cursor(const struct weft_copier *copier, enum weft_table table,
				       uint32_t owner)
{
	return weft_cursor_open(copier->source->archive, table, owner, copier->plan.from,
				copier->plan.to);
}

static void note_number(GArray *numbers, int64_t old, int64_t new)
{
	struct weft_renumbering *last =
		numbers->len ? &g_array_index(numbers, struct weft_renumbering, numbers->len - 1)
			     : NULL;

	if (last && last->old + last->count == old)
		last->count++;
	else
		g_array_append_vals(numbers, &(struct weft_renumbering){old, new, 1}, 1);
}

static int locate_number(const void *key, const void *element)
{
	int64_t old = *(const int64_t *)key;
	const struct weft_renumbering *run = element;

	return old < run->old ? -1 : old - run->old >= run->count;
}

int64_t weft_renumber(const GArray *numbers, int64_t old)
{
	const struct weft_renumbering *run =
		numbers && numbers->len
			? bsearch(&old, numbers->data, numbers->len, sizeof *run, locate_number)
			: NULL;

	return run ? run->new + (old - run->old) : WEFT_NO_SPAN;
}

static int64_t renumber_by(const void *numbers, int64_t old)
{
	return weft_renumber(numbers, old);
}

bool weft_copy_attributes(struct weft_copier *copier, enum weft_table table, uint32_t owner,
			  uint32_t new_owner,
			  int64_t (*renumber)(const void *context, int64_t subject),
			  const void *context, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(copier->source->archive, table, owner, WEFT_EARLIEST, WEFT_LATEST);
	struct weft_stream rows = open_stream(copier, table, new_owner);

	for (const struct weft_attribute *row; (row = weft_cursor_next(cursor));) {
		int64_t subject = renumber(context, row->subject);

		if (subject >= 0)
			*weft_stream_add(&rows, struct weft_attribute) = (struct weft_attribute){
				subject,
				weft_translate_value(&copier->translator, row->key, row->value),
				weft_translate(&copier->translator, WEFT_KEYS, row->key)};
	}
	weft_stream_close(&rows);
	return weft_cursor_close(cursor, error);
}

/* Something that lasts, and only touches the window, is outside it. */
static bool overlaps(const struct weft_copy_plan *plan, int64_t start, int64_t end)
{
	return start == end || plan->from == plan->to || (end > plan->from && start < plan->to);
}

/* When each of its calls came is not known, so an edge takes them in proportion. */
static void add_folded(struct weft_copier *copier, struct weft_track_writer *track,
		       const struct weft_span *span, uint32_t place)
{
	int64_t start = weft_copier_time(copier, span->start),
		end = weft_copier_time(copier, span->end);
	uint32_t calls = span->calls;
	int64_t idle = span->idle / copier->tick_ns;

	if (span->start < copier->plan.from || span->end > copier->plan.to) {
		double share = (double)((end - start) * copier->tick_ns) /
			       (double)(span->end - span->start);

		calls = MAX(1, llround(calls * share));
		idle = MIN(end - start, llround((double)idle * share));
		copier->counts->folds_cut++;
	}
	weft_track_add_folded(track, start, end, place, calls, idle);
}

static void leave_to(const struct weft_copier *copier, struct weft_track_writer *track,
		     GArray *open, uint32_t depth)
{
	while (open->len > 0) {
		const struct weft_span *span =
			&g_array_index(open, struct weft_span, open->len - 1);

		if (span->depth < depth)
			return;
		weft_track_leave(track, weft_copier_time(copier, span->end), span->flags);
		open->len--;
	}
}

static bool copy_track(struct weft_copier *copier, uint32_t index, GArray *numbers, GError **error)
{
	struct weft_translator *translator = &copier->translator;
	const struct weft_track *old = &translator->archive->tracks[index];
	uint32_t added = weft_builder_add(
		translator->builder, WEFT_TRACKS,
		&(struct weft_track){
			.location = weft_translate(translator, WEFT_LOCATIONS, old->location),
			.name = weft_translate(translator, WEFT_STRINGS, old->name)});
	struct weft_track_writer track = weft_track_writer_open(translator->builder, added);
	struct weft_cursor *cursor = open_cursor(copier, WEFT_SPANS, index);
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct weft_span));
	int64_t count = 0;

	for (const struct weft_span *span; (span = weft_cursor_next(cursor));) {
		leave_to(copier, &track, open, span->depth);
		if (!overlaps(&copier->plan, span->start, span->end))
			continue;

		uint32_t place = weft_translate(translator, WEFT_PLACES, span->place);

		note_number(numbers, weft_cursor_number(cursor), count++);
		if (span->calls > 1 || span->idle > 0) {
			add_folded(copier, &track, span, place);
		} else {
			weft_track_enter(&track, weft_copier_time(copier, span->start), place);
			g_array_append_vals(open, span, 1);
		}
	}
	leave_to(copier, &track, open, 0);
	weft_track_writer_close(&track, 0);
	return weft_cursor_close(cursor, error) &&
	       weft_copy_attributes(copier, WEFT_SPAN_ATTRIBUTES, index, added, renumber_by,
				    numbers, error);
}

static bool copy_events(struct weft_copier *copier, uint32_t location, uint32_t added,
			GError **error)
{
	struct weft_cursor *cursor = open_cursor(copier, WEFT_EVENTS, location);
	struct weft_stream rows = open_stream(copier, WEFT_EVENTS, added);
	g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(struct weft_renumbering));
	int64_t count = 0;

	for (const struct weft_event *event; (event = weft_cursor_next(cursor));) {
		note_number(numbers, weft_cursor_number(cursor), count++);
		*weft_stream_add(&rows, struct weft_event) = (struct weft_event){
			weft_copier_time(copier, event->time),
			weft_translate(&copier->translator, WEFT_PLACES, event->place)};
	}
	weft_stream_close(&rows);
	return weft_cursor_close(cursor, error) &&
	       weft_copy_attributes(copier, WEFT_EVENT_ATTRIBUTES, location, added, renumber_by,
				    numbers, error);
}

static void add_sample(struct weft_copier *copier, struct weft_stream *rows,
		       const struct weft_sample *sample)
{
	*weft_stream_add(rows, struct weft_sample) = (struct weft_sample){
		weft_copier_time(copier, sample->time),
		weft_translate_value(&copier->translator, sample->key, sample->value),
		weft_translate(&copier->translator, WEFT_KEYS, sample->key)};
}

/* Each counter enters the window with the value that it had. */
static bool copy_samples(struct weft_copier *copier, uint32_t location, uint32_t added,
			 GError **error)
{
	struct weft_cursor *cursor = weft_cursor_open(copier->source->archive, WEFT_SAMPLES,
						      location, WEFT_EARLIEST, copier->plan.to);
	struct weft_stream rows = open_stream(copier, WEFT_SAMPLES, added);
	g_autoptr(GArray) earlier = g_array_new(FALSE, FALSE, sizeof(struct weft_sample));
	g_autoptr(GHashTable) positions =
		g_hash_table_new(NULL, NULL); /* in `earlier`, plus 1, by key */
	const struct weft_sample *sample = weft_cursor_next(cursor);

	for (; sample && sample->time < copier->plan.from; sample = weft_cursor_next(cursor)) {
		guint position = GPOINTER_TO_UINT(
			g_hash_table_lookup(positions, GUINT_TO_POINTER(sample->key)));

		if (position)
			g_array_index(earlier, struct weft_sample, position - 1) = *sample;
		else
			g_hash_table_insert(
				positions, GUINT_TO_POINTER(sample->key),
				GUINT_TO_POINTER(g_array_append_vals(earlier, sample, 1)->len));
	}
	for (guint i = 0; i < earlier->len; i++)
		add_sample(copier, &rows, &g_array_index(earlier, struct weft_sample, i));
	for (; sample; sample = weft_cursor_next(cursor))
		add_sample(copier, &rows, sample);
	weft_stream_close(&rows);
	return weft_cursor_close(cursor, error);
}

static bool copy_gaps(struct weft_copier *copier, uint32_t location, uint32_t added, GError **error)
{
	struct weft_cursor *cursor = open_cursor(copier, WEFT_GAPS, location);
	struct weft_stream rows = open_stream(copier, WEFT_GAPS, added);

	for (const struct weft_gap *gap; (gap = weft_cursor_next(cursor));)
		if (overlaps(&copier->plan, gap->start, gap->end))
			*weft_stream_add(&rows, struct weft_gap) =
				(struct weft_gap){weft_copier_time(copier, gap->start),
						  weft_copier_time(copier, gap->end), gap->cause};
	weft_stream_close(&rows);
	return weft_cursor_close(cursor, error);
}

bool weft_copy_location(struct weft_copier *copier, uint32_t location, GError **error)
{
	const struct weft_outline *source = copier->source;
	uint32_t added = weft_translate(&copier->translator, WEFT_LOCATIONS, location);

	for (uint32_t track = source->first_track[location]; track != WEFT_NONE;
	     track = source->next_track[track]) {
		g_autoptr(GArray) numbers =
			g_array_new(FALSE, FALSE, sizeof(struct weft_renumbering));

		if (!copy_track(copier, track, numbers, error))
			return false;
		if (track == source->first_track[location])
			g_hash_table_insert(copier->span_numbers, GUINT_TO_POINTER(location),
					    g_array_ref(numbers));
	}
	return copy_events(copier, location, added, error) &&
	       copy_samples(copier, location, added, error) &&
	       copy_gaps(copier, location, added, error);
}
