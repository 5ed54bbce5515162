#include "formats/journal/journal.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>

static const size_t field_sizes[] = {
	[WEFT_DEFINE_PROCESS] = sizeof(struct weft_process_definition),
	[WEFT_DEFINE_THREAD] = sizeof(struct weft_thread_definition),
	[WEFT_DEFINE_NAME] = sizeof(struct weft_name_definition),
	[WEFT_DEFINE_MODULE] = sizeof(struct weft_module_definition),
	[WEFT_DEFINE_RANK] = sizeof(struct weft_rank_definition),
	[WEFT_DEFINE_FILTER] = sizeof(struct weft_filter_definition),
	[WEFT_DEFINE_EXIT] = sizeof(struct weft_exit_definition),
};

static bool read_definitions(struct weft_journal *journal, const struct weft_chunk_files *files,
			     GError **error)
{
	const GArray *entries = journal->chunks.entries;

	for (guint i = 0; i < entries->len; i++) {
		const struct weft_chunk_entry *entry =
			&g_array_index(entries, struct weft_chunk_entry, i);

		if (entry->stream != WEFT_DEFINITION_STREAM)
			break;

		g_autofree struct weft_chunk *chunk = g_malloc(sizeof *chunk + entry->size);
		GError *failure = NULL;

		if (weft_chunk_read(files, &journal->chunks, entry, chunk, &failure)) {
			g_byte_array_append(journal->definitions, (const guint8 *)chunk->data,
					    entry->size);
		} else if (failure) {
			g_propagate_error(error, failure);
			return false;
		} else {
			journal->chunks.damaged = true;
		}
	}
	return true;
}

static void find_threads(struct weft_journal *journal)
{
	const GArray *entries = journal->chunks.entries;
	struct weft_journal_thread *thread = NULL;

	for (guint i = 0; i < entries->len; i++) {
		const struct weft_chunk_entry *entry =
			&g_array_index(entries, struct weft_chunk_entry, i);

		if (entry->stream == WEFT_DEFINITION_STREAM)
			continue;
		if (!thread || thread->chunks->stream != entry->stream) {
			g_array_set_size(journal->threads, journal->threads->len + 1);
			thread = &g_array_index(journal->threads, struct weft_journal_thread,
						journal->threads->len - 1);
			*thread = (struct weft_journal_thread){.chunks = entry, .name = ""};
		}
		thread->chunk_count++;
	}
}

static int locate_thread(const void *stream, const void *element)
{
	const struct weft_journal_thread *thread = element;

	return (int)(*(const uint32_t *)stream - thread->chunks->stream);
}

static void name_thread(struct weft_journal *journal, const struct weft_thread_definition *defined)
{
	struct weft_journal_thread *thread =
		journal->threads->len == 0
			? NULL
			: bsearch(&defined->stream, journal->threads->data, journal->threads->len,
				  sizeof *thread, locate_thread);

	if (thread) {
		thread->name = weft_definition_text(defined);
		thread->is_main = journal->process && defined->tid == journal->process->pid;
	}
}

static void file_under(struct weft_journal *journal, GPtrArray *table, uint32_t id,
		       const void *item)
{
	/* Ids are dense but for lost ones, so a huge one is damage and gets no huge table. */
	if (id > table->len + WEFT_CHUNK_CAPACITY) {
		journal->chunks.damaged = true;
		return;
	}
	g_ptr_array_set_size(table, (gint)MAX(table->len, id + 1));
	g_ptr_array_index(table, id) = (void *)item;
}

static void take_definition(struct weft_journal *journal, uint32_t type, const void *fields)
{
	const struct weft_name_definition *name = fields;
	const struct weft_module_definition *module = fields;
	const struct weft_filter_definition *filter = fields;

	switch (type) {
	case WEFT_DEFINE_PROCESS:
		journal->process = fields;
		journal->command = weft_definition_text(journal->process);
		break;
	case WEFT_DEFINE_THREAD:
		name_thread(journal, fields);
		break;
	case WEFT_DEFINE_NAME:
		file_under(journal, journal->names, name->id, weft_definition_text(name));
		break;
	case WEFT_DEFINE_MODULE:
		file_under(journal, journal->modules, module->id, module);
		break;
	case WEFT_DEFINE_RANK:
		journal->rank = fields;
		break;
	case WEFT_DEFINE_FINALIZED:
		journal->finalized = true;
		break;
	case WEFT_DEFINE_NOTE:
		g_ptr_array_add(journal->notes, (void *)fields);
		break;
	case WEFT_DEFINE_FILTER:
		if (filter->kind <= WEFT_FILTER_RANKS)
			journal->filters[filter->kind] = weft_definition_text(filter);
		journal->excluded |= filter->excludes_process != 0;
		break;
	default:
		journal->exit = fields;
	}
}

static void parse_definitions(struct weft_journal *journal)
{
	size_t end = journal->definitions->len;

	/* Whatever the records hold, every text now ends within the array. */
	g_byte_array_append(journal->definitions, (const guint8 *)"", 1);
	for (size_t at = 0; at < end;) {
		const struct weft_definition *header =
			(const void *)(journal->definitions->data + at);

		if (end - at < sizeof *header || header->type == 0 ||
		    header->type >= G_N_ELEMENTS(field_sizes) || header->size > end - at ||
		    header->size % 8 != 0 ||
		    header->size < sizeof *header + field_sizes[header->type]) {
			journal->chunks.damaged = true;
			return;
		}
		take_definition(journal, header->type, header + 1);
		at += header->size;
	}
}

static int main_thread_first(const void *a, const void *b)
{
	const struct weft_journal_thread *x = a, *y = b;

	return y->is_main - x->is_main;
}

static bool ran_here(const struct weft_process_definition *process)
{
	static char *boot_id;

	if (g_once_init_enter(&boot_id)) {
		char *text = NULL;

		g_file_get_contents("/proc/sys/kernel/random/boot_id", &text, NULL, NULL);
		g_once_init_leave(&boot_id, text ? g_strstrip(text) : "unknown");
	}
	return strncmp(process->boot_id, boot_id, strlen(boot_id)) == 0;
}

static enum weft_life judge_life(const struct weft_journal *journal, int lock_error)
{
	if (lock_error == EWOULDBLOCK)
		return WEFT_LIFE_RUNNING;
	/* Not every shared file system shows one host's locks to another. */
	if (!journal->process || journal->exit || (lock_error == 0 && ran_here(journal->process)))
		return WEFT_LIFE_OVER;
	return WEFT_LIFE_UNKNOWN;
}

struct weft_journal *weft_journal_open(const char *stem, GError **error)
{
	g_auto(weft_chunk_files_t) files = {0};

	if (!weft_chunk_files_open(&files, stem, error))
		return NULL;

	/* Before anything is read: only then is the journal of a dead process known to be whole. */
	int lock_error = flock(files.live, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
	struct weft_journal *journal = g_new(struct weft_journal, 1);

	*journal = (struct weft_journal){
		.stem = g_strdup(stem),
		.definitions = g_byte_array_new(),
		.names = g_ptr_array_new(),
		.modules = g_ptr_array_new(),
		.notes = g_ptr_array_new(),
		.threads = g_array_new(FALSE, FALSE, sizeof(struct weft_journal_thread))};
	if (!weft_chunks_list(&files, &journal->chunks, error) ||
	    !read_definitions(journal, &files, error)) {
		weft_journal_free(journal);
		return NULL;
	}
	find_threads(journal);
	parse_definitions(journal);
	g_array_sort(journal->threads, main_thread_first);
	journal->life = judge_life(journal, lock_error);
	return journal;
}

void weft_journal_free(struct weft_journal *journal)
{
	if (!journal)
		return;
	g_array_unref(journal->chunks.entries);
	g_byte_array_unref(journal->definitions);
	g_ptr_array_unref(journal->names);
	g_ptr_array_unref(journal->modules);
	g_ptr_array_unref(journal->notes);
	g_array_unref(journal->threads);
	g_free(journal->stem);
	g_free(journal);
}
