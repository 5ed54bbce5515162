#include "sample.h"

#include "analysis/window/times.h"
#include "analysis/window/traffic.h"
#include "archive/message_writer.h"
#include "archive/stretches.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum {
	WINDOWS = 40,
	DEEPEST = 16,
};

/* By region or, by site, by place: each has a site of its own within its region. */
struct truth {
	int64_t calls[SAMPLE_PLACES], inclusive[SAMPLE_PLACES];
	int64_t exclusive[SAMPLE_PLACES][SAMPLE_GROUPS];
	int64_t parts[SAMPLE_GROUPS][SAMPLE_PLACES], lives[SAMPLE_GROUPS];
	int64_t durations[WEFT_BUCKETS]; /* of the even regions */
	bool tracked[SAMPLE_GROUPS];
};

static int64_t busy_until(const struct weft_span *span, int64_t time)
{
	int64_t passed = CLAMP(time, span->start, span->end) - span->start;

	return passed == 0 ? 0
			   : passed - llround((double)span->idle * (double)passed /
					      (double)(span->end - span->start));
}

static void add_track(const struct sample *sample, const struct weft_scope *scope, uint32_t track,
		      bool by_site, struct truth *truth)
{
	uint32_t group = scope->groups[track % SAMPLE_LOCATIONS], open[DEEPEST] = {0};
	uint32_t places_per_row = by_site ? 1 : 2;

	for (guint i = 0; i < sample->spans[track]->len; i++) {
		const struct weft_span *span =
			&g_array_index(sample->spans[track], struct weft_span, i);
		uint32_t row = span->place / places_per_row;
		bool recursive = false;

		if (span->start > scope->to || span->end < scope->from)
			continue;

		int64_t busy = busy_until(span, scope->to) - busy_until(span, scope->from);
		int64_t part = track < SAMPLE_LOCATIONS ? busy : 0;

		open[span->depth] = span->place;
		for (uint32_t depth = 0; depth < span->depth; depth++)
			recursive |= open[depth] / places_per_row == row;
		truth->calls[row] += span->calls;
		truth->inclusive[row] += recursive ? 0 : busy;
		truth->exclusive[row][group] += busy;
		truth->parts[group][span->place / 2] += part;
		if (span->depth > 0) {
			truth->exclusive[open[span->depth - 1] / places_per_row][group] -= busy;
			truth->parts[group][open[span->depth - 1] / 2] -= part;
		}
		if (span->place / 2 % 2 == 0)
			truth->durations[sample_bucket(sample_length(span))] += span->calls;
	}
}

static struct truth work_out(const struct sample *sample, const struct weft_scope *scope,
			     bool by_site)
{
	struct truth truth = {0};

	for (uint32_t track = 0; track < SAMPLE_TRACKS; track++) {
		const struct weft_location *location =
			&sample->archive->locations[track % SAMPLE_LOCATIONS];
		uint32_t group = scope->groups[track % SAMPLE_LOCATIONS];

		if (group == WEFT_NONE)
			continue;
		add_track(sample, scope, track, by_site, &truth);
		truth.tracked[group] = true;
		if (track < SAMPLE_LOCATIONS)
			truth.lives[group] += CLAMP(scope->to, location->start, location->end) -
					      CLAMP(scope->from, location->start, location->end);
	}
	return truth;
}

static void assert_row(const struct weft_window_row *row, struct truth *truth, uint32_t index)
{
	int64_t sum = 0;

	assert_true(row->calls > 0);
	assert_int_equal(row->calls, truth->calls[index]);
	assert_int_equal(row->inclusive, truth->inclusive[index]);
	for (uint32_t group = 0; group < SAMPLE_GROUPS; group++) {
		if (truth->tracked[group])
			assert_in_range(truth->exclusive[index][group], row->least, row->most);
		sum += truth->exclusive[index][group];
	}
	assert_int_equal(row->exclusive, sum);
	assert_true(truth->tracked[row->least_group] && truth->tracked[row->most_group]);
	assert_int_equal(row->least, truth->exclusive[index][row->least_group]);
	assert_int_equal(row->most, truth->exclusive[index][row->most_group]);
	truth->calls[index] = 0;
}

static void assert_times(struct sample *sample, struct weft_names *names)
{
	static const struct truth nothing;
	struct weft_scope scope = sample_scope(sample);
	struct truth truth = work_out(sample, &scope, names);
	struct weft_window_times times;
	int64_t durations[WEFT_BUCKETS];
	bool regions[SAMPLE_PLACES];

	assert_true(weft_window_times_read(&scope, names, &times, NULL));
	for (guint i = 0; i < times.rows->len; i++) {
		const struct weft_window_row *row =
			&g_array_index(times.rows, struct weft_window_row, i);

		assert_true(i == 0 || row[-1].exclusive >= row->exclusive);
		assert_row(row, &truth, names ? 2 * row->region + row->site : row->region);
	}
	for (guint i = 0; i < times.parts->len; i++) {
		const struct weft_window_part *part =
			&g_array_index(times.parts, struct weft_window_part, i);

		assert_true(i == 0 || part[-1].group <= part->group);
		assert_int_equal(part->exclusive, truth.parts[part->group][part->region]);
		truth.parts[part->group][part->region] = 0;
	}
	assert_memory_equal(truth.calls, nothing.calls, sizeof truth.calls);
	assert_memory_equal(truth.parts, nothing.parts, sizeof truth.parts);
	assert_memory_equal(times.lives, truth.lives, sizeof truth.lives);
	for (uint32_t group = 0; group < SAMPLE_GROUPS; group++)
		times.tracked_groups -= truth.tracked[group];
	assert_int_equal(times.tracked_groups, 0);
	weft_window_times_clear(&times);

	for (uint32_t i = 0; i < SAMPLE_PLACES; i++)
		regions[i] = i % 2 == 0;
	assert_true(weft_window_durations_count(&scope, regions, durations, NULL));
	assert_memory_equal(durations, truth.durations, sizeof durations);
}

static void assert_traffic(struct sample *sample)
{
	struct weft_scope scope = sample_scope(sample);
	int64_t sizes[WEFT_BUCKETS], true_sizes[WEFT_BUCKETS] = {0};
	g_autoptr(GArray) flows = weft_window_traffic_read(&scope, sizes, NULL);
	struct weft_flow truth[SAMPLE_GROUPS][SAMPLE_GROUPS] = {0};
	guint pairs = 0;

	for (guint i = 0; i < sample->messages->len; i++) {
		const struct weft_message *message =
			&g_array_index(sample->messages, struct weft_message, i);
		uint32_t to = message->receive.done_location;
		uint32_t sender = scope.groups[message->send.post_location];
		uint32_t receiver = to == WEFT_NONE ? WEFT_NONE : scope.groups[to];

		if (sender == WEFT_NONE || receiver == WEFT_NONE ||
		    message->send_time < scope.from || message->send_time > scope.to)
			continue;

		struct weft_flow *flow = &truth[sender][receiver];

		pairs += flow->messages == 0;
		*flow = (struct weft_flow){sender, receiver, flow->messages + 1,
					   flow->bytes + message->bytes,
					   flow->ns + (message->receive_time - message->send_time)};
		true_sizes[sample_bucket(message->bytes)]++;
	}
	assert_int_equal(flows->len, pairs);
	for (guint i = 0; i < pairs; i++) {
		const struct weft_flow *flow = &g_array_index(flows, struct weft_flow, i);

		assert_memory_equal(flow, &truth[flow->sender][flow->receiver], sizeof *flow);
	}
	assert_memory_equal(sizes, true_sizes, sizeof sizes);
}

static void any_window_has_the_sums_of_its_records(G_GNUC_UNUSED void **state)
{
	for (uint32_t seed = 0; seed < 3; seed++) {
		struct sample sample = sample_make(seed);
		struct weft_names *names = weft_names_new(sample.archive);

		sample_check_sums(sample.archive);
		for (int i = 0; i < WINDOWS; i++) {
			assert_times(&sample, i % 2 ? names : NULL);
			assert_traffic(&sample);
		}
		weft_names_free(names);
		sample_free(&sample);
	}
}

/* Each digest then takes several blocks of its own, and the writer is read in parts. */
static void all_to_all_traffic_adds_up(G_GNUC_UNUSED void **state)
{
	enum {
		RANKS = 50,
		PAIRS = RANKS * RANKS,
		ROUNDS = 1000
	};
	struct fixture fixture = fixture_begin(1, 0);
	struct weft_message_writer writer =
		weft_message_writer_open(weft_builder_output(fixture.builder), 0);
	uint32_t groups[RANKS];
	int64_t sizes[WEFT_BUCKETS];

	for (uint32_t i = 0; i < RANKS; i++)
		groups[i] = fixture_thread(&fixture, PAIRS * ROUNDS);
	for (uint32_t i = 0; i < PAIRS * ROUNDS; i++)
		weft_message_write(
			&writer,
			&(struct weft_message){i, i + 2, 8, .send.post_location = i % RANKS,
					       .receive.done_location = i / RANKS % RANKS,
					       .communicator = WEFT_NONE, .region = WEFT_NONE});
	weft_message_writer_close(&writer);

	struct weft_scope scope = {
		fixture_finish(&fixture), PAIRS, PAIRS * (ROUNDS - 1) - 1, groups, RANKS, NULL};
	g_autoptr(GArray) flows = weft_window_traffic_read(&scope, sizes, NULL);
	g_auto(weft_strands_t) strands = weft_strands_find(scope.archive, WEFT_MESSAGES);

	assert_true(strands.list->len > 1);
	assert_int_equal(flows->len, PAIRS);
	for (guint i = 0; i < PAIRS; i++)
		assert_int_equal(g_array_index(flows, struct weft_flow, i).ns, 2 * (ROUNDS - 2));
	fixture_end(&fixture);
}

static void spoil(const struct sample *sample, enum weft_table table, uint32_t owner,
		  uint32_t block)
{
	struct weft_blocks blocks = weft_store_find(sample->archive->store, table, owner);
	int fd = open(sample->fixture.path, O_WRONLY | O_CLOEXEC);

	assert_true(block < blocks.count);
	assert_int_equal(pwrite(fd, "spoilt", 6, blocks.items[block].offset), 6);
	close(fd);
}

/* How many of three questions are answered. */
static int ask(const struct weft_scope *scope)
{
	g_autoptr(GError) a = NULL, b = NULL, c = NULL;
	struct weft_window_times times;
	int64_t counts[WEFT_BUCKETS];
	g_autoptr(GArray) flows = weft_window_traffic_read(scope, counts, &a);
	int answers = (flows != NULL) + weft_window_times_read(scope, NULL, &times, &b) +
		      weft_window_durations_count(scope, NULL, counts, &c);

	weft_window_times_clear(&times);
	assert_int_equal(answers, !a + !b + !c);
	return answers;
}

static void inner_blocks_are_not_read_but_their_digests_are(G_GNUC_UNUSED void **state)
{
	struct sample sample = sample_make(3);
	struct weft_scope scope = {
		sample.archive,
		WEFT_EARLIEST,
		MIN(sample.archive->tracks[0].end, sample.archive->tracks[1].end) - 1,
		sample.groups,
		1,
		NULL};

	spoil(&sample, WEFT_SPANS, 0, 1);
	spoil(&sample, WEFT_MESSAGES, 0, 1);
	assert_int_equal(ask(&scope), 3);
	spoil(&sample, WEFT_TIME_DIGESTS, 0, 0);
	spoil(&sample, WEFT_SPAN_DIGESTS, 0, 0);
	spoil(&sample, WEFT_MESSAGE_DIGESTS, 0, 0);
	assert_int_equal(ask(&scope), 0);
	sample_free(&sample);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_window_has_the_sums_of_its_records),
		cmocka_unit_test(all_to_all_traffic_adds_up),
		cmocka_unit_test(inner_blocks_are_not_read_but_their_digests_are),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
