#include "formats/journal/chunks.h"

#include "archive/io.h"
#include "archive/order.h"
#include "journal/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_part(int *fd, const char *stem, const char *suffix, GError **error)
{
	g_autofree char *path = g_strconcat(stem, suffix, NULL);

	*fd = open(path, O_RDONLY | O_CLOEXEC);
	return *fd >= 0 || errno == ENOENT || weft_fail_errno(error, "cannot open %s", path);
}

bool weft_chunk_files_open(struct weft_chunk_files *files, const char *stem, GError **error)
{
	*files = (struct weft_chunk_files){stem, -1, -1};
	return open_part(&files->log, stem, WEFT_LOG_SUFFIX, error) &&
	       open_part(&files->live, stem, WEFT_LIVE_SUFFIX, error);
}

void weft_chunk_files_close(struct weft_chunk_files *files)
{
	if (files->stem && files->log >= 0)
		close(files->log);
	if (files->stem && files->live >= 0)
		close(files->live);
	files->stem = NULL;
}

static bool unreadable(const struct weft_chunk_files *files, GError **error)
{
	return weft_fail_errno(error, "cannot read the journal %s", files->stem);
}

static uint64_t size_of(int fd)
{
	struct stat status;

	return fd >= 0 && fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool plausible(const struct weft_chunk *header)
{
	return header->magic == WEFT_CHUNK_MAGIC && header->size <= WEFT_CHUNK_CAPACITY &&
	       header->size % sizeof(uint32_t) == 0 && header->clock_index < 2;
}

static bool same_chunk(const struct weft_chunk *header, const struct weft_chunk_entry *entry)
{
	return plausible(header) && header->stream == entry->stream &&
	       header->sequence == entry->sequence && header->size >= entry->size;
}

static struct weft_chunk_entry entry_of(const struct weft_chunk *header, uint64_t offset, bool live)
{
	return (struct weft_chunk_entry){.offset = offset,
					 .start_ticks = header->start_ticks,
					 .lost = header->lost,
					 .refused = header->refused,
					 .stream = header->stream,
					 .sequence = header->sequence,
					 .size = header->size,
					 .live = live};
}

static void add(struct weft_chunk_list *list, const struct weft_chunk *header, uint64_t offset,
		bool live)
{
	struct weft_chunk_entry entry = entry_of(header, offset, live);

	g_array_append_val(list->entries, entry);
	if (header->clock[header->clock_index].ticks > list->latest.ticks)
		list->latest = header->clock[header->clock_index];
}

static bool list_slots(const struct weft_chunk_files *files, bool definitions,
		       struct weft_chunk_list *list)
{
	uint64_t end = size_of(files->live);
	struct weft_chunk header, again;

	for (uint64_t offset = 0; offset + WEFT_SLOT_SIZE <= end; offset += WEFT_SLOT_SIZE) {
		if (!weft_read_at(files->live, &header, sizeof header, offset) ||
		    !weft_read_at(files->live, &again, sizeof again, offset))
			return false;

		struct weft_chunk_entry entry = entry_of(&header, offset, true);

		/* A slot that was reused between the two reads has just gone to the log. */
		if (!plausible(&header))
			list->damaged |= header.magic != 0;
		else if (same_chunk(&again, &entry) &&
			 definitions == (header.stream == WEFT_DEFINITION_STREAM))
			add(list, &again, offset, true);
	}
	return true;
}

/* Takes the chunks of events that start before `events_end`, and all definitions. */
static bool list_log(const struct weft_chunk_files *files, uint64_t events_end,
		     struct weft_chunk_list *list, GError **error)
{
	uint64_t end = size_of(files->log), offset = 0;
	struct weft_chunk header;

	/* A last chunk that is cut short was being written, and is still in its slot. */
	for (; offset + sizeof header <= end; offset += sizeof header + header.size) {
		if (!weft_read_at(files->log, &header, sizeof header, offset))
			return errno == ENODATA || unreadable(files, error);
		if (offset == 0 && header.magic != WEFT_CHUNK_MAGIC &&
		    header.magic << 8 == WEFT_CHUNK_MAGIC << 8)
			return weft_fail(error, "the journal %s is from another version of Weft",
					 files->stem);
		list->damaged |= !plausible(&header);
		if (!plausible(&header) || offset + sizeof header + header.size > end)
			break;
		if (offset < events_end)
			list->log_end = offset + sizeof header + header.size;
		if (offset < events_end || header.stream == WEFT_DEFINITION_STREAM)
			add(list, &header, offset, false);
	}
	return true;
}

static int compare_chunks(const struct weft_chunk_entry *a, const struct weft_chunk_entry *b)
{
	return weft_then(WEFT_ORDER(a->stream, b->stream), WEFT_ORDER(a->sequence, b->sequence));
}

/* Of two copies, the fuller comes first, and else the one with a checksum. */
static int compare_copies(const void *a, const void *b)
{
	const struct weft_chunk_entry *x = a, *y = b;

	return weft_then(compare_chunks(x, y),
			 weft_then(WEFT_ORDER(y->size, x->size), WEFT_ORDER(x->live, y->live)));
}

bool weft_chunks_list(const struct weft_chunk_files *files, struct weft_chunk_list *list,
		      GError **error)
{
	*list = (struct weft_chunk_list){
		.entries = g_array_new(FALSE, FALSE, sizeof(struct weft_chunk_entry))};

	/* Slots before the log, since chunks move that way; events before definitions. */
	if (!list_slots(files, false, list))
		return unreadable(files, error);

	uint64_t events_end = size_of(files->log);

	if (!list_slots(files, true, list))
		return unreadable(files, error);
	if (!list_log(files, events_end, list, error))
		return false;
	g_array_sort(list->entries, compare_copies);

	struct weft_chunk_entry *entries =
		&g_array_index(list->entries, struct weft_chunk_entry, 0);
	guint kept = 0;

	for (guint i = 0; i < list->entries->len; i++)
		if (kept == 0 || compare_chunks(&entries[kept - 1], &entries[i]) != 0)
			entries[kept++] = entries[i];
	g_array_set_size(list->entries, kept);
	return true;
}

/* Finds a chunk that has left its slot since it was listed. */
static bool read_moved(const struct weft_chunk_files *files, uint64_t offset,
		       const struct weft_chunk_entry *entry, struct weft_chunk *chunk)
{
	for (; weft_read_at(files->log, chunk, sizeof *chunk, offset) && plausible(chunk);
	     offset += sizeof *chunk + chunk->size)
		if (same_chunk(chunk, entry))
			return weft_read_at(files->log, chunk, sizeof *chunk + entry->size, offset);
	return false;
}

bool weft_chunk_read(const struct weft_chunk_files *files, const struct weft_chunk_list *list,
		     const struct weft_chunk_entry *entry, struct weft_chunk *chunk, GError **error)
{
	int fd = entry->live ? files->live : files->log;

	if (!weft_read_at(fd, chunk, sizeof *chunk + entry->size, entry->offset))
		return unreadable(files, error);
	if (!entry->live)
		return chunk->size == entry->size && chunk->checksum == weft_chunk_checksum(chunk);
	/* The header once more: if the slot is still this chunk's, then so was the data. */
	if (!weft_read_at(fd, chunk, sizeof *chunk, entry->offset))
		return unreadable(files, error);
	return same_chunk(chunk, entry) || read_moved(files, list->log_end, entry, chunk);
}
