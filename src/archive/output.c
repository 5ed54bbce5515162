#include "archive/output.h"

#include "archive/io.h"
#include "archive/parallel.h"
#include "archive/store.h"
#include "archive/varint.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zlib.h>

enum {
	BUFFER_BUDGET = 96 << 20,
	JOBS_PER_WORKER = 3
};

struct weft_output {
	char *path, *draft_path;
	int fd;
	int64_t tick_ns;
	GThreadPool *workers;
	uint32_t most_jobs;
	bool discarded[WEFT_TABLES];
	GAsyncQueue *spare_buffers;
	atomic_int_least64_t buffered;
	atomic_uint writers;

	GMutex lock; /* over the rest */
	GCond idle;
	uint32_t jobs;
	uint64_t size;
	GArray *blocks;
	int64_t rows[WEFT_TABLES];
	int64_t messages, message_bytes;
	GError *error;
};

struct job {
	struct weft_block block;
	void *rows;
	struct weft_sequel *sequel;
};

static uint64_t append(struct weft_output *output, const void *bytes, size_t size)
{
	g_mutex_lock(&output->lock);
	uint64_t offset = output->size;

	output->size += size;
	g_mutex_unlock(&output->lock);

	GError *error = NULL;

	if (!weft_write_at(output->fd, bytes, size, offset)) {
		weft_fail_errno(&error, "cannot write %s", output->path);
		if (!g_atomic_pointer_compare_and_exchange(&output->error, NULL, error))
			g_error_free(error);
	}
	return offset;
}

static void find_range(const struct weft_schema *schema, const char *rows, struct weft_block *block)
{
	int64_t least = INT64_MAX, greatest = INT64_MIN, first, last;

	for (size_t i = 0; i < block->rows; i++) {
		weft_row_range(schema, rows + i * schema->row_size, &first, &last);
		least = MIN(least, first);
		greatest = MAX(greatest, last);
	}
	block->first = least;
	block->last = greatest;
}

void weft_output_discard(struct weft_output *output, enum weft_table table)
{
	output->discarded[table] = true;
}

void weft_output_write(struct weft_output *output, struct weft_block block, const void *rows)
{
	const struct weft_schema *schema = &weft_schemas[block.table];

	if (output->discarded[block.table])
		return;
	if (schema->order != WEFT_UNORDERED)
		find_range(schema, rows, &block);

	const uint8_t *bytes = weft_codec_encode(schema, rows, block.rows, &block.size);
	uint32_t messages = block.table == WEFT_MESSAGES && block.owner == 0 ? block.rows : 0;
	int64_t message_bytes = 0;

	for (uint32_t i = 0; i < messages; i++)
		message_bytes += ((const struct weft_message *)rows)[i].bytes;
	block.crc = (uint32_t)crc32(0, bytes, block.size);
	block.offset = (int64_t)append(output, bytes, block.size);
	g_mutex_lock(&output->lock);
	g_array_append_val(output->blocks, block);
	output->rows[block.table] += block.rows;
	output->messages += messages;
	output->message_bytes += message_bytes;
	g_mutex_unlock(&output->lock);
}

void weft_output_write_here(struct weft_output *output, struct weft_block block, void *rows,
			    struct weft_sequel *sequel)
{
	weft_output_write(output, block, rows);
	if (sequel)
		sequel->run(sequel, rows, block.rows);
}

static void run_job(void *argument, void *context)
{
	struct weft_output *output = context;
	g_autofree struct job *job = argument;

	weft_output_write_here(output, job->block, job->rows, job->sequel);
	g_async_queue_push(output->spare_buffers, job->rows);
	g_mutex_lock(&output->lock);
	if (--output->jobs == 0)
		g_cond_broadcast(&output->idle);
	g_mutex_unlock(&output->lock);
}

void *weft_output_hand_over(struct weft_output *output, struct weft_block block, void *rows,
			    struct weft_sequel *sequel)
{
	g_mutex_lock(&output->lock);
	bool room = output->jobs < output->most_jobs && !output->discarded[block.table];

	output->jobs += room;
	g_mutex_unlock(&output->lock);
	/* Doing the work here, rather than waiting, both bounds the queue and shares the load. */
	if (!room) {
		weft_output_write_here(output, block, rows, sequel);
		return rows;
	}

	struct job *job = g_new(struct job, 1);
	void *spare = g_async_queue_try_pop(output->spare_buffers);

	*job = (struct job){block, rows, sequel};
	g_thread_pool_push(output->workers, job, NULL);
	return spare ? spare : g_malloc(WEFT_BLOCK_BYTES);
}

bool weft_output_account(struct weft_output *output, int64_t change)
{
	return atomic_fetch_add(&output->buffered, change) + change <= BUFFER_BUDGET;
}

uint32_t weft_output_new_writer(struct weft_output *output)
{
	return output->writers++;
}

struct weft_output *weft_output_create(const char *path, int64_t tick_ns, GError **error)
{
	g_autofree char *draft_path = path ? g_strconcat(path, ".XXXXXX", NULL) : NULL;
	int fd = path ? g_mkstemp_full(draft_path, O_RDWR | O_CLOEXEC, 0666)
		      : weft_scratch_open(NULL, error);

	if (fd < 0) {
		if (path)
			weft_fail_errno(error, "cannot write %s", path);
		return NULL;
	}

	struct weft_output *output = g_new0(struct weft_output, 1);
	struct weft_file_header header = {.version = GUINT64_TO_LE(WEFT_ARCHIVE_VERSION)};

	output->path = path ? g_strdup(path)
			    : g_strconcat("a scratch file in ", weft_scratch_place(NULL), NULL);
	output->draft_path = g_steal_pointer(&draft_path);
	output->fd = fd;
	output->tick_ns = tick_ns;
	output->spare_buffers = g_async_queue_new_full(g_free);
	output->blocks = g_array_new(FALSE, FALSE, sizeof(struct weft_block));
	output->workers =
		g_thread_pool_new(run_job, output, (int)weft_core_count() - 1, TRUE, NULL);
	output->most_jobs = JOBS_PER_WORKER * g_thread_pool_get_num_threads(output->workers);
	g_mutex_init(&output->lock);
	g_cond_init(&output->idle);
	memcpy(header.magic, WEFT_ARCHIVE_MAGIC, sizeof header.magic);
	append(output, &header, sizeof header);
	return output;
}

void weft_output_free(struct weft_output *output)
{
	if (!output)
		return;
	weft_output_sync(output, NULL); /* a sequel may still hand over blocks */
	g_thread_pool_free(output->workers, FALSE, TRUE);
	close(output->fd);
	if (output->draft_path)
		g_unlink(output->draft_path);
	g_async_queue_unref(output->spare_buffers);
	g_array_unref(output->blocks);
	g_clear_error(&output->error);
	g_mutex_clear(&output->lock);
	g_cond_clear(&output->idle);
	g_free(output->draft_path);
	g_free(output->path);
	g_free(output);
}

bool weft_output_sync(struct weft_output *output, GError **error)
{
	g_mutex_lock(&output->lock);
	while (output->jobs > 0)
		g_cond_wait(&output->idle, &output->lock);
	g_mutex_unlock(&output->lock);
	if (output->error)
		g_propagate_error(error, g_error_copy(output->error));
	return !output->error;
}

int64_t weft_output_rows(struct weft_output *output, enum weft_table table)
{
	return output->rows[table];
}

void weft_output_messages(struct weft_output *output, int64_t *count, int64_t *bytes)
{
	*count = output->messages;
	*bytes = output->message_bytes;
}

struct weft_store *weft_output_reopen(struct weft_output *output, GError **error)
{
	GArray *blocks = g_array_new(FALSE, FALSE, sizeof(struct weft_block));

	g_array_sort(output->blocks, weft_block_compare);
	g_array_append_vals(blocks, output->blocks->data, output->blocks->len);
	return weft_store_adopt(output->path, fcntl(output->fd, F_DUPFD_CLOEXEC, 0), output->size,
				output->tick_ns, blocks, error);
}

static void write_directory(struct weft_output *output)
{
	const struct weft_schema *schema = &weft_schemas[WEFT_DIRECTORY];
	struct weft_file_trailer trailer = {.directory_offset = GUINT64_TO_LE(output->size),
					    .tick_ns = GUINT64_TO_LE((uint64_t)output->tick_ns)};
	uint32_t total = output->blocks->len, step = weft_schema_block_rows(schema);
	uint8_t count[WEFT_VARINT_MAX];
	uint32_t size = (uint32_t)(weft_varint_put(count, total) - count);
	uLong crc = crc32(0, count, size);

	append(output, count, size);
	g_array_sort(output->blocks, weft_block_compare);
	for (uint32_t done = 0; done < total; done += step) {
		const uint8_t *bytes = weft_codec_encode(
			schema, &g_array_index(output->blocks, struct weft_block, done),
			MIN(step, total - done), &size);

		crc = crc32(crc, bytes, size);
		append(output, bytes, size);
	}
	trailer.file_size = GUINT64_TO_LE(output->size + sizeof trailer);
	trailer.directory_crc = GUINT32_TO_LE((uint32_t)crc);
	trailer.crc = GUINT32_TO_LE(weft_trailer_crc(&trailer));
	append(output, &trailer, sizeof trailer);
}

bool weft_output_commit(struct weft_output *output, GError **error)
{
	if (!weft_output_sync(output, error))
		return false;
	write_directory(output);
	if (!weft_output_sync(output, error))
		return false;
	if (output->draft_path &&
	    (fsync(output->fd) != 0 || g_rename(output->draft_path, output->path) != 0))
		return weft_fail_errno(error, "cannot write %s", output->path);
	g_clear_pointer(&output->draft_path, g_free);
	return true;
}
