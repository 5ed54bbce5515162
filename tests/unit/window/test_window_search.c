#include "sample.h"

#include "analysis/window/search.h"
#include "archive/order.h"

enum {
	QUERIES = 40,
	STEPS = 4,
};

struct record {
	struct weft_item item;
	int64_t length, calls;
};

static int compare_items(const struct weft_item *a, const struct weft_item *b)
{
	if (a->time != b->time || a->kind != b->kind)
		return a->time != b->time ? WEFT_ORDER(a->time, b->time)
					  : WEFT_ORDER(a->kind, b->kind);
	return a->owner != b->owner ? WEFT_ORDER(a->owner, b->owner)
				    : WEFT_ORDER(a->number, b->number);
}

static bool is_wanted(uint32_t wanted, uint32_t found)
{
	return found != WEFT_NONE && (wanted == WEFT_NONE || wanted == found);
}

static void list_spans(const struct sample *sample, const struct weft_query *query, uint32_t track,
		       GArray *list)
{
	for (guint i = 0; i < sample->spans[track]->len; i++) {
		const struct weft_span *span =
			&g_array_index(sample->spans[track], struct weft_span, i);
		struct record record = {
			{span->start, WEFT_ITEM_SPAN, track, i}, sample_length(span), span->calls};

		if (span->start <= query->scope.to && span->end >= query->scope.from &&
		    (!query->places || query->places[span->place]) &&
		    is_wanted(query->bucket, sample_bucket(record.length)))
			g_array_append_val(list, record);
	}
}

static void list_events(const struct sample *sample, const struct weft_query *query,
			uint32_t location, GArray *list)
{
	for (guint i = 0; query->bucket == WEFT_NONE && i < sample->events[location]->len; i++) {
		const struct weft_event *event =
			&g_array_index(sample->events[location], struct weft_event, i);
		struct record record = {{event->time, WEFT_ITEM_EVENT, location, i}, 0, 1};

		if (event->time <= query->scope.to && event->time >= query->scope.from &&
		    (!query->places || query->places[event->place]))
			g_array_append_val(list, record);
	}
}

static void list_messages(const struct sample *sample, const struct weft_query *query, GArray *list)
{
	for (guint i = 0; i < sample->messages->len; i++) {
		const struct weft_message *message =
			&g_array_index(sample->messages, struct weft_message, i);
		uint32_t sender = message->send.post_location,
			 receiver = message->receive.done_location;
		struct record record = {
			{message->send_time, WEFT_ITEM_MESSAGE, sender, weft_message_mark(message)},
			message->receive_time - message->send_time,
			1};

		assert_true(record.item.number >= 0);
		if (message->send_time <= query->scope.to &&
		    message->send_time >= query->scope.from &&
		    is_wanted(query->sender, sample->groups[sender]) && receiver != WEFT_NONE &&
		    is_wanted(query->receiver, sample->groups[receiver]) &&
		    is_wanted(query->bucket, sample_bucket(message->bytes)))
			g_array_append_val(list, record);
	}
}

static GArray *list_matches(const struct sample *sample, const struct weft_query *query)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct record));

	if (query->messages)
		list_messages(sample, query, list);
	for (uint32_t i = 0; !query->messages && i < SAMPLE_TRACKS; i++) {
		if (sample->groups[i % SAMPLE_LOCATIONS] == WEFT_NONE)
			continue;
		list_spans(sample, query, i, list);
		if (i < SAMPLE_LOCATIONS)
			list_events(sample, query, i, list);
	}
	return list;
}

static void assert_item(const struct weft_item *item, const struct record *wanted)
{
	if (wanted)
		assert_int_equal(compare_items(item, &wanted->item), 0);
	else
		assert_int_equal(item->kind, WEFT_ITEM_NONE);
}

static void assert_count_and_longest(const struct weft_query *query, const GArray *matches)
{
	const struct record *longest = NULL;
	struct weft_item item;
	int64_t count;

	assert_true(weft_search_count(query, &count, NULL));
	for (guint i = 0; i < matches->len; i++) {
		const struct record *record = &g_array_index(matches, struct record, i);

		count -= record->calls;
		if (!longest || weft_then(WEFT_ORDER(longest->length, record->length),
					  compare_items(&record->item, &longest->item)) < 0)
			longest = record;
	}
	assert_int_equal(count, 0);
	assert_true(weft_search_longest(query, &item, NULL));
	assert_item(&item, longest);
}

static void assert_steps(const struct weft_query *query, const GArray *matches, int64_t time,
			 int direction)
{
	struct weft_item item = {.time = time};

	for (int step = 0; step < STEPS; step++) {
		const struct record *nearest = NULL;

		for (guint i = 0; i < matches->len; i++) {
			const struct record *record = &g_array_index(matches, struct record, i);

			if (compare_items(&record->item, &item) == direction &&
			    (!nearest || compare_items(&nearest->item, &record->item) == direction))
				nearest = record;
		}
		assert_true(weft_search_step(query, direction > 0, &item, NULL));
		assert_item(&item, nearest);
		if (!nearest)
			return;
	}
}

static uint32_t perhaps(struct fixture *fixture, uint32_t limit)
{
	return fixture_below(fixture, 3) ? WEFT_NONE : fixture_below(fixture, limit);
}

static void any_search_finds_what_a_list_of_all_records_has(G_GNUC_UNUSED void **state)
{
	for (uint32_t seed = 0; seed < 3; seed++) {
		struct sample sample = sample_make(seed);
		struct fixture *fixture = &sample.fixture;

		for (int i = 0; i < QUERIES; i++) {
			bool places[SAMPLE_PLACES] = {[SAMPLE_PLACES - 1] = true};
			struct weft_query query = {.scope = sample_scope(&sample),
						   .messages = i % 3 == 0,
						   .places = i % 4 ? places : NULL};

			query.sender = perhaps(fixture, SAMPLE_GROUPS);
			query.receiver = perhaps(fixture, SAMPLE_GROUPS);
			query.bucket = perhaps(fixture, query.messages ? 9 : 21);
			places[fixture_below(fixture, 8)] = i % 4 > 1;

			g_autoptr(GArray) matches = list_matches(&sample, &query);

			assert_count_and_longest(&query, matches);
			assert_steps(&query, matches, i % 5 ? sample_time(&sample) : WEFT_EARLIEST,
				     1);
			assert_steps(&query, matches, i % 5 ? sample_time(&sample) : WEFT_LATEST,
				     -1);
		}
		sample_free(&sample);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_search_finds_what_a_list_of_all_records_has),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
