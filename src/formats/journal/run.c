#include "formats/journal/run.h"

#include "archive/parallel.h"
#include "journal/folder.h"

#include <string.h>

struct opening {
	GPtrArray *stems, *journals;
};

static bool list_host(const char *folder, GPtrArray *stems, GError **error)
{
	g_autoptr(GDir) files = g_dir_open(folder, 0, error);

	for (const char *name; files && (name = g_dir_read_name(files));)
		if (g_str_has_suffix(name, WEFT_LOG_SUFFIX))
			g_ptr_array_add(stems, g_strdup_printf("%s/%.*s", folder,
							       (int)(strlen(name) -
								     strlen(WEFT_LOG_SUFFIX)),
							       name));
	return files;
}

static bool list_hosts(const char *folder, GPtrArray *stems, GError **error)
{
	g_autoptr(GDir) hosts = g_dir_open(folder, 0, error);

	for (const char *name; hosts && (name = g_dir_read_name(hosts));) {
		g_autofree char *host = g_build_filename(folder, name, NULL);

		if (g_file_test(host, G_FILE_TEST_IS_DIR) && !list_host(host, stems, error))
			return false;
	}
	return hosts;
}

static int compare_stems(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool open_journal(void *context, uint32_t index, GError **error)
{
	struct opening *opening = context;

	return (g_ptr_array_index(opening->journals, index) =
			weft_journal_open(g_ptr_array_index(opening->stems, index), error));
}

GPtrArray *weft_run_open(const char *folder, GError **error)
{
	g_autofree char *hosts = g_build_filename(folder, WEFT_JOURNALS_FOLDER, NULL);
	g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) journals =
		g_ptr_array_new_with_free_func((GDestroyNotify)weft_journal_free);
	struct opening opening = {stems, journals};

	if (g_file_test(hosts, G_FILE_TEST_EXISTS) && !list_hosts(hosts, stems, error))
		return NULL;
	g_ptr_array_sort(stems, compare_stems);
	g_ptr_array_set_size(journals, (gint)stems->len);
	if (!weft_parallel_for(stems->len, open_journal, &opening, error))
		return NULL;
	return g_steal_pointer(&journals);
}

char *weft_run_fingerprint(const GPtrArray *journals)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);

	g_checksum_update(sum, (const guchar *)WEFT_VERSION, -1);
	for (guint i = 0; i < journals->len; i++) {
		const struct weft_journal *journal = g_ptr_array_index(journals, i);
		uint64_t facts[] = {journal->life, journal->chunks.latest.ticks, 0, 0};

		for (guint j = 0; j < journal->chunks.entries->len; j++) {
			const struct weft_chunk_entry *entry =
				&g_array_index(journal->chunks.entries, struct weft_chunk_entry, j);

			facts[2] += entry->size;
			facts[3] += entry->lost + entry->refused;
		}
		g_checksum_update(sum, (const guchar *)facts, sizeof facts);
	}
	return g_strdup(g_checksum_get_string(sum));
}
