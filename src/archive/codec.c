#include "archive/codec.h"

#include "archive/columns.h"
#include "archive/varint.h"

#include <zstd.h>

enum {
	GROUPS = 256,
	ZSTD_LEVEL = 1,
	LEAST_TO_COMPRESS = 24, /* a frame's own bytes outweigh any gain below this */
};

/* One thread's buffers, sized for the largest block that it has met. */
struct workspace {
	ZSTD_CCtx *compressor;
	ZSTD_DCtx *decompressor;
	uint32_t capacity;
	uint64_t *residuals, *grouped;
	uint32_t *positions; /* of each row, once grouped */
	uint8_t *plane;
	GByteArray *output;
};

static void free_buffers(struct workspace *space)
{
	g_free(space->residuals);
	g_free(space->grouped);
	g_free(space->positions);
	g_free(space->plane);
}

static void free_workspace(void *pointer)
{
	struct workspace *space = pointer;

	ZSTD_freeCCtx(space->compressor);
	ZSTD_freeDCtx(space->decompressor);
	g_byte_array_unref(space->output);
	free_buffers(space);
	g_free(space);
}

static struct workspace *workspace_for(uint32_t rows)
{
	static GPrivate own = G_PRIVATE_INIT(free_workspace);
	struct workspace *space = g_private_get(&own);

	if (!space) {
		space = g_new0(struct workspace, 1);
		space->compressor = ZSTD_createCCtx();
		space->decompressor = ZSTD_createDCtx();
		if (!space->compressor || !space->decompressor)
			g_error("out of memory");
		space->output = g_byte_array_new();
		g_private_set(&own, space);
	}
	if (rows > space->capacity) {
		free_buffers(space);
		space->capacity = rows;
		space->residuals = g_new(uint64_t, rows);
		space->grouped = g_new(uint64_t, rows);
		space->positions = g_new(uint32_t, rows);
		space->plane = g_malloc(rows);
	}
	return space;
}

/* A stable counting sort by the key's low byte. Like rows have like times, so side by side their
 * bytes compress better; keys that share a group cost only some of that gain. */
static void group_rows(const uint64_t *keys, uint32_t count, uint32_t *positions)
{
	uint32_t starts[GROUPS] = {0}, total = 0;

	for (uint32_t i = 0; i < count; i++)
		positions[i] = starts[keys[i] % GROUPS]++;
	for (unsigned group = 0; group < GROUPS; group++) {
		uint32_t size = starts[group];

		starts[group] = total;
		total += size;
	}
	for (uint32_t i = 0; i < count; i++)
		positions[i] += starts[keys[i] % GROUPS];
}

/* The least value, and how many bytes the others need above it. */
static unsigned measure(const uint64_t *values, uint32_t count, int64_t *least)
{
	int64_t low = (int64_t)values[0], high = low;
	uint64_t varying = 0;
	unsigned planes = 0;

	/* Most columns are constant, and this pass is much the quicker. */
	for (uint32_t i = 0; i < count; i++)
		varying |= values[i] ^ values[0];
	for (uint32_t i = 0; varying && i < count; i++) {
		low = MIN(low, (int64_t)values[i]);
		high = MAX(high, (int64_t)values[i]);
	}
	for (uint64_t range = (uint64_t)high - (uint64_t)low; range; range >>= 8)
		planes++;
	*least = low;
	return planes;
}

static void put_number(GByteArray *output, int64_t number)
{
	uint8_t bytes[WEFT_VARINT_MAX];

	g_byte_array_append(output, bytes, (guint)(weft_varint_put(bytes, number) - bytes));
}

static void put_plane(struct workspace *space, uint32_t count)
{
	/* The residuals are spent by now, and have room for any frame that is worth keeping. */
	void *frame = space->residuals;
	size_t size =
		count < LEAST_TO_COMPRESS
			? count
			: ZSTD_compressCCtx(space->compressor, frame, count * sizeof(uint64_t),
					    space->plane, count, ZSTD_LEVEL);
	bool smaller = !ZSTD_isError(size) && size < count;

	put_number(space->output, smaller ? (int64_t)size : count);
	g_byte_array_append(space->output, smaller ? frame : space->plane,
			    smaller ? (guint)size : count);
}

static void put_column(struct workspace *space, uint32_t count, bool grouped)
{
	const uint64_t *restrict residuals = space->residuals;
	const uint32_t *restrict positions = space->positions;
	uint64_t *restrict values = space->grouped;
	uint8_t *restrict plane = space->plane;
	int64_t least;
	unsigned planes = measure(residuals, count, &least);

	put_number(space->output, least);
	put_number(space->output, planes);
	for (uint32_t i = 0; planes && i < count; i++)
		values[grouped ? positions[i] : i] = residuals[i] - (uint64_t)least;
	for (unsigned shift = 0; shift < 8 * planes; shift += 8) {
		for (uint32_t i = 0; i < count; i++)
			plane[i] = (uint8_t)(values[i] >> shift);
		put_plane(space, count);
	}
}

const uint8_t *weft_codec_encode(const struct weft_schema *schema, const void *rows, uint32_t count,
				 uint32_t *size)
{
	struct workspace *space = workspace_for(count);

	g_byte_array_set_size(space->output, 0);
	for (uint32_t i = 0; i < schema->column_count; i++) {
		put_number(space->output,
			   weft_column_extract(&schema->columns[i], rows, schema->row_size, count,
					       space->residuals));
		if (schema->grouped && i == 0)
			group_rows(space->residuals, count, space->positions);
		put_column(space, count, schema->grouped && i > 0);
	}
	*size = space->output->len;
	return space->output->data;
}

static const uint8_t *get_plane(struct workspace *space, const uint8_t **next, const uint8_t *end,
				uint32_t count)
{
	int64_t size = weft_varint_get(next);
	const uint8_t *stored = *next;

	if (size <= 0 || size > end - stored)
		return NULL;
	*next += size;
	if (size == count)
		return stored;
	return ZSTD_decompressDCtx(space->decompressor, space->plane, count, stored,
				   (size_t)size) == count
		       ? space->plane
		       : NULL;
}

/* Leaves the column in space->residuals. */
static bool get_column(struct workspace *space, const uint8_t **next, const uint8_t *end,
		       uint32_t count, bool grouped)
{
	uint64_t least = (uint64_t)weft_varint_get(next);
	int64_t planes = weft_varint_get(next);

	if (*next > end || planes < 0 || planes > 8)
		return false;
	grouped = grouped && planes > 0;

	uint64_t *values = grouped ? space->grouped : space->residuals;

	for (uint32_t i = 0; i < count; i++)
		values[i] = least;
	for (unsigned shift = 0; shift < 8 * planes; shift += 8) {
		const uint8_t *restrict plane = get_plane(space, next, end, count);

		if (!plane)
			return false;
		for (uint32_t i = 0; i < count; i++)
			values[i] += (uint64_t)plane[i] << shift;
	}
	for (uint32_t i = 0; grouped && i < count; i++)
		space->residuals[i] = values[space->positions[i]];
	return true;
}

const uint8_t *weft_codec_decode(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, void *rows, uint32_t count)
{
	struct workspace *space = workspace_for(count);

	for (uint32_t i = 0; i < schema->column_count; i++) {
		int64_t seed = weft_varint_get(&bytes);

		if (!get_column(space, &bytes, end, count, schema->grouped && i > 0))
			return NULL;
		if (schema->grouped && i == 0)
			group_rows(space->residuals, count, space->positions);
		if (!weft_column_restore(&schema->columns[i], decoding, seed, space->residuals,
					 rows, schema->row_size, count))
			return NULL;
	}
	return bytes;
}
