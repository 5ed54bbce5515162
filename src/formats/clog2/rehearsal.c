#include "formats/clog2/reading.h"

enum {
	/* Steps in the searches of open states: at the outset, and for each event. */
	FIRST_ALLOWANCE = 1 << 26,
	ALLOWANCE = 64,
};

/* Of two states that cross, one is set aside; messages need the MPI calls on the first track. */
static void untangle(const GArray *open, int place)
{
	struct weft_clog2_category *ending =
		g_array_index(open, struct weft_clog2_opening, place).state;

	for (guint i = place + 1; i < open->len && !ending->aside; i++) {
		struct weft_clog2_category *inner =
			g_array_index(open, struct weft_clog2_opening, i).state;

		if (ending->is_mpi && !inner->is_mpi)
			inner->aside = true;
		else if (!inner->aside)
			ending->aside = true;
	}
}

static void take_event(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
		       int32_t event, int64_t *allowance)
{
	const struct weft_clog2_meaning *meaning = weft_clog2_meaning(reader->catalogue, event);
	const struct weft_clog2_category *ended = NULL;
	GArray *open = seat->thread->open;

	if (meaning->ends) {
		int place = weft_clog2_find_opening(open, event);

		*allowance += ALLOWANCE - ((int)open->len - place);
		if (G_UNLIKELY(*allowance < 0))
			weft_window_fail(&reader->scan.window, reader->scan.offset,
					 "too many states are open that do not nest");
		if (place >= 0) {
			ended = g_array_index(open, struct weft_clog2_opening, place).state;
			untangle(open, place);
			g_array_remove_index(open, place);
		}
	}
	if (!weft_clog2_starts(meaning, ended) || weft_clog2_is_lone(reader))
		return;
	if (G_UNLIKELY(open->len == WEFT_DEEPEST_NESTING))
		weft_window_fail(&reader->scan.window, reader->scan.offset,
				 "states are nested more than %d deep", WEFT_DEEPEST_NESTING);
	g_array_append_vals(open,
			    &(struct weft_clog2_opening){.state = meaning->starts,
							 .offset = reader->scan.offset},
			    1);
	if (meaning->starts->pattern != WEFT_NONE) {
		seat->member->digest = (seat->member->digest + 1 + meaning->starts->region) *
				       UINT64_C(0x9e3779b97f4a7c15);
		seat->group->used |= !seat->group->remote;
	}
}

static void take_message(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			 const struct weft_clog2_record *record)
{
	struct weft_clog2_route route;

	if (!weft_clog2_route(reader->roster, seat, record, &route))
		return;
	route.own->used |= !route.bridge;
	route.peer->size = MAX(route.peer->size, (uint32_t)record->message.rank + 1);
}

/* Where some ranks switched their logging off, the n-th call of each is not the same collective. */
static bool members_disagree(const struct weft_clog2_group *group)
{
	const struct weft_clog2_member *first = NULL;
	GHashTableIter all;
	void *value;

	for (g_hash_table_iter_init(&all, group->members);
	     g_hash_table_iter_next(&all, NULL, &value);) {
		const struct weft_clog2_member *member = value;

		first = first ? first : member;
		if (member->digest != first->digest)
			return true;
	}
	return false;
}

static void read_through(struct weft_clog2_reader *reader)
{
	struct weft_clog2_roster *roster = reader->roster;
	struct weft_clog2_record record;
	int64_t allowance = FIRST_ALLOWANCE;

	weft_clog2_scan_rewind(&reader->scan);
	while (weft_clog2_scan_next(&reader->scan, &record)) {
		enum weft_clog2_type type = record.header.type;
		const struct weft_clog2_seat *seat =
			weft_clog2_is_activity(type) ? weft_clog2_seat(roster, &record.header)
						     : NULL;

		if (!seat)
			continue;
		if (G_UNLIKELY(!seat->thread->open))
			seat->thread->open =
				g_array_new(FALSE, FALSE, sizeof(struct weft_clog2_opening));
		if (type == WEFT_CLOG2_MESSAGE)
			take_message(reader, seat, &record);
		else if (type == WEFT_CLOG2_COLLECTIVE)
			seat->group->used |= !seat->group->bridges;
		else if (type != WEFT_CLOG2_SOURCE)
			take_event(reader, seat, record.event.id, &allowance);
	}
}

static void find_lone_starts(struct weft_clog2_reader *reader, GArray *open)
{
	if (open->len > 0 && !reader->lone_starts)
		reader->lone_starts =
			g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	for (guint i = 0; i < open->len; i++)
		g_hash_table_add(
			reader->lone_starts,
			g_memdup2(&g_array_index(open, struct weft_clog2_opening, i).offset,
				  sizeof(uint64_t)));
	g_array_set_size(open, 0);
}

void weft_clog2_rehearse(struct weft_clog2_reader *reader)
{
	const struct weft_clog2_roster *roster = reader->roster;
	const GPtrArray *categories = reader->catalogue->categories;

	read_through(reader);
	for (guint i = 0; reader->scan.ended && reader->scan.finalised && i < roster->threads->len;
	     i++)
		find_lone_starts(reader,
				 ((struct weft_clog2_thread *)roster->threads->pdata[i])->open);
	/* They seemed to cross the states around them. */
	if (reader->lone_starts) {
		for (guint i = 0; i < categories->len; i++)
			((struct weft_clog2_category *)categories->pdata[i])->aside = false;
		read_through(reader);
	}
	/* In a log that is cut short, some members are simply further on. */
	for (guint i = 0; reader->scan.ended && i < roster->group_list->len; i++) {
		struct weft_clog2_group *group = roster->group_list->pdata[i];

		group->disagrees = members_disagree(group);
	}
}
