#include "archive/spool.h"

#include "archive/io.h"
#include "archive/order.h"
#include "archive/varint.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* An end is stored against the last of its direction: four differences, and those of its 32-bit
 * fields that changed. */
enum {
	FIELDS_OFFSET = offsetof(struct weft_end, calls.post_location),
	FIELDS = (sizeof(struct weft_end) - FIELDS_OFFSET) / sizeof(uint32_t),
	MOST_END_BYTES = 2 + 4 * WEFT_VARINT_MAX + (FIELDS + 1) * sizeof(uint32_t),
	SEGMENT_ENDS = 1024,
	SEGMENT_BYTES = SEGMENT_ENDS * MOST_END_BYTES,
	BATCH_BYTES = 256 * 1024,
};
G_STATIC_ASSERT(FIELDS == 8);

/* Some consecutive ends of one process in one part. */
struct segment {
	int64_t time; /* never below that of the process's previous segment */
	uint64_t offset;
	uint32_t size, count, part;
};

struct weft_spool {
	char *path;
	int fd;
	atomic_uint_least64_t size;
	atomic_int failure; /* an errno */
	atomic_uint writers;
	GMutex lock;
	GArray *segments[WEFT_SPOOL_PARTS];
};

struct part {
	struct weft_end last[2];
	struct segment segment;
	uint8_t bytes[SEGMENT_BYTES];
};

struct weft_spool_writer {
	struct weft_spool *spool;
	struct part *parts[WEFT_SPOOL_PARTS];
	/* Finished segments, gathered into one write. */
	GByteArray *batch;
	GArray *batched;
};

struct weft_spool *weft_spool_create(const char *path, GError **error)
{
	int fd = weft_scratch_open(path, error);

	if (fd < 0)
		return NULL;

	struct weft_spool *spool = g_new0(struct weft_spool, 1);

	spool->path = g_strdup(weft_scratch_place(path));
	spool->fd = fd;
	g_mutex_init(&spool->lock);
	for (int i = 0; i < WEFT_SPOOL_PARTS; i++)
		spool->segments[i] = g_array_new(FALSE, FALSE, sizeof(struct segment));
	return spool;
}

void weft_spool_free(struct weft_spool *spool)
{
	if (!spool)
		return;
	close(spool->fd);
	for (int i = 0; i < WEFT_SPOOL_PARTS; i++)
		g_array_unref(spool->segments[i]);
	g_mutex_clear(&spool->lock);
	g_free(spool->path);
	g_free(spool);
}

static void write_bytes(struct weft_spool *spool, const void *bytes, size_t size, uint64_t offset)
{
	if (!weft_write_at(spool->fd, bytes, size, offset))
		spool->failure = errno;
}

static void write_batch(struct weft_spool_writer *writer)
{
	struct weft_spool *spool = writer->spool;
	uint64_t offset = atomic_fetch_add(&spool->size, writer->batch->len);

	write_bytes(spool, writer->batch->data, writer->batch->len, offset);
	g_mutex_lock(&spool->lock);
	for (guint i = 0; i < writer->batched->len; i++) {
		struct segment segment = g_array_index(writer->batched, struct segment, i);

		segment.offset += offset;
		g_array_append_val(spool->segments[segment.part], segment);
	}
	g_mutex_unlock(&spool->lock);
	g_byte_array_set_size(writer->batch, 0);
	g_array_set_size(writer->batched, 0);
}

static void finish_segment(struct weft_spool_writer *writer, struct part *part)
{
	part->segment.offset = writer->batch->len;
	g_array_append_val(writer->batched, part->segment);
	g_byte_array_append(writer->batch, part->bytes, part->segment.size);
	part->segment.size = part->segment.count = 0;
	if (writer->batch->len >= BATCH_BYTES)
		write_batch(writer);
}

struct weft_spool_writer *weft_spool_writer_new(struct weft_spool *spool)
{
	struct weft_spool_writer *writer = g_new0(struct weft_spool_writer, 1);

	spool->writers++;
	writer->spool = spool;
	writer->batch = g_byte_array_new();
	writer->batched = g_array_new(FALSE, FALSE, sizeof(struct segment));
	return writer;
}

void weft_spool_writer_free(struct weft_spool_writer *writer)
{
	for (int i = 0; i < WEFT_SPOOL_PARTS; i++) {
		if (writer->parts[i] && writer->parts[i]->segment.count > 0)
			finish_segment(writer, writer->parts[i]);
		g_free(writer->parts[i]);
	}
	write_batch(writer);
	g_byte_array_unref(writer->batch);
	g_array_unref(writer->batched);
	g_free(writer);
}

static uint8_t *encode(uint8_t *next, const struct weft_end *end, struct weft_end last[2])
{
	uint8_t direction = end->flags & WEFT_END_RECEIVE;
	struct weft_end *previous = &last[direction];
	const char *now = (const char *)end + FIELDS_OFFSET;
	char *before = (char *)previous + FIELDS_OFFSET;
	uint32_t changed = 0;
	uint8_t *head = next;

	next += 2;
	if (memcmp(now, before, FIELDS * sizeof(uint32_t)) != 0) {
		for (size_t i = 0; i < FIELDS; i++) {
			size_t at = i * sizeof(uint32_t);
			bool differs = memcmp(now + at, before + at, sizeof(uint32_t)) != 0;

			memcpy(next, now + at, sizeof(uint32_t));
			next += sizeof(uint32_t) * differs;
			changed |= (uint32_t)differs << i;
		}
	}
	head[0] = direction;
	head[1] = (uint8_t)changed;
	next = weft_varint_put(next, end->time - previous->time);
	next = weft_varint_put(next, (int64_t)((uint64_t)end->bytes - (uint64_t)previous->bytes));
	next = weft_varint_put(next, end->calls.post_span - previous->calls.post_span);
	next = weft_varint_put(next, end->calls.done_span - end->calls.post_span);
	*previous = *end;
	return next;
}

/* `last` points at the previous end of each direction. */
static const uint8_t *decode(const uint8_t *next, struct weft_end *end,
			     const struct weft_end *last[2])
{
	uint8_t direction = *next++ & WEFT_END_RECEIVE;
	const struct weft_end *previous = last[direction];

	memcpy((char *)end + FIELDS_OFFSET, (const char *)previous + FIELDS_OFFSET,
	       FIELDS * sizeof(uint32_t));
	for (unsigned changed = *next++; changed; changed &= changed - 1, next += sizeof(uint32_t))
		memcpy((char *)end + FIELDS_OFFSET +
			       (size_t)__builtin_ctz(changed) * sizeof(uint32_t),
		       next, sizeof(uint32_t));
	end->time = previous->time + weft_varint_get(&next);
	end->bytes = (int64_t)((uint64_t)previous->bytes + (uint64_t)weft_varint_get(&next));
	end->calls.post_span = previous->calls.post_span + weft_varint_get(&next);
	end->calls.done_span = end->calls.post_span + weft_varint_get(&next);
	last[direction] = end;
	return next;
}

static inline void put(struct weft_spool_writer *writer, const struct weft_end *end)
{
	uint32_t index = WEFT_ADDRESS_RANK(end->channel.receiver) % WEFT_SPOOL_PARTS;
	struct part *part = writer->parts[index];

	if (G_UNLIKELY(!part)) {
		part = writer->parts[index] = g_new(struct part, 1);
		part->segment = (struct segment){.time = INT64_MIN, .part = index};
	}
	if (part->segment.count == 0) {
		memset(part->last, 0, sizeof part->last);
		part->segment.time = MAX(part->segment.time, end->time);
	}
	part->segment.size =
		(uint32_t)(encode(part->bytes + part->segment.size, end, part->last) - part->bytes);
	if (++part->segment.count == SEGMENT_ENDS)
		finish_segment(writer, part);
}

void weft_spool_put(struct weft_spool_writer *writer, const struct weft_end *ends, size_t count)
{
	for (size_t i = 0; i < count; i++)
		put(writer, &ends[i]);
}

uint64_t weft_spool_reserve_late(struct weft_spool_writer *writer)
{
	return atomic_fetch_add(&writer->spool->size, sizeof(struct weft_end));
}

void weft_spool_put_late(struct weft_spool_writer *writer, uint64_t offset,
			 const struct weft_end *end)
{
	write_bytes(writer->spool, end, sizeof *end, offset);
}

static int compare_segments(const void *a, const void *b)
{
	const struct segment *x = a, *y = b;

	return weft_then(WEFT_ORDER(x->time, y->time), WEFT_ORDER(x->offset, y->offset));
}

bool weft_spool_seal(struct weft_spool *spool, GError **error)
{
	for (int i = 0; i < WEFT_SPOOL_PARTS; i++)
		g_array_sort(spool->segments[i], compare_segments);
	errno = spool->failure;
	return !spool->failure ||
	       weft_fail_errno(error, "cannot write a scratch file at %s", spool->path);
}

uint64_t weft_spool_spread(const struct weft_spool *spool)
{
	return (uint64_t)spool->writers / WEFT_SPOOL_PARTS * SEGMENT_ENDS;
}

static bool read_segment(const struct weft_spool *spool, const struct segment *segment,
			 uint8_t *bytes, struct weft_end *ends)
{
	static const struct weft_end none;
	const struct weft_end *last[2] = {&none, &none};
	const uint8_t *next = bytes;

	if (!weft_read_at(spool->fd, bytes, segment->size, segment->offset))
		return false;
	for (uint32_t i = 0; i < segment->count; i++)
		next = decode(next, &ends[i], last);
	for (uint32_t i = 0; i < segment->count; i++)
		if (ends[i].flags & WEFT_END_LATE &&
		    !weft_read_at(spool->fd, &ends[i], sizeof ends[i], (uint64_t)ends[i].bytes))
			return false;
	return true;
}

bool weft_spool_read(const struct weft_spool *spool, uint32_t part, weft_ends_sink *sink,
		     void *context, GError **error)
{
	const GArray *segments = spool->segments[part];
	g_autofree uint8_t *bytes = g_malloc(SEGMENT_BYTES);
	g_autofree struct weft_end *ends = g_new(struct weft_end, SEGMENT_ENDS);

	for (guint i = 0; i < segments->len; i++) {
		const struct segment *segment = &g_array_index(segments, struct segment, i);

		if (!read_segment(spool, segment, bytes, ends))
			return weft_fail_errno(error, "cannot read the scratch file of %s",
					       spool->path);
		sink(context, ends, segment->count);
	}
	return true;
}
