/* States and events, into spans and events. */
#include "formats/clog2/reading.h"

#include "formats/kit/lane.h"

#include <math.h>
#include <string.h>

#define NANOSECONDS 1000000000

/* The whole seconds go apart, so that the product loses no digit. */
static inline bool to_nanoseconds(struct weft_clog2_reader *reader, double seconds, int64_t offset,
				  int64_t *time)
{
	if (G_LIKELY(fabs(seconds) <= WEFT_FURTHEST_TIME * 1e-9)) {
		int64_t whole = (int64_t)seconds;
		double rest = (seconds - (double)whole) * NANOSECONDS;

		*time = whole * NANOSECONDS + (int64_t)(rest + copysign(0.5, rest)) + offset;
		if (G_LIKELY(ABS(*time) <= WEFT_FURTHEST_TIME))
			return true;
	}
	weft_window_fail(&reader->scan.window, reader->scan.offset,
			 "the time %g is not a number of seconds within 73 years", seconds);
	return false;
}

static struct weft_clog2_track track_of(struct weft_track_writer writer, bool is_lane)
{
	return (struct weft_clog2_track){writer,
					 weft_stream_open(weft_builder_output(writer.builder),
							  WEFT_SPAN_ATTRIBUTES, writer.index),
					 is_lane};
}

static struct weft_clog2_track open_track(struct weft_builder *builder, uint32_t location,
					  weft_text name)
{
	uint32_t index = weft_builder_add(builder, WEFT_TRACKS,
					  &(struct weft_track){.location = location, .name = name});

	return track_of(weft_track_writer_open(builder, index), false);
}

static void close_track(struct weft_clog2_track *track)
{
	if (track->is_lane)
		weft_lane_close(&track->writer, track->writer.track.end);
	else
		weft_track_writer_close(&track->writer, track->writer.track.end);
	weft_stream_close(&track->attributes);
}

static void free_track(void *track)
{
	close_track(track);
	g_free(track);
}

static void open_strand(struct weft_builder *builder, struct weft_clog2_thread *thread)
{
	struct weft_output *output = weft_builder_output(builder);

	g_array_set_size(thread->open, 0);
	thread->strand = g_new(struct weft_clog2_strand, 1);
	*thread->strand = (struct weft_clog2_strand){
		.first = INT64_MAX,
		.now = INT64_MIN,
		.track = open_track(builder, thread->location, 0),
		.frames = g_array_new(FALSE, FALSE, sizeof(struct weft_clog2_frame)),
		.awaited = g_array_new(FALSE, FALSE, sizeof(struct weft_clog2_awaited)),
		.events = weft_stream_open(output, WEFT_EVENTS, thread->location),
		.attributes = weft_stream_open(output, WEFT_EVENT_ATTRIBUTES, thread->location),
		.site = WEFT_NONE};
}

/* On the thread itself, a state's time could count twice towards its name, or towards MPI. */
static struct weft_clog2_track open_aside(struct weft_builder *builder,
					  const struct weft_clog2_thread *thread,
					  const struct weft_clog2_category *state)
{
	struct weft_region region;

	weft_builder_get(builder, WEFT_REGIONS, state->region, &region);
	if (!state->has_namesake && !state->is_mpi)
		return open_track(builder, thread->location, region.name);

	g_autofree char *name = weft_builder_copy_text(builder, region.name);

	return track_of(weft_lane_open(builder, thread->location, name, thread->strand->now), true);
}

static struct weft_clog2_track *track_aside(struct weft_builder *builder,
					    const struct weft_clog2_thread *thread,
					    struct weft_clog2_category *state)
{
	struct weft_clog2_strand *strand = thread->strand;

	if (!strand->aside)
		strand->aside = g_hash_table_new_full(NULL, NULL, NULL, free_track);

	struct weft_clog2_track *track = g_hash_table_lookup(strand->aside, state);

	if (!track) {
		track = g_new(struct weft_clog2_track, 1);
		*track = open_aside(builder, thread, state);
		g_hash_table_insert(strand->aside, state, track);
	}
	return track;
}

static inline uint32_t place_of(struct weft_builder *builder,
				const struct weft_clog2_strand *strand,
				struct weft_clog2_category *category)
{
	if (strand->site == WEFT_NONE)
		return category->place;
	if (!category->places)
		category->places = g_hash_table_new(NULL, NULL);

	void *site = GUINT_TO_POINTER(strand->site);
	uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(category->places, site)) - 1;

	if (place == WEFT_NONE) {
		place = weft_builder_intern(builder, WEFT_PLACES,
					    &(struct weft_place){category->region, strand->site});
		g_hash_table_insert(category->places, site, GUINT_TO_POINTER(place + 1));
	}
	return place;
}

static void unpack(struct weft_clog2_reader *reader, struct weft_clog2_category *category,
		   bool again, const uint8_t *payload, struct weft_stream *attributes,
		   int64_t subject)
{
	struct weft_clog2_unpacker **unpacker = &category->unpackers[again];

	if (!*unpacker)
		*unpacker = weft_clog2_unpacker_new(&reader->payloads, category->format, again);
	weft_clog2_unpack(*unpacker, payload, attributes, subject);
}

static inline void enter(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			 struct weft_clog2_category *state, const uint8_t *payload)
{
	struct weft_builder *builder = reader->import->builder;
	struct weft_clog2_strand *strand = seat->thread->strand;
	struct weft_clog2_opening opening = {
		.state = state,
		.track = state->aside ? track_aside(builder, seat->thread, state) : &strand->track,
		.has_payload = payload};
	struct weft_clog2_frame frame = {.state = state,
					 .span = weft_track_enter(&opening.track->writer,
								  strand->now,
								  place_of(builder, strand, state)),
					 .start = strand->now,
					 .call = WEFT_NONE};
	guint depth = strand->frames->len;

	g_array_append_val(seat->thread->open, opening);
	if (payload)
		unpack(reader, state, false, payload, &opening.track->attributes, frame.span);
	if (state->aside)
		return;
	if (state->is_mpi)
		frame.call = depth;
	else if (depth > 0)
		frame.call = g_array_index(strand->frames, struct weft_clog2_frame, depth - 1).call;
	if (state->pattern != WEFT_NONE)
		weft_clog2_begin_collective(reader, seat, &frame);
	g_array_append_val(strand->frames, frame);
}

static inline struct weft_clog2_category *leave(struct weft_clog2_reader *reader,
						const struct weft_clog2_thread *thread, int place,
						const uint8_t *payload, uint32_t flags)
{
	struct weft_clog2_strand *strand = thread->strand;
	struct weft_clog2_opening opening =
		g_array_index(thread->open, struct weft_clog2_opening, place);
	struct weft_track_writer *writer = &opening.track->writer;

	if (payload)
		unpack(reader, opening.state, opening.has_payload, payload,
		       &opening.track->attributes, writer->open[writer->depth - 1].number);
	weft_track_leave(writer, strand->now, flags);
	g_array_remove_index(thread->open, place);
	if (!opening.state->aside)
		weft_clog2_end_frame(reader, thread,
				     &g_array_index(strand->frames, struct weft_clog2_frame,
						    --strand->frames->len),
				     flags == 0);
	return opening.state;
}

static void mark(struct weft_clog2_reader *reader, struct weft_clog2_strand *strand,
		 struct weft_clog2_category *category, const uint8_t *payload)
{
	if (payload)
		unpack(reader, category, false, payload, &strand->attributes,
		       strand->events.number + strand->events.used);
	*weft_stream_add(&strand->events, struct weft_event) = (struct weft_event){
		strand->now, place_of(reader->import->builder, strand, category)};
}

static inline void take_event(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			      const struct weft_clog2_record *record)
{
	const struct weft_clog2_meaning *meaning =
		weft_clog2_meaning(reader->catalogue, record->event.id);
	const uint8_t *payload =
		record->header.type == WEFT_CLOG2_CARGO_EVENT ? record->event.payload : NULL;
	struct weft_clog2_strand *strand = seat->thread->strand;
	int place =
		meaning->ends ? weft_clog2_find_opening(seat->thread->open, record->event.id) : -1;
	const struct weft_clog2_category *ended =
		place >= 0 ? leave(reader, seat->thread, place, payload, 0) : NULL;

	if (!weft_clog2_starts(meaning, ended)) {
		reader->oddities[WEFT_CLOG2_UNOPENED] += meaning->ends && !ended && !meaning->solo;
	} else if (weft_clog2_is_lone(reader)) {
		mark(reader, strand, meaning->starts, payload);
		reader->oddities[WEFT_CLOG2_LONE_STARTS]++;
	} else {
		enter(reader, seat, meaning->starts, payload);
	}
	if (meaning->solo)
		mark(reader, strand, meaning->solo, payload);
	reader->oddities[WEFT_CLOG2_UNDEFINED] += meaning->undefined;
	strand->site = WEFT_NONE;
}

/* Its id is only a hint, which spares the builder's search. */
static uint32_t site_of(struct weft_clog2_reader *reader, const struct weft_clog2_record *record)
{
	struct weft_builder *builder = reader->import->builder;
	struct weft_clog2_known_site *known =
		&reader->sites[(uint32_t)record->source.id % WEFT_CLOG2_RECENT_SITES];

	if (known->record.header.type == WEFT_CLOG2_SOURCE &&
	    memcmp(&known->record.source, &record->source, sizeof record->source) == 0)
		return known->site;

	g_autofree char *file = g_strndup(record->source.file, sizeof record->source.file);

	known->record = *record;
	known->site =
		weft_builder_intern(builder, WEFT_SITES,
				    &(struct weft_site){.module = WEFT_NONE,
							.file = weft_builder_text(builder, file),
							.line = MAX(record->source.line, 0)});
	return known->site;
}

static inline void take_activity(struct weft_clog2_reader *reader,
				 const struct weft_clog2_record *record)
{
	const struct weft_clog2_seat *seat = weft_clog2_seat(reader->roster, &record->header);
	int64_t time;

	if (G_UNLIKELY(!seat || !seat->thread->strand)) {
		reader->oddities[WEFT_CLOG2_OWNERLESS]++;
		return;
	}
	if (!to_nanoseconds(reader, record->header.time, reader->zero + reader->shift, &time))
		return;

	struct weft_clog2_strand *strand = seat->thread->strand;

	/* A thread's records are in their true order, but a new clock correction can step back. */
	reader->oddities[WEFT_CLOG2_BACKWARDS] += time < strand->now;
	strand->now = MAX(strand->now, time);
	strand->first = MIN(strand->first, strand->now);
	if (record->header.type == WEFT_CLOG2_MESSAGE)
		weft_clog2_take_message(reader, seat, record);
	else if (record->header.type == WEFT_CLOG2_COLLECTIVE)
		weft_clog2_take_collective(reader, seat, record);
	else if (record->header.type == WEFT_CLOG2_SOURCE)
		strand->site = site_of(reader, record);
	else
		take_event(reader, seat, record);
}

static void close_strand(struct weft_clog2_reader *reader, struct weft_clog2_thread *thread)
{
	struct weft_clog2_strand *strand = thread->strand;

	if (!strand)
		return;
	reader->oddities[WEFT_CLOG2_UNCLOSED] += thread->open->len;
	while (thread->open->len > 0)
		leave(reader, thread, (int)thread->open->len - 1, NULL, WEFT_SPAN_UNFINISHED);
	if (strand->first <= strand->now) {
		weft_builder_stretch(reader->import->builder, thread->location, strand->first);
		weft_builder_stretch(reader->import->builder, thread->location, strand->now);
	}
	close_track(&strand->track);
	g_clear_pointer(&strand->aside, g_hash_table_unref);
	g_array_unref(strand->frames);
	g_array_unref(strand->awaited);
	weft_stream_close(&strand->events);
	weft_stream_close(&strand->attributes);
	g_clear_pointer(&thread->strand, g_free);
}

void weft_clog2_replay(struct weft_clog2_reader *reader)
{
	const struct weft_clog2_roster *roster = reader->roster;
	struct weft_builder *builder = reader->import->builder;
	struct weft_clog2_record record;
	int64_t time;

	reader->collectives = weft_stream_open(weft_builder_output(builder), WEFT_COLLECTIVES, 0);
	reader->sites = g_new0(struct weft_clog2_known_site, WEFT_CLOG2_RECENT_SITES);
	reader->open_collectives = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (guint i = 0; i < roster->threads->len; i++)
		open_strand(builder, roster->threads->pdata[i]);
	weft_clog2_scan_rewind(&reader->scan);
	while (weft_clog2_scan_next(&reader->scan, &record)) {
		if (weft_clog2_is_activity(record.header.type))
			take_activity(reader, &record);
		else if (record.header.type == WEFT_CLOG2_TIME_SHIFT && !reader->scan.finalised)
			to_nanoseconds(reader, record.shift, 0, &reader->shift);
	}
	for (guint i = 0; i < roster->threads->len; i++)
		close_strand(reader, roster->threads->pdata[i]);
	weft_clog2_end_traffic(reader);
	g_free(reader->sites);
	for (guint i = 0; i < roster->processes->len; i++) {
		const struct weft_clog2_process *process = roster->processes->pdata[i];

		/* The start of an unmerged log lacks its clock correction. */
		if ((reader->scan.finalised || g_hash_table_size(process->threads) == 0) &&
		    to_nanoseconds(reader, process->start, reader->zero, &time))
			weft_builder_stretch(builder, process->location, time);
	}
}
