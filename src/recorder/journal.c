#include "recorder/journal.h"

#include "journal/folder.h"
#include "recorder/complain.h"
#include "recorder/define.h"
#include "recorder/file.h"
#include "recorder/filter.h"
#include "recorder/identity.h"
#include "recorder/process.h"
#include "recorder/sample.h"
#include "recorder/system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>

enum {
	/* What a journal's path may add to the trace folder's. */
	PATH_ROOM = 160
};

static struct weft_file log_file, live_file;
static struct journal {
	bool open;
	bool mapped;
	bool tentative;
	bool complained;
	uint64_t log_size;
	uint64_t live_size;
} journal;

static struct weft_chunk *map_slot(int descriptor, uint64_t offset)
{
	struct weft_chunk *chunk = weft_system_map(NULL, WEFT_SLOT_SIZE, descriptor, offset);

	if (chunk)
		weft_system_advise(chunk, WEFT_SLOT_SIZE, MADV_DONTFORK);
	return chunk;
}

static struct weft_chunk *add_live_slot(void)
{
	if (!weft_file_reserve(&live_file, journal.live_size, WEFT_SLOT_SIZE))
		return NULL;

	struct weft_chunk *chunk = map_slot(live_file.descriptor, journal.live_size);

	if (chunk)
		journal.live_size += WEFT_SLOT_SIZE;
	return chunk;
}

struct weft_chunk *weft_journal_add_slot(bool *mapped)
{
	struct weft_chunk *chunk = journal.mapped ? add_live_slot() : NULL;

	*mapped = chunk != NULL;
	return chunk ? chunk : map_slot(-1, 0);
}

/* Returns the definitions' slot, or NULL if the process must do without a .live file. */
static struct weft_chunk *create_live_file(void)
{
	struct weft_chunk *chunk = NULL;

	if (!weft_process.may_map || !weft_file_create(&live_file))
		return NULL;
	if (weft_file_is_safe_to_map(&live_file) &&
	    syscall(SYS_flock, live_file.descriptor, LOCK_EX) == 0)
		chunk = add_live_slot();
	/* From here on only the mapping holds the lock. So the program cannot drop it by closing
	 * descriptors, and no child inherits it. */
	weft_file_close(&live_file);
	if (chunk)
		weft_file_check(&live_file);
	else
		syscall(SYS_unlinkat, AT_FDCWD, live_file.path, 0);
	return chunk;
}

static bool make_folder(const char *path)
{
	return syscall(SYS_mkdirat, AT_FDCWD, path, 0777) == 0 || errno == EEXIST;
}

/* On failure, the log's path is the one at fault. */
static bool choose_paths(const char *host)
{
	char *path = log_file.path, *end = stpcpy(path, weft_process.folder);
	uint32_t salt = 0;

	errno = ENAMETOOLONG;
	if (end - path > PATH_MAX - PATH_ROOM)
		return false;
	stpcpy(end, "/" WEFT_RUN_FILE);
	if (syscall(SYS_faccessat, AT_FDCWD, path, F_OK) != 0)
		return false;
	end = stpcpy(end, "/" WEFT_JOURNALS_FOLDER);
	if (!make_folder(path))
		return false;
	*end++ = '/';
	for (const char *next = *host ? host : "_"; *next; next++)
		*end++ = (char)(*next == '/' || (*next == '.' && next == host) ? '_' : *next);
	*end = '\0';
	if (!make_folder(path))
		return false;
	/* A pid repeats after exec, in other namespaces and in time. */
	syscall(SYS_getrandom, &salt, sizeof salt, GRND_NONBLOCK);
	end += snprintf(end, PATH_MAX - (size_t)(end - path), "/%" PRIu32 "-%" PRIx64 "%08" PRIx32,
			weft_process.pid, (uint64_t)weft_process.start.realtime_ns, salt);
	stpcpy(stpcpy(live_file.path, path), WEFT_LIVE_SUFFIX);
	stpcpy(end, WEFT_LOG_SUFFIX);
	return true;
}

static bool create_files(void)
{
	static struct weft_identity identity;

	weft_identity_read(&identity);
	if (!choose_paths(identity.process.host))
		return false;

	struct weft_chunk *chunk = create_live_file();

	journal.mapped = chunk != NULL;
	if (weft_process.forked)
		identity.process.flags |= WEFT_PROCESS_FORKED;
	if (!chunk) {
		identity.process.flags |= WEFT_PROCESS_UNMAPPED;
		chunk = map_slot(-1, 0);
	}
	if (!chunk || !weft_file_create(&log_file)) {
		int error = errno;

		weft_system_unmap(chunk, WEFT_SLOT_SIZE);
		weft_file_close(&live_file);
		syscall(SYS_unlinkat, AT_FDCWD, live_file.path, 0);
		errno = error;
		return false;
	}
	journal.open = true;
	weft_define_start(chunk, journal.mapped);
	weft_define_locked(WEFT_DEFINE_PROCESS, &identity.process, sizeof identity.process,
			   identity.command);
	weft_filter_define(identity.process.launch_rank);
	/* The first event may come from a destructor that runs after the recorder's. */
	if (weft_process.exiting)
		weft_define_exit(0);
	weft_define_flush();
	return true;
}

bool weft_journal_open(void)
{
	if (journal.open || weft_process.state != WEFT_ON || weft_process_is_borrowed())
		return journal.open;
	if (!create_files()) {
		weft_process.state = WEFT_OFF;
		weft_complain_of_error("cannot use", log_file.path, "this process is not recorded");
	}
	return journal.open;
}

bool weft_journal_is_open(void)
{
	return journal.open;
}

void weft_journal_forget(void)
{
	weft_file_close(&log_file);
	weft_file_close(&live_file);
	journal = (struct journal){0};
	weft_define_start(NULL, false);
}

void weft_journal_start_stream(struct weft_chunk *chunk, uint32_t stream, uint64_t ticks)
{
	__atomic_store_n(&chunk->magic, 0, __ATOMIC_RELAXED);
	atomic_thread_fence(memory_order_release);
	*chunk = (struct weft_chunk){.stream = stream, .start_ticks = ticks};
	weft_clock_stamp(chunk);
	__atomic_store_n(&chunk->magic, WEFT_CHUNK_MAGIC, __ATOMIC_RELEASE);
}

void weft_journal_retract(void)
{
	if (journal.tentative)
		journal.tentative = !weft_file_truncate(&log_file, journal.log_size);
}

static bool write_chunk(struct weft_chunk *chunk)
{
	weft_journal_retract();
	weft_clock_stamp(chunk);
	chunk->checksum = weft_chunk_checksum(chunk);
	return weft_file_append(&log_file, journal.log_size, chunk, sizeof *chunk + chunk->size);
}

void weft_journal_append_tentatively(struct weft_chunk *chunk)
{
	journal.tentative = write_chunk(chunk);
}

bool weft_journal_append(struct weft_chunk *chunk)
{
	if (write_chunk(chunk)) {
		journal.log_size += sizeof *chunk + chunk->size;
		return true;
	}
	if (!journal.complained) {
		journal.complained = true;
		weft_complain_of_error("cannot write", log_file.path,
				       "events that find no room are lost");
	}
	return false;
}

bool weft_journal_flush(struct weft_chunk *chunk, uint64_t ticks)
{
	if (!weft_journal_append(chunk))
		return false;
	__atomic_store_n(&chunk->size, 0, __ATOMIC_RELAXED);
	atomic_thread_fence(memory_order_release);
	chunk->lost = 0;
	chunk->refused = 0;
	chunk->start_ticks = ticks;
	/* Last, so that a kill cannot make the next chunk repeat this one's losses. */
	__atomic_store_n(&chunk->sequence, chunk->sequence + 1, __ATOMIC_RELEASE);
	return true;
}
