#include "archive/store.h"

#include "archive/columns.h"
#include "archive/io.h"
#include "archive/order.h"
#include "archive/varint.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
	MOST_BLOCK_SIZE = 4 * WEFT_BLOCK_BYTES
};

static int compare_owners(const struct weft_block *block, uint32_t table, uint64_t owner)
{
	return weft_then(WEFT_ORDER(block->table, table), WEFT_ORDER(block->owner, owner));
}

int weft_block_compare(const void *a, const void *b)
{
	const struct weft_block *x = a, *y = b;

	return weft_then(
		compare_owners(x, y->table, y->owner),
		weft_then(WEFT_ORDER(x->first, y->first), WEFT_ORDER(x->number, y->number)));
}

uint32_t weft_trailer_crc(const struct weft_file_trailer *trailer)
{
	return (uint32_t)crc32(0, (const Bytef *)trailer, offsetof(struct weft_file_trailer, crc));
}

static bool damaged(const char *path, const char *part, GError **error)
{
	return weft_fail(error, "%s is damaged: its %s cannot be trusted", path, part);
}

bool weft_store_damaged(const struct weft_store *store, const char *part, GError **error)
{
	return damaged(store->path, part, error);
}

/* Reads and checks some bytes, with the slack that the decoder needs after them. */
static uint8_t *read_checked(const char *path, int fd, uint64_t offset, size_t size, uint32_t crc,
			     const char *part, GError **error)
{
	g_autofree uint8_t *bytes = g_malloc(size + WEFT_CODEC_SLACK);

	memset(bytes + size, 0, WEFT_CODEC_SLACK);
	if (!weft_read_at(fd, bytes, size, offset))
		weft_fail_errno(error, "cannot read %s", path);
	else if (crc32_z(0, bytes, size) != crc)
		damaged(path, part, error);
	else
		return g_steal_pointer(&bytes);
	return NULL;
}

static bool read_frame(const char *path, int fd, struct weft_file_trailer *trailer, GError **error)
{
	struct weft_file_header header = {0};
	struct stat status;

	if (fstat(fd, &status) != 0 ||
	    !weft_read_at(fd, &header, MIN(sizeof header, (uint64_t)status.st_size), 0))
		return weft_fail_errno(error, "cannot read %s", path);

	uint64_t size = (uint64_t)status.st_size, version = GUINT64_FROM_LE(header.version);

	if (memcmp(header.magic, WEFT_ARCHIVE_MAGIC, sizeof header.magic) != 0)
		return weft_fail(error, "%s is %s", path,
				 size ? "not a trace that Weft knows" : "empty");
	if (size < sizeof header + sizeof *trailer)
		return weft_fail(error, "%s is cut short", path);
	if (version != WEFT_ARCHIVE_VERSION)
		return weft_fail(error,
				 "%s has format version %" G_GUINT64_FORMAT
				 ", and this Weft reads version %d: it is newer, or damaged",
				 path, version, WEFT_ARCHIVE_VERSION);
	if (!weft_read_at(fd, trailer, sizeof *trailer, size - sizeof *trailer))
		return weft_fail_errno(error, "cannot read %s", path);
	if (GUINT32_FROM_LE(trailer->crc) != weft_trailer_crc(trailer) ||
	    GUINT64_FROM_LE(trailer->file_size) != size)
		return weft_fail(error, "%s is cut short or damaged: its last bytes are wrong",
				 path);
	trailer->file_size = size;
	trailer->directory_offset = GUINT64_FROM_LE(trailer->directory_offset);
	trailer->directory_crc = GUINT32_FROM_LE(trailer->directory_crc);
	trailer->tick_ns = GUINT64_FROM_LE(trailer->tick_ns);
	if (trailer->directory_offset >= size - sizeof *trailer || trailer->tick_ns == 0 ||
	    trailer->tick_ns > INT32_MAX)
		return damaged(path, "trailer", error);
	return true;
}

static GArray *read_directory(const char *path, int fd, const struct weft_file_trailer *trailer,
			      GError **error)
{
	const struct weft_schema *schema = &weft_schemas[WEFT_DIRECTORY];
	const struct weft_decoding unscaled = {.tick_ns = 1};
	size_t size = trailer->file_size - sizeof *trailer - trailer->directory_offset;
	g_autofree uint8_t *bytes = read_checked(path, fd, trailer->directory_offset, size,
						 trailer->directory_crc, schema->name, error);

	if (!bytes)
		return NULL;

	g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct weft_block));
	const uint8_t *next = bytes;
	uint64_t total = (uint64_t)weft_varint_get(&next);

	/* No block is smaller than 3 bytes. */
	if (total > MIN(trailer->directory_offset / 3, INT32_MAX / sizeof(struct weft_block)))
		next = NULL;
	while (next && blocks->len < total) {
		uint32_t done = blocks->len;
		uint32_t rows = MIN(weft_schema_block_rows(schema), (uint32_t)total - done);

		g_array_set_size(blocks, done + rows);
		next = weft_codec_decode(schema, &unscaled, next, bytes + size,
					 &g_array_index(blocks, struct weft_block, done), rows);
	}
	if (next == bytes + size)
		return g_steal_pointer(&blocks);
	damaged(path, schema->name, error);
	return NULL;
}

/* Checks a row of the directory, scales its times and counts its definitions. */
static bool admit(struct weft_store *store, struct weft_block *block)
{
	const struct weft_schema *schema = &weft_schemas[block->table];
	int64_t scale = schema->order == WEFT_BY_TIME ? store->decoding.tick_ns : 1;

	if (block->rows == 0 || block->rows > weft_schema_block_rows(schema) ||
	    block->size > MOST_BLOCK_SIZE || (uint64_t)block->offset > store->size ||
	    __builtin_mul_overflow(block->first, scale, &block->first) ||
	    __builtin_mul_overflow(block->last, scale, &block->last))
		return false;
	if (block->table >= WEFT_DEFINITION_TABLES)
		return true;

	uint32_t *count = &store->decoding.counts[block->table];

	if (block->owner != 0 || block->number != *count || *count > INT32_MAX)
		return false;
	*count += block->rows;
	return true;
}

struct weft_store *weft_store_adopt(const char *path, int fd, uint64_t size, int64_t tick_ns,
				    GArray *blocks, GError **error)
{
	struct weft_store *store = g_new(struct weft_store, 1);

	*store = (struct weft_store){.path = g_strdup(path),
				     .fd = fd,
				     .size = size,
				     .decoding.tick_ns = tick_ns,
				     .blocks = blocks};
	for (guint i = 0; i < blocks->len; i++) {
		struct weft_block *block = &g_array_index(blocks, struct weft_block, i);

		if (!admit(store, block) || (i > 0 && weft_block_compare(block - 1, block) > 0)) {
			damaged(path, "directory", error);
			weft_store_free(store);
			return NULL;
		}
	}
	store->long_spans = g_new0(GArray *, store->decoding.counts[WEFT_TRACKS]);
	return store;
}

struct weft_store *weft_store_open(const char *path, int fd, GError **error)
{
	struct weft_file_trailer trailer = {0};
	GArray *blocks = NULL;

	if (fd < 0) {
		weft_fail_errno(error, "cannot open %s", path);
		return NULL;
	}
	if (!read_frame(path, fd, &trailer, error) ||
	    !(blocks = read_directory(path, fd, &trailer, error))) {
		close(fd);
		return NULL;
	}
	return weft_store_adopt(path, fd, trailer.file_size, (int64_t)trailer.tick_ns, blocks,
				error);
}

void weft_store_free(struct weft_store *store)
{
	if (!store)
		return;
	for (uint32_t i = 0; store->long_spans && i < store->decoding.counts[WEFT_TRACKS]; i++)
		g_clear_pointer(&store->long_spans[i], g_array_unref);
	close(store->fd);
	g_array_unref(store->blocks);
	g_free(store->long_spans);
	g_free(store->path);
	g_free(store);
}

static uint32_t count_before(const GArray *blocks, uint32_t table, uint64_t owner)
{
	uint32_t low = 0, high = blocks->len;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (compare_owners(&g_array_index(blocks, struct weft_block, middle), table,
				   owner) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct weft_blocks weft_store_find(const struct weft_store *store, enum weft_table table,
				   uint32_t owner)
{
	uint32_t first = count_before(store->blocks, table, owner);

	return (struct weft_blocks){&g_array_index(store->blocks, struct weft_block, first),
				    count_before(store->blocks, table, owner + UINT64_C(1)) -
					    first};
}

bool weft_store_unpack(const struct weft_store *store, const struct weft_block *block,
		       struct weft_unpacked *unpacked, GError **error)
{
	const struct weft_schema *schema = &weft_schemas[block->table];
	g_autofree uint8_t *bytes = read_checked(store->path, store->fd, (uint64_t)block->offset,
						 block->size, block->crc, schema->name, error);

	if (!bytes)
		return false;
	if (weft_codec_unpack(schema, &store->decoding, bytes, bytes + block->size, unpacked,
			      block->rows) != bytes + block->size)
		return damaged(store->path, schema->name, error);
	return true;
}

bool weft_store_load(const struct weft_store *store, const struct weft_block *block, void *rows,
		     GError **error)
{
	const struct weft_schema *schema = &weft_schemas[block->table];
	struct weft_unpacked unpacked;

	return weft_store_unpack(store, block, &unpacked, error) &&
	       (weft_rows_restore(schema, &store->decoding, &unpacked, rows, block->rows) ||
		damaged(store->path, schema->name, error));
}

void *weft_store_fetch(const struct weft_store *store, const struct weft_block *block,
		       GError **error)
{
	g_autofree void *rows = g_malloc_n(block->rows, weft_schemas[block->table].row_size);

	return weft_store_load(store, block, rows, error) ? g_steal_pointer(&rows) : NULL;
}
