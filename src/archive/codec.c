#include "archive/codec.h"

#include "archive/columns.h"
#include "archive/varint.h"
#include "archive/wide.h"

#include <zstd.h>

enum {
	ZSTD_LEVEL = 1,
	LEAST_MATCH = 7,        /* shorter ones arise by chance among times, and only cost */
	LEAST_TO_COMPRESS = 24, /* a frame's own bytes outweigh any gain below this */
};

/* One thread's buffers, sized for the largest block that it has met. */
struct workspace {
	ZSTD_CCtx *compressor;
	ZSTD_DCtx *decompressor;
	uint32_t capacity;
	uint64_t *residuals, *grouped;
	uint32_t *positions; /* of each row, once grouped */
	uint8_t *plane;      /* with room for two */
	uint64_t *unpacked;
	size_t unpacked_capacity;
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
	g_free(space->unpacked);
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
		ZSTD_CCtx_setParameter(space->compressor, ZSTD_c_compressionLevel, ZSTD_LEVEL);
		ZSTD_CCtx_setParameter(space->compressor, ZSTD_c_minMatch, LEAST_MATCH);
		space->output = g_byte_array_new();
		g_private_set(&own, space);
	}
	if (rows > space->capacity) {
		free_buffers(space);
		space->capacity = rows;
		space->residuals = g_new(uint64_t, rows);
		space->grouped = g_new(uint64_t, rows);
		space->positions = g_new(uint32_t, rows);
		space->plane = g_malloc_n(2, rows);
	}
	return space;
}

/* The least value, and how many bytes the others need above it. */
WEFT_WIDE static unsigned measure(const uint64_t *values, uint32_t count, int64_t *least)
{
	int64_t low = INT64_MAX, high = INT64_MIN;
	unsigned planes = 0;

	for (size_t i = 0; i < count; i++) {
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

/* `frame` is as large as the residuals, and so has room for any that is worth keeping. */
static void put_plane(struct workspace *space, uint32_t count, void *frame)
{
	size_t size = count < LEAST_TO_COMPRESS
			      ? count
			      : ZSTD_compress2(space->compressor, frame, count * sizeof(uint64_t),
					       space->plane, count);
	bool smaller = !ZSTD_isError(size) && size < count;

	put_number(space->output, smaller ? (int64_t)size : count);
	g_byte_array_append(space->output, smaller ? frame : space->plane,
			    smaller ? (guint)size : count);
}

WEFT_WIDE static void put_column(struct workspace *space, uint32_t count, bool grouped)
{
	const uint64_t *residuals = space->residuals;
	const uint32_t *restrict positions = space->positions;
	uint64_t *sorted = space->grouped;
	uint8_t *restrict plane = space->plane;
	int64_t least;
	unsigned planes = measure(residuals, count, &least);

	put_number(space->output, least);
	put_number(space->output, planes);
	if (planes > 0 && grouped) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
			sorted[positions[i]] = residuals[i];
	}

	const uint64_t *values = grouped ? sorted : residuals;

	for (unsigned shift = 0; shift < 8 * planes; shift += 8) {
		for (size_t i = 0; i < count; i++)
			plane[i] = (uint8_t)((values[i] - (uint64_t)least) >> shift);
		put_plane(space, count, grouped ? space->residuals : space->grouped);
	}
}

const uint8_t *weft_codec_encode(const struct weft_schema *schema, const void *rows, uint32_t count,
				 uint32_t *size)
{
	struct workspace *space = workspace_for(count);
	uint8_t varying[WEFT_MAX_ROW_SIZE];
	bool grouped = false;

	g_byte_array_set_size(space->output, 0);
	weft_rows_compare(rows, schema->row_size, count, varying);
	for (uint32_t i = 0; i < schema->column_count; i++) {
		const struct weft_column *column = &schema->columns[i];
		/* Most columns are constant, and then their first row says it all. */
		uint32_t needed = weft_column_constant(column, varying) ? 1 : count;
		bool is_key = schema->grouped && i == 0 && needed > 1;

		put_number(space->output, weft_column_extract(column, rows, schema->row_size,
							      needed, space->residuals));
		if (is_key)
			weft_rows_group(space->residuals, count, space->positions);
		put_column(space, needed, grouped);
		grouped |= is_key;
	}
	*size = space->output->len;
	return space->output->data;
}

static const uint8_t *get_plane(struct workspace *space, const uint8_t **next, const uint8_t *end,
				uint32_t count, uint8_t *plane)
{
	int64_t size = weft_varint_get(next);
	const uint8_t *stored = *next;

	if (size <= 0 || size > end - stored)
		return NULL;
	*next += size;
	if (size == count)
		return stored;
	return ZSTD_decompressDCtx(space->decompressor, plane, count, stored, (size_t)size) == count
		       ? plane
		       : NULL;
}

/* Takes the planes two at a time, since most columns have no more. */
WEFT_WIDE static bool get_planes(struct workspace *space, const uint8_t **next, const uint8_t *end,
				 uint32_t count, uint64_t least, unsigned planes,
				 uint64_t *restrict values)
{
	values[0] = least;
	for (unsigned shift = 0; shift < 8 * planes; shift += 16) {
		bool paired = shift + 8 < 8 * planes;
		const uint8_t *low = get_plane(space, next, end, count, space->plane);
		const uint8_t *high =
			low && paired ? get_plane(space, next, end, count, space->plane + count)
				      : low;
		uint16_t weight = paired ? 256 : 0;

		if (!high)
			return false;
		for (size_t i = 0; i < count; i++)
			values[i] = (shift ? values[i] : least) +
				    ((uint64_t)(uint16_t)(low[i] + high[i] * weight) << shift);
	}
	return true;
}

static const uint32_t *find_positions(struct workspace *space, struct weft_residuals keys,
				      uint32_t count)
{
	if (keys.mask)
		weft_rows_group(keys.values, count, space->positions);
	for (uint32_t i = 0; !keys.mask && i < count; i++)
		space->positions[i] = i;
	return space->positions;
}

const uint8_t *weft_codec_unpack(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, struct weft_unpacked *block, uint32_t count)
{
	struct workspace *space = workspace_for(count);
	/* Columns a power of two apart would compete for the same lines of the cache. */
	size_t stride = count + 40;

	if (stride * schema->column_count > space->unpacked_capacity) {
		g_free(space->unpacked);
		space->unpacked_capacity = stride * schema->column_count;
		space->unpacked = g_new(uint64_t, space->unpacked_capacity);
	}
	for (uint32_t i = 0; i < schema->column_count; i++) {
		const struct weft_column *column = &schema->columns[i];
		uint64_t *values = space->unpacked + i * stride;
		int64_t seed = weft_varint_get(&bytes);
		uint64_t least = (uint64_t)weft_varint_get(&bytes);
		uint64_t planes = (uint64_t)weft_varint_get(&bytes);

		if (bytes > end || planes > 8 ||
		    !get_planes(space, &bytes, end, count, least, (unsigned)planes, values) ||
		    (column->coding == WEFT_PLAIN &&
		     !weft_column_allows(column, decoding, values, planes ? count : 1)))
			return NULL;
		block->columns[i] = (struct weft_residuals){values, seed, planes ? UINT32_MAX : 0};
		if (i == 0)
			block->positions = schema->grouped
						   ? find_positions(space, *block->columns, count)
						   : NULL;
	}
	return bytes;
}

const uint8_t *weft_codec_decode(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, void *rows, uint32_t count)
{
	struct weft_unpacked block;

	bytes = weft_codec_unpack(schema, decoding, bytes, end, &block, count);
	return bytes && weft_rows_restore(schema, decoding, &block, rows, count) ? bytes : NULL;
}
