#include "archive/digester.h"

#include "archive/digest.h"
#include "archive/stream.h"

enum {
	/* A digest takes in block after block until it stands for this many records, in all and to
	 * each of its rows. That bounds its share of the file. */
	LEAST_RECORDS = 1024,
	RECORDS_PER_ROW = 32,
	/* One that outgrows this is dropped, and so are ever more of the blocks that follow. */
	MOST_ROWS = 1 << 15,
	MOST_ROWS_OVER_BUDGET = 512,
	MOST_BLOCKS_PASSED = 256,
	BLOCK_ROWS = 1024,
};

struct weft_digester {
	enum weft_table records;
	struct weft_stream stream;
	struct weft_digest_set open;
	int64_t first, next; /* the numbers of the open digest's first record, and of the next */
	int64_t accounted;   /* bytes */
	uint32_t to_pass, passed_last;
};

struct weft_digester *weft_digester_new(struct weft_output *output, enum weft_table records,
					uint32_t owner)
{
	struct weft_digester *digester = g_new(struct weft_digester, 1);

	*digester = (struct weft_digester){
		.records = records,
		.stream = weft_stream_open(output, weft_digest_table(records), owner)};
	return digester;
}

/* Returns whether the writers are within their budget. */
static bool account(struct weft_digester *digester)
{
	int64_t before = digester->accounted;

	digester->accounted = digester->open.capacity * (int64_t)sizeof(struct weft_digest);
	return weft_output_account(digester->stream.output, digester->accounted - before);
}

static void start_afresh(struct weft_digester *digester)
{
	weft_digest_set_clear(&digester->open);
	account(digester);
	digester->first = digester->next;
}

void weft_digester_free(struct weft_digester *digester)
{
	start_afresh(digester);
	weft_stream_close(&digester->stream);
	g_free(digester);
}

static void write_digest(struct weft_digester *digester)
{
	weft_digest_set_sort(&digester->open);
	for (uint32_t i = 0; i < digester->open.count; i++) {
		struct weft_digest *row = weft_stream_add(&digester->stream, struct weft_digest);

		*row = digester->open.rows[i];
		row->first = digester->first;
		row->last = digester->next - 1;
		if (digester->stream.used == BLOCK_ROWS)
			weft_stream_flush(&digester->stream, NULL);
	}
}

void weft_digester_add(struct weft_digester *digester, const void *rows, uint32_t count,
		       const GArray *totals)
{
	struct weft_digest_set *open = &digester->open;

	digester->next += count;
	if (digester->to_pass > 0) {
		digester->to_pass--;
		digester->first = digester->next;
		return;
	}
	weft_digest_set_add_block(open, digester->records, rows, count);
	for (guint i = 0; totals && i < totals->len; i++) {
		struct weft_digest times =
			weft_digest_of_total(&g_array_index(totals, struct weft_total, i));

		weft_digest_set_add(open, &times);
	}
	if (digester->next - digester->first >=
	    MAX(LEAST_RECORDS, (int64_t)open->count * RECORDS_PER_ROW)) {
		write_digest(digester);
		digester->passed_last = 0;
		start_afresh(digester);
	} else if (open->count > (account(digester) ? MOST_ROWS : MOST_ROWS_OVER_BUDGET)) {
		digester->passed_last = MIN(4 * digester->passed_last + 4, MOST_BLOCKS_PASSED);
		digester->to_pass = digester->passed_last;
		start_afresh(digester);
	}
}
