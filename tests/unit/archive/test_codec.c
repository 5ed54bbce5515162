#include "fixture.h"

#include "archive/codec.h"
#include "archive/stream.h"

#include <math.h>

static uint64_t random_value(GRand *random, unsigned bits)
{
	uint64_t value = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);

	return bits ? value >> (64 - bits) : 0;
}

static void fill(const struct weft_schema *schema, char *rows, uint32_t count, GRand *random)
{
	for (uint32_t i = 0; i < schema->column_count; i++) {
		const struct weft_column *column = &schema->columns[i];
		unsigned bits = (unsigned)g_rand_int_range(random, 0, 65);

		for (size_t row = 0; row < count; row++) {
			uint64_t value = random_value(random, bits);

			if (column->table)
				value = value % 1000 - column->optional;
			else if (column->values)
				value %= column->values;
			memcpy(rows + row * schema->row_size + column->offset, &value,
			       column->width);
		}
	}
}

static struct weft_decoding decoding_with(uint32_t count)
{
	struct weft_decoding decoding = {.tick_ns = 1};

	for (int i = 0; i < WEFT_DEFINITION_TABLES; i++)
		decoding.counts[i] = count;
	return decoding;
}

static bool round_trip(const struct weft_schema *schema, const void *rows, uint32_t count,
		       uint32_t definitions, void *back)
{
	struct weft_decoding decoding = decoding_with(definitions);
	uint32_t size;
	const uint8_t *encoded = weft_codec_encode(schema, rows, count, &size);
	g_autofree uint8_t *bytes = memcpy(g_malloc0(size + WEFT_CODEC_SLACK), encoded, size);

	return weft_codec_decode(schema, &decoding, bytes, bytes + size, back, count) ==
	       bytes + size;
}

static void any_rows_of_any_table_survive(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	(void)state;
	for (int table = 0; table < WEFT_TABLES; table++) {
		const struct weft_schema *schema = &weft_schemas[table];
		const uint32_t counts[] = {1, 2, 23, 24, 700, weft_schema_block_rows(schema)};

		for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
			g_autofree char *rows = g_malloc0(WEFT_BLOCK_BYTES);
			g_autofree char *back = g_malloc0(WEFT_BLOCK_BYTES);

			fill(schema, rows, counts[i], random);
			assert_true(round_trip(schema, rows, counts[i], 1000, back));
			assert_memory_equal(rows, back, WEFT_BLOCK_BYTES);
		}
	}
}

static void columns_cover_each_row_once(void **state)
{
	(void)state;
	for (int table = 0; table < WEFT_TABLES; table++) {
		const struct weft_schema *schema = &weft_schemas[table];
		unsigned uses[256] = {0}, covered = 0;

		for (uint32_t i = 0; i < schema->column_count; i++)
			for (unsigned byte = 0; byte < schema->columns[i].width; byte++)
				uses[schema->columns[i].offset + byte]++;
		for (unsigned byte = 0; byte < schema->row_size; byte++)
			assert_in_range(uses[byte], 0, 1);
		/* Digests share a row, of which each table stores only the fields that it uses. */
		if (table >= WEFT_TIME_DIGESTS && table <= WEFT_MESSAGE_DIGESTS)
			continue;
		while (uses[covered] == 1)
			covered++;
		/* Only padding at the end may be left out. */
		assert_in_range(schema->row_size - covered, 0, 4);
	}
}

static void an_index_beyond_its_table_is_refused(void **state)
{
	struct weft_place place = {.region = 5, .site = WEFT_NONE}, back;

	(void)state;
	assert_true(round_trip(&weft_schemas[WEFT_PLACES], &place, 1, 6, &back));
	assert_false(round_trip(&weft_schemas[WEFT_PLACES], &place, 1, 5, &back));
	place.region = WEFT_NONE;
	assert_false(round_trip(&weft_schemas[WEFT_PLACES], &place, 1, 6, &back));
}

static void samples_and_attributes_keep_their_bits(void **state)
{
	const double values[] = {0.1, -0.0, INFINITY, NAN, 1e-310};
	struct fixture fixture = fixture_begin(10, 2);
	struct weft_output *output = weft_builder_output(fixture.builder);
	uint32_t thread = fixture_thread(&fixture, 5);
	uint32_t real = weft_builder_intern(fixture.builder, WEFT_KEYS,
					    &(struct weft_key){.value_type = WEFT_VALUE_REAL});
	uint32_t text = weft_builder_intern(fixture.builder, WEFT_KEYS,
					    &(struct weft_key){.value_type = WEFT_VALUE_TEXT});
	struct weft_stream samples = weft_stream_open(output, WEFT_SAMPLES, thread);
	struct weft_stream attributes = weft_stream_open(output, WEFT_SPAN_ATTRIBUTES, thread);

	(void)state;
	for (int i = 0; i < 5; i++)
		*weft_stream_add(&samples, struct weft_sample) =
			(struct weft_sample){i - 2, {.real = values[i]}, real};
	*weft_stream_add(&attributes, struct weft_attribute) =
		(struct weft_attribute){7, {weft_builder_text(fixture.builder, "caf\xe9")}, text};
	weft_stream_close(&samples);
	weft_stream_close(&attributes);

	const struct weft_archive *archive = fixture_finish(&fixture);
	g_autoptr(GArray) sampled = fixture_rows(archive, WEFT_SAMPLES, thread);
	g_autoptr(GArray) attached = fixture_rows(archive, WEFT_SPAN_ATTRIBUTES, thread);
	const struct weft_attribute *attribute = (const void *)attached->data;

	assert_int_equal(archive->overview->counter_samples, 5);
	for (int i = 0; i < 5; i++) {
		assert_int_equal(g_array_index(sampled, struct weft_sample, i).time, 10 * (i - 2));
		assert_memory_equal(&g_array_index(sampled, struct weft_sample, i).value,
				    &values[i], 8);
	}
	assert_int_equal(attribute->subject, 7);
	assert_string_equal(weft_archive_text(archive, (weft_text)attribute->value.integer),
			    "caf\xef\xbf\xbd");
	fixture_end(&fixture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_rows_of_any_table_survive),
		cmocka_unit_test(columns_cover_each_row_once),
		cmocka_unit_test(an_index_beyond_its_table_is_refused),
		cmocka_unit_test(samples_and_attributes_keep_their_bits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
