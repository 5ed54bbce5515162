#include "formats/journal/locations.h"

#include "formats/journal/clocks.h"

#include <string.h>

static uint32_t add(struct weft_builder *builder, struct weft_location location, const char *type,
		    const char *name)
{
	location.end = location.start;
	location.name = weft_builder_text(builder, name);
	location.type = weft_builder_text(builder, type);
	return weft_builder_add(builder, WEFT_LOCATIONS, &location);
}

static uint32_t add_host(struct weft_builder *builder, GHashTable *hosts,
			 const struct weft_process_definition *process, int64_t start)
{
	char *name = g_strndup(process->host, sizeof process->host);
	struct weft_location host = {.start = start,
				     .parent = WEFT_NONE,
				     .kind = WEFT_LOCATION_HOST,
				     .rank = WEFT_NONE,
				     .thread = WEFT_NONE};
	void *known;
	uint32_t index = g_hash_table_lookup_extended(hosts, name, NULL, &known)
				 ? GPOINTER_TO_UINT(known)
				 : add(builder, host, "host", name);

	g_hash_table_insert(hosts, name, GUINT_TO_POINTER(index));
	weft_builder_get(builder, WEFT_LOCATIONS, index, &host);
	host.start = MIN(host.start, start);
	weft_builder_set(builder, WEFT_LOCATIONS, index, &host);
	return index;
}

static char *name_process(const struct weft_journal *journal, uint32_t jobs)
{
	if (journal->world_rank != WEFT_NONE)
		return jobs > 1 ? g_strdup_printf("job %u rank %u", journal->job,
						  journal->world_rank)
				: g_strdup_printf("rank %u", journal->world_rank);

	g_autofree char *path = g_strndup(journal->command, strcspn(journal->command, " "));
	g_autofree char *program = g_path_get_basename(path);

	return g_strdup_printf("%s (pid %u)", program, journal->process->pid);
}

static void add_threads(struct weft_builder *builder, struct weft_journal *journal,
			struct weft_location process)
{
	struct weft_journal_thread *threads =
		&g_array_index(journal->threads, struct weft_journal_thread, 0);

	for (guint i = 0; i < journal->threads->len; i++) {
		struct weft_location thread = process;
		/* A thread that has not been given a name has that of its creator. */
		bool named = *threads[i].name && strcmp(threads[i].name, threads[0].name) != 0;
		g_autofree char *name =
			named ? g_strdup_printf("thread %u (%s)", i, threads[i].name)
			      : g_strdup_printf("thread %u", i);

		thread.parent = journal->location;
		thread.kind = WEFT_LOCATION_THREAD;
		thread.thread = i;
		if (!threads[i].is_main)
			thread.start = MAX(process.start,
					   weft_host_clock_time(journal->clock,
								threads[i].chunks->start_ticks));
		threads[i].location = add(builder, thread, "thread", name);
		threads[i].track =
			weft_builder_add(builder, WEFT_TRACKS,
					 &(struct weft_track){.location = threads[i].location});
	}
}

void weft_locations_add(struct weft_builder *builder, const GPtrArray *journals, uint32_t jobs)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	/* All hosts first: processes then lie evenly, which keeps communicators to few ranges. */
	for (int pass = 0; pass < 2; pass++) {
		for (guint i = 0; i < journals->len; i++) {
			struct weft_journal *journal = g_ptr_array_index(journals, i);
			int64_t start = weft_journal_start(journal);
			struct weft_location process = {
				.start = start,
				.parent = add_host(builder, hosts, journal->process, start),
				.kind = WEFT_LOCATION_PROCESS,
				.job = journal->job == WEFT_NONE ? 0 : journal->job,
				.rank = journal->world_rank,
				.thread = WEFT_NONE};

			if (pass == 0)
				continue;

			g_autofree char *name = name_process(journal, jobs);

			journal->location = add(builder, process, "process", name);
			add_threads(builder, journal, process);
		}
	}
}
