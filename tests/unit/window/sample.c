#include "sample.h"

#include "analysis/check/check.h"
#include "archive/message_writer.h"
#include "archive/store.h"
#include "archive/track_writer.h"

enum {
	LIFE = 4000000, /* ticks */
	WRITERS = 3,
};

static void write_spans(struct fixture *fixture, uint32_t track, int64_t now, uint32_t count,
			uint32_t places)
{
	struct weft_track_writer writer = weft_track_writer_open(fixture->builder, track);

	for (uint32_t made = 0; made < count;) {
		uint32_t place = fixture_below(fixture, places),
			 choice = fixture_below(fixture, 100);

		/* A rare place, which most digests lack. */
		place = fixture_below(fixture, 20000) == 0 ? SAMPLE_PLACES - 1 : place;
		now += fixture_below(fixture, 3) ? fixture_below(fixture, 30) : 0;
		if (choice < 3) {
			int64_t length = 1 + fixture_below(fixture, 300);

			weft_track_add_folded(&writer, now, now + length, place,
					      2 + fixture_below(fixture, 5),
					      fixture_below(fixture, (uint32_t)length));
			now += length;
			made++;
		} else if (writer.depth < 3 || (choice < 40 && writer.depth < 9)) {
			weft_track_enter(&writer, now, place);
			made++;
		} else {
			weft_track_leave(&writer, now, 0);
		}
		/* The outermost spans seldom end, and so outlast their blocks. */
		for (bool ends = fixture_below(fixture, 15000) == 0; ends && writer.depth > 0;)
			weft_track_leave(&writer, now += 7, 0);
	}
	weft_track_writer_close(&writer, now + 100);
}

static void write_events(struct fixture *fixture, uint32_t location, int64_t now, uint32_t count)
{
	struct weft_stream events =
		weft_stream_open(weft_builder_output(fixture->builder), WEFT_EVENTS, location);

	for (uint32_t i = 0; i < count; i++) {
		now += fixture_below(fixture, 50);
		*weft_stream_add(&events, struct weft_event) =
			(struct weft_event){now, i % 25000 == 7 ? SAMPLE_PLACES - 1 : i % 3};
	}
	weft_stream_close(&events);
}

/* Writer 0 has few kinds of message, and the others so many that their digests need several blocks.
 */
static void write_messages(struct fixture *fixture, uint32_t index, int64_t now)
{
	struct weft_message_writer writer =
		weft_message_writer_open(weft_builder_output(fixture->builder), index);

	for (int32_t i = 0; i < 22000; i++) {
		int64_t sent = (now += fixture_below(fixture, 100)) + fixture_below(fixture, 500);
		uint32_t sender = fixture_below(fixture, index ? SAMPLE_LOCATIONS : 2);
		uint32_t receiver = i % 5000 ? fixture_below(fixture, SAMPLE_LOCATIONS) : WEFT_NONE;

		weft_message_write(
			&writer,
			&(struct weft_message){
				.send_time = sent,
				.receive_time = sent + fixture_below(fixture, 900) - 20,
				.bytes = fixture_below(fixture, 1U << 4 * index),
				.send = {WEFT_NO_SPAN, WEFT_NO_SPAN, sender, sender},
				.receive = {WEFT_NO_SPAN, WEFT_NO_SPAN, receiver, receiver},
				.communicator = WEFT_NONE,
				.tag = i,
				.region = WEFT_NONE,
				.link = index});
	}
	weft_message_writer_close(&writer);
}

struct sample sample_make(uint32_t seed)
{
	static const uint32_t spans[SAMPLE_TRACKS] = {50000, 60000, 3000, 40, 0, 16384, 20000};
	const int64_t origins[] = {0, -LIFE / 8, INT64_C(1) << 60};
	int64_t origin = origins[seed % 3];
	struct sample sample = {.fixture = fixture_begin(seed % 3 == 1 ? 10 : 1, seed)};
	struct fixture *fixture = &sample.fixture;

	for (uint32_t i = 0; i < SAMPLE_PLACES; i++)
		fixture_place(fixture, i / 2, i % 2);
	for (uint32_t i = 0; i < SAMPLE_LOCATIONS; i++)
		weft_builder_add(fixture->builder, WEFT_LOCATIONS,
				 &(struct weft_location){.start = origin + i,
							 .end = origin + LIFE - 1000 * i,
							 .parent = WEFT_NONE});
	for (uint32_t i = 0; i < SAMPLE_TRACKS; i++) {
		weft_builder_add(fixture->builder, WEFT_TRACKS,
				 &(struct weft_track){.location = i % SAMPLE_LOCATIONS});
		write_spans(fixture, i, origin + 10 + fixture_below(fixture, 300000), spans[i],
			    i == 1 ? 300 : 5);
	}
	write_events(fixture, 1, origin + 10, 65000);
	write_events(fixture, 4, origin + 10, 500);
	for (uint32_t i = 0; i < WRITERS; i++)
		write_messages(fixture, i, origin + 100);
	sample.archive = fixture_finish(fixture);
	for (uint32_t i = 0; i < SAMPLE_TRACKS; i++)
		sample.spans[i] = fixture_rows(sample.archive, WEFT_SPANS, i);
	for (uint32_t i = 0; i < SAMPLE_LOCATIONS; i++)
		sample.events[i] = fixture_rows(sample.archive, WEFT_EVENTS, i);
	sample.messages = fixture_rows(sample.archive, WEFT_MESSAGES, 0);
	return sample;
}

void sample_free(struct sample *sample)
{
	for (uint32_t i = 0; i < SAMPLE_TRACKS; i++)
		g_array_unref(sample->spans[i]);
	for (uint32_t i = 0; i < SAMPLE_LOCATIONS; i++)
		g_array_unref(sample->events[i]);
	g_array_unref(sample->messages);
	fixture_end(&sample->fixture);
}

int64_t sample_time(struct sample *sample)
{
	const struct weft_overview *overview = sample->archive->overview;
	struct fixture *fixture = &sample->fixture;
	uint32_t choice = fixture_below(fixture, 8);
	struct weft_blocks blocks =
		weft_store_find(sample->archive->store, choice == 0 ? WEFT_MESSAGES : WEFT_SPANS,
				choice == 0 ? 0 : fixture_below(fixture, 2));
	const struct weft_block *block = &blocks.items[fixture_below(fixture, blocks.count)];

	if (choice < 4)
		return (fixture_below(fixture, 2) ? block->first : block->last) + (choice == 3);
	return overview->start - 1000 +
	       fixture_below(fixture, (uint32_t)(overview->end - overview->start) / 5 * 3);
}

struct weft_scope sample_scope(struct sample *sample)
{
	struct fixture *fixture = &sample->fixture;
	int64_t a = sample_time(sample), b = sample_time(sample);
	struct weft_scope scope = {sample->archive, MIN(a, b),     MAX(a, b),
				   sample->groups,  SAMPLE_GROUPS, NULL};

	if (fixture_below(fixture, 5) == 0)
		scope.to = scope.from + fixture_below(fixture, 3) * fixture_below(fixture, 200);
	if (fixture_below(fixture, 6) == 0)
		scope.from = WEFT_EARLIEST;
	if (fixture_below(fixture, 6) == 0)
		scope.to = WEFT_LATEST;
	for (uint32_t i = 0; i < SAMPLE_LOCATIONS; i++)
		sample->groups[i] = fixture_below(fixture, 7)
					    ? fixture_below(fixture, SAMPLE_GROUPS)
					    : WEFT_NONE;
	return scope;
}

uint32_t sample_bucket(int64_t value)
{
	uint32_t bucket = 0;

	for (; value > 0; value /= 2)
		bucket++;
	return bucket;
}

void sample_check_sums(const struct weft_archive *archive)
{
	struct weft_check_report report;

	weft_check_run(archive, &report);
	assert_int_equal(report.results[WEFT_CHECK_CHECKSUMS].faults, 0);
	assert_int_equal(report.results[WEFT_CHECK_TOTALS].faults, 0);
	weft_check_report_clear(&report);
}
