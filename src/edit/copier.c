#include "edit/copier_state.h"

#include "archive/cursor.h"
#include "formats/kit/progress.h"

static void add_locations(struct weft_copier *copier)
{
	struct weft_translator *translator = &copier->translator;
	const GArray *locations = copier->plan.locations;

	for (guint i = 0; i < locations->len; i++) {
		uint32_t index = g_array_index(locations, uint32_t, i);
		struct weft_location row = translator->archive->locations[index];

		row.start = weft_copier_time(copier, row.start);
		row.end = weft_copier_time(copier, row.end);
		row.parent = weft_translate(translator, WEFT_LOCATIONS, row.parent);
		row.parent = row.parent == WEFT_NONE ? copier->plan.root : row.parent;
		row.name = weft_translate(translator, WEFT_STRINGS, row.name);
		row.type = weft_translate(translator, WEFT_STRINGS, row.type);
		row.job += row.rank == WEFT_NONE ? 0 : (uint32_t)copier->plan.job_shift;
		translator->known[WEFT_LOCATIONS][index] =
			1 + weft_builder_add(translator->builder, WEFT_LOCATIONS, &row);
	}
}

/* A communicator that no record uses is still part of what its members did. */
static void add_communicators(struct weft_copier *copier)
{
	struct weft_translator *translator = &copier->translator;
	const struct weft_archive *archive = translator->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++)
		if (weft_translate(translator, WEFT_LOCATIONS,
				   archive->member_ranges[i].location) != WEFT_NONE)
			weft_translate(translator, WEFT_COMMUNICATORS,
				       archive->member_ranges[i].communicator);
}

static void free_copier(struct weft_copier *copier)
{
	weft_message_writer_close(&copier->messages);
	weft_stream_close(&copier->unmatched[0]);
	weft_stream_close(&copier->unmatched[1]);
	weft_stream_close(&copier->collectives);
	weft_translator_clear(&copier->translator);
	g_hash_table_unref(copier->span_numbers);
	g_hash_table_unref(copier->links);
	g_free(copier);
}

struct weft_copier *weft_copier_open(struct weft_builder *builder,
				     const struct weft_outline *source,
				     const struct weft_copy_plan *plan,
				     struct weft_copy_counts *counts, GError **error)
{
	struct weft_output *output = weft_builder_output(builder);
	struct weft_copier *copier = g_new(struct weft_copier, 1);

	*copier = (struct weft_copier){
		.source = source,
		.plan = *plan,
		.counts = counts,
		.tick_ns = weft_builder_tick_ns(builder),
		.span_numbers =
			g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
		.messages = weft_message_writer_open(output, plan->root),
		.unmatched = {weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0),
			      weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0)},
		.collectives = weft_stream_open(output, WEFT_COLLECTIVES, 0),
		.links = g_hash_table_new(NULL, NULL)};
	weft_translator_init(&copier->translator, source->archive, builder, plan->locations);
	add_locations(copier);
	for (guint i = 0; i < plan->locations->len; i++) {
		weft_progress("copying", (double)i / plan->locations->len);
		if (!weft_copy_location(copier, g_array_index(plan->locations, uint32_t, i),
					error)) {
			free_copier(copier);
			return NULL;
		}
	}
	return copier;
}

static struct weft_calls copy_calls(struct weft_copier *copier, const struct weft_calls *calls)
{
	const GArray *posting =
		g_hash_table_lookup(copier->span_numbers, GUINT_TO_POINTER(calls->post_location));
	const GArray *completing =
		calls->done_location == calls->post_location
			? posting
			: g_hash_table_lookup(copier->span_numbers,
					      GUINT_TO_POINTER(calls->done_location));

	return (struct weft_calls){
		weft_renumber(posting, calls->post_span),
		weft_renumber(completing, calls->done_span),
		weft_translate(&copier->translator, WEFT_LOCATIONS, calls->post_location),
		weft_translate(&copier->translator, WEFT_LOCATIONS, calls->done_location)};
}

static bool holds(struct weft_copier *copier, uint32_t location, int64_t time)
{
	return time >= copier->plan.from && time <= copier->plan.to &&
	       weft_translate(&copier->translator, WEFT_LOCATIONS, location) != WEFT_NONE;
}

static uint32_t links_near(const struct weft_copier *copier, int64_t link)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(copier->links, GSIZE_TO_POINTER(link / 32)));
}

static void offer_message(struct weft_copier *copier, enum weft_table table,
			  const struct weft_message *row)
{
	bool sent = table != WEFT_UNMATCHED_RECEIVES &&
		    holds(copier, row->send.post_location, row->send_time);
	bool received = table != WEFT_UNMATCHED_SENDS &&
			holds(copier, row->receive.done_location, row->receive_time);

	if (table == WEFT_MESSAGES ? !sent || !received : !sent && !received) {
		copier->counts->messages_left_out += sent || received;
		return;
	}

	struct weft_message message = {
		weft_copier_time(copier, row->send_time),
		weft_copier_time(copier, row->receive_time),
		row->bytes,
		copy_calls(copier, &row->send),
		copy_calls(copier, &row->receive),
		weft_translate(&copier->translator, WEFT_COMMUNICATORS, row->communicator),
		row->tag,
		weft_translate(&copier->translator, WEFT_REGIONS, row->region),
		WEFT_NONE};

	if (row->link != WEFT_NONE) {
		g_hash_table_insert(
			copier->links, GSIZE_TO_POINTER(row->link / 32),
			GUINT_TO_POINTER(links_near(copier, row->link) | 1U << row->link % 32));
		copier->link_limit = MAX(copier->link_limit, row->link + INT64_C(1));
		message.link = row->link + (uint32_t)copier->counts->links;
	}
	if (table == WEFT_MESSAGES)
		weft_message_write(&copier->messages, &message);
	else
		*weft_stream_add(&copier->unmatched[received], struct weft_message) = message;
}

static void offer_collective(struct weft_copier *copier, struct weft_collective member)
{
	member.calls = copy_calls(copier, &member.calls);
	if (member.calls.post_location == WEFT_NONE || member.calls.done_location == WEFT_NONE)
		return;
	member.start = weft_copier_time(copier, member.start);
	member.end = weft_copier_time(copier, member.end);
	member.region = weft_translate(&copier->translator, WEFT_REGIONS, member.region);
	member.communicator =
		weft_translate(&copier->translator, WEFT_COMMUNICATORS, member.communicator);
	*weft_stream_add(&copier->collectives, struct weft_collective) = member;
}

void weft_copier_offer(struct weft_copier *copier, enum weft_table table, const void *row)
{
	if (table == WEFT_COLLECTIVES)
		offer_collective(copier, *(const struct weft_collective *)row);
	else
		offer_message(copier, table, row);
}

static int64_t renumber_link(const void *context, int64_t link)
{
	const struct weft_copier *copier = context;

	return link >= 0 && links_near(copier, link) >> link % 32 & 1 ? link + copier->counts->links
								      : -1;
}

bool weft_copier_close(struct weft_copier *copier, GError **error)
{
	bool done =
		copier->link_limit == 0 || weft_copy_attributes(copier, WEFT_LINK_ATTRIBUTES, 0, 0,
								renumber_link, copier, error);

	copier->counts->links += copier->link_limit;
	free_copier(copier);
	return done;
}

bool weft_traffic_read(const struct weft_archive *archive, int64_t from, int64_t to,
		       weft_traffic_sink *sink, void *context, GError **error)
{
	static const enum weft_table tables[] = {WEFT_MESSAGES, WEFT_UNMATCHED_SENDS,
						 WEFT_UNMATCHED_RECEIVES, WEFT_COLLECTIVES};
	bool sound = true;

	for (size_t i = 0; sound && i < G_N_ELEMENTS(tables); i++) {
		struct weft_cursor *cursor = weft_cursor_open(archive, tables[i], 0, from, to);

		for (const void *row; (row = weft_cursor_next(cursor));)
			sink(context, tables[i], row);
		sound = weft_cursor_close(cursor, error);
	}
	return sound;
}

static void offer(void *copier, enum weft_table table, const void *row)
{
	weft_copier_offer(copier, table, row);
}

bool weft_copy(struct weft_builder *builder, const struct weft_outline *source,
	       const struct weft_copy_plan *plan, struct weft_copy_counts *counts, GError **error)
{
	struct weft_copier *copier = weft_copier_open(builder, source, plan, counts, error);

	if (!copier)
		return false;
	add_communicators(copier);

	bool read = weft_traffic_read(source->archive, plan->from, plan->to, offer, copier, error);

	return weft_copier_close(copier, read ? error : NULL) && read;
}
