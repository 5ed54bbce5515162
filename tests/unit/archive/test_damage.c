#include "fixture.h"

#include "archive/codec.h"
#include "archive/message_writer.h"
#include "archive/track_writer.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void fill(struct fixture *fixture, int spans)
{
	uint32_t thread = fixture_thread(fixture, 100 * (int64_t)spans);
	uint32_t place = fixture_place(fixture, 0, 0);
	struct weft_track_writer track = weft_track_writer_open(fixture->builder, thread);
	struct weft_message_writer messages =
		weft_message_writer_open(weft_builder_output(fixture->builder), 0);

	for (int64_t i = 0; i < spans; i++) {
		weft_track_enter(&track, 100 * i, place);
		weft_track_leave(&track, 100 * i + fixture_below(fixture, 100), 0);
		weft_message_write(&messages, &(struct weft_message){.send_time = 100 * i,
								     .receive_time = 100 * i + 50,
								     .communicator = WEFT_NONE});
	}
	weft_track_writer_close(&track, 100 * (int64_t)spans);
	weft_message_writer_close(&messages);
}

static bool reads_whole(const char *path, GError **error)
{
	struct weft_archive *archive = weft_archive_open(path, error);
	bool whole = archive && weft_archive_verify(archive, error);

	weft_archive_close(archive);
	return whole;
}

static void assert_refused(const char *path)
{
	g_autoptr(GError) error = NULL;

	assert_false(reads_whole(path, &error));
	assert_non_null(strstr(error->message, path));
}

static void every_changed_byte_and_every_cut_is_noticed(void **state)
{
	struct fixture fixture = fixture_begin(1, 0);

	(void)state;
	fill(&fixture, 300);

	off_t size = (off_t)fixture_finish(&fixture)->file_size;
	int fd = open(fixture.path, O_RDWR | O_CLOEXEC);

	for (off_t at = 0; at < size; at++) {
		unsigned char byte, changed;

		assert_int_equal(pread(fd, &byte, 1, at), 1);
		changed = byte ^ 1U << at % 8;
		assert_int_equal(pwrite(fd, &changed, 1, at), 1);
		assert_refused(fixture.path);
		assert_int_equal(pwrite(fd, &byte, 1, at), 1);
	}
	assert_true(reads_whole(fixture.path, NULL));
	while (size-- > 0) {
		assert_int_equal(ftruncate(fd, size), 0);
		assert_refused(fixture.path);
	}
	close(fd);
	fixture_end(&fixture);
}

/* A block with a right checksum may still come from a faulty writer. */
static void the_decoder_survives_any_bytes(void **state)
{
	const struct weft_schema *schema = &weft_schemas[WEFT_SPANS];
	const struct weft_decoding decoding = {.counts[WEFT_PLACES] = 3, .tick_ns = 10};
	g_autoptr(GRand) random = g_rand_new_with_seed(4);
	struct weft_span spans[100] = {0};
	uint32_t size, refused = 0;

	(void)state;
	for (uint32_t i = 0; i < 100; i++)
		spans[i] =
			(struct weft_span){.start = i * (int64_t)i, .end = 100000, .place = i % 3};

	const uint8_t *encoded = weft_codec_encode(schema, spans, 100, &size);

	for (int trial = 0; trial < 20000; trial++) {
		g_autofree uint8_t *bytes =
			memcpy(g_malloc0(size + WEFT_CODEC_SLACK), encoded, size);

		bytes[g_rand_int(random) % size] = (uint8_t)g_rand_int(random);
		if (!weft_codec_decode(schema, &decoding, bytes, bytes + size, spans, 100)) {
			refused++;
			continue;
		}
		for (int i = 0; i < 100; i++)
			assert_in_range(spans[i].place, 0, 2);
	}
	assert_true(refused > 0);
}

static void a_failed_write_leaves_no_archive(void **state)
{
	struct fixture fixture = fixture_begin(1, 0);
	g_autoptr(GError) error = NULL;
	struct rlimit before;

	(void)state;
	(void)signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &before);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, before.rlim_max});
	fill(&fixture, 100000);

	bool finished = weft_builder_finish(fixture.builder, (struct weft_overview){0}, &error);

	setrlimit(RLIMIT_FSIZE, &before);
	assert_false(finished);
	assert_non_null(strstr(error->message, "File too large"));
	assert_false(g_file_test(fixture.path, G_FILE_TEST_EXISTS));
	fixture_end(&fixture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_changed_byte_and_every_cut_is_noticed),
		cmocka_unit_test(the_decoder_survives_any_bytes),
		cmocka_unit_test(a_failed_write_leaves_no_archive),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
