#include "archive/digester.h"

#include "archive/digest.h"
#include "archive/stream.h"

enum {
	/* A digest takes in block after block until it stands for this many records, in all and to
	 * each of its rows. That bounds its share of the file. */
	LEAST_RECORDS = 1024,
	RECORDS_PER_ROW = 32,
	SPANS_PER_ROW = 16, /* a count by length takes few bytes */
	/* One that outgrows this is dropped, and so are ever more of the blocks that follow. */
	MOST_ROWS = 1 << 17,
	MOST_ROWS_OVER_BUDGET = 512,
	MOST_BLOCKS_PASSED = 256,
	BLOCK_ROWS = 1024,
};

struct weft_digester {
	struct weft_stream stream;
	struct weft_digest_set open;
	int64_t first, next; /* the numbers of the open digest's first record, and of the next */
	int64_t accounted;   /* bytes */
	uint32_t to_pass, passed_last;
};

struct weft_digester *weft_digester_new(struct weft_output *output, enum weft_table table,
					uint32_t owner, int64_t number)
{
	struct weft_digester *digester = g_new(struct weft_digester, 1);

	*digester = (struct weft_digester){
		.first = number, .next = number, .stream = weft_stream_open(output, table, owner)};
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

/* Returns whether the block is to be summed. */
static bool begin_block(struct weft_digester *digester, uint32_t count)
{
	/* So small a block is the last, and too small for a digest of its own. */
	bool wanted = digester->to_pass == 0 &&
		      (digester->open.count > 0 || count >= WEFT_LEAST_BLOCK_ROWS);

	digester->next += count;
	digester->to_pass -= digester->to_pass > 0;
	if (!wanted)
		digester->first = digester->next;
	return wanted;
}

static void end_block(struct weft_digester *digester)
{
	int64_t rows = digester->open.count;
	int64_t per_row =
		digester->stream.table == WEFT_SPAN_DIGESTS ? SPANS_PER_ROW : RECORDS_PER_ROW;

	if (digester->next - digester->first >= MAX(LEAST_RECORDS, rows * per_row)) {
		write_digest(digester);
		digester->passed_last = 0;
		start_afresh(digester);
	} else if (rows > (account(digester) ? MOST_ROWS : MOST_ROWS_OVER_BUDGET)) {
		digester->passed_last = MIN(4 * digester->passed_last + 4, MOST_BLOCKS_PASSED);
		digester->to_pass = digester->passed_last;
		start_afresh(digester);
	}
}

void weft_digester_add(struct weft_digester *digester, enum weft_table records, const void *rows,
		       uint32_t count)
{
	if (!begin_block(digester, count))
		return;
	weft_digest_set_add_block(&digester->open, records, rows, count);
	end_block(digester);
}

void weft_digester_add_totals(struct weft_digester *digester, uint32_t spans, const GArray *totals)
{
	if (!begin_block(digester, spans))
		return;
	weft_digest_set_add_totals(&digester->open, totals);
	end_block(digester);
}
