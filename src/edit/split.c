#include "edit/edit.h"

#include "archive/cursor.h"
#include "archive/indices.h"
#include "edit/naming.h"
#include "edit/piece.h"
#include "formats/kit/format.h"
#include "formats/kit/sorter.h"

#include <errno.h>
#include <glib/gstdio.h>

/* What becomes one file: a part of a merged trace, or a process. */
struct share {
	struct weft_part part;
	uint32_t location;
	char *path;
};

struct splitter {
	struct weft_outline outline;
	bool by_rank;
	GArray *shares;
	uint32_t *owners; /* by location: its share, or WEFT_NONE */
	/* Sorted by share, so that it is read once however many there are. */
	struct weft_sorter *traffic;
	const struct weft_sorted *next;
	int64_t crossing;
};

static void clear_share(void *share)
{
	g_free(((struct share *)share)->path);
}

static void add_share(struct splitter *splitter, const struct weft_part *part, uint32_t location,
		      const char *name, const char *folder)
{
	g_autofree char *file = g_strconcat(name, ".weft", NULL);
	g_autoptr(GArray) below = weft_outline_list(&splitter->outline, location, false);

	splitter->owners[location] = splitter->shares->len;
	for (guint i = 0; i < below->len; i++)
		splitter->owners[g_array_index(below, uint32_t, i)] = splitter->shares->len;
	g_array_append_vals(splitter->shares,
			    &(struct share){*part, location, g_build_filename(folder, file, NULL)},
			    1);
}

static void add_processes(struct splitter *splitter, const struct weft_part *part,
			  GHashTable *taken, const char *folder)
{
	const struct weft_archive *archive = part->archive;
	g_autoptr(GArray) locations = weft_outline_list(&splitter->outline, part->root, false);

	for (guint i = 0; i < locations->len; i++) {
		uint32_t index = g_array_index(locations, uint32_t, i);
		const struct weft_location *process = &archive->locations[index];

		if (process->kind != WEFT_LOCATION_PROCESS || splitter->owners[index] != WEFT_NONE)
			continue;

		g_autofree char *own = process->rank == WEFT_NONE
					       ? g_strdup(weft_archive_text(archive, process->name))
					       : g_strdup_printf("rank-%u", process->rank);
		g_autofree char *wish = g_strjoin("-", part->name ? part->name : "", own, NULL);

		add_share(splitter, part, index, weft_name_choose(taken, wish), folder);
	}
}

static bool plan_shares(struct splitter *splitter, const char *folder, GError **error)
{
	g_autoptr(GArray) parts = weft_parts_list(&splitter->outline);
	g_autoptr(GHashTable) taken = weft_names_taken_new();

	for (guint i = 0; i < parts->len; i++) {
		const struct weft_part *part = &g_array_index(parts, struct weft_part, i);

		if (splitter->by_rank)
			add_processes(splitter, part, taken, folder);
		else if (part->name)
			add_share(splitter, part, part->root, weft_name_choose(taken, part->name),
				  folder);
	}
	if (splitter->shares->len == 0)
		return weft_fail(error, splitter->by_rank
						? "the trace names no processes to split it by"
						: "the trace was not made by `weft merge`");
	for (guint i = 0; i < splitter->shares->len; i++) {
		const char *path = g_array_index(splitter->shares, struct share, i).path;

		if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
			return weft_fail(error, "%s exists; give -o another folder", path);
	}
	return true;
}

static uint32_t owner_of(const struct splitter *splitter, uint32_t location)
{
	return location == WEFT_NONE ? WEFT_NONE : splitter->owners[location];
}

static void hand_to(struct splitter *splitter, uint32_t owner, enum weft_table table,
		    const void *row, size_t size)
{
	if (owner != WEFT_NONE)
		memcpy(weft_sorter_add(splitter->traffic, (struct weft_sort_key){owner, table, 0},
				       size),
		       row, size);
}

static void share_out(void *context, enum weft_table table, const void *row)
{
	struct splitter *splitter = context;
	const struct weft_collective *collective = row;
	const struct weft_message *message = row;

	if (table == WEFT_COLLECTIVES) {
		hand_to(splitter, owner_of(splitter, collective->calls.post_location), table, row,
			sizeof *collective);
		return;
	}

	uint32_t sender = owner_of(splitter, message->send.post_location),
		 receiver = owner_of(splitter, message->receive.done_location);

	hand_to(splitter, sender, table, row, sizeof *message);
	if (receiver != sender)
		hand_to(splitter, receiver, table, row, sizeof *message);
	splitter->crossing += table == WEFT_MESSAGES && receiver != sender;
}

static bool copy_process(struct splitter *splitter, uint32_t index, struct weft_piece *piece,
			 const struct weft_copy_plan *plan, GError **error)
{
	struct weft_copier *copier =
		weft_copier_open(piece->builder, &splitter->outline, plan, &piece->counts, error);

	weft_builder_warn(piece->builder, "split from a trace of more processes");
	for (; copier && splitter->next && splitter->next->key.first == index;
	     splitter->next = weft_sorter_next(splitter->traffic))
		weft_copier_offer(copier, splitter->next->key.second, splitter->next->bytes);
	return copier && weft_copier_close(copier, error);
}

static bool write_share(struct splitter *splitter, uint32_t index, GError **error)
{
	const struct share *share = &g_array_index(splitter->shares, struct share, index);
	const struct weft_archive *archive = share->part.archive;
	g_autoptr(GArray) locations =
		weft_outline_list(&splitter->outline, share->location, splitter->by_rank);
	struct weft_copy_plan plan = {locations, WEFT_EARLIEST, WEFT_LATEST, WEFT_NONE, 0};
	struct weft_piece piece;
	int64_t first_job, jobs;

	if (!weft_piece_open(&piece, share->path, MAX(share->part.facts->tick_ns, 1), error))
		return false;
	piece.facts = weft_part_describe(&share->part, NULL, piece.builder);
	weft_jobs_span(archive, locations, &first_job, &jobs);
	plan.job_shift = -first_job;

	bool copied = splitter->by_rank ? copy_process(splitter, index, &piece, &plan, error)
					: weft_copy(piece.builder, &splitter->outline, &plan,
						    &piece.counts, error);
	g_autoptr(GArray) losses = weft_piece_close(&piece, copied, error);

	return losses;
}

static bool write_shares(struct splitter *splitter, GPtrArray *written, GError **error)
{
	if (splitter->by_rank && !weft_traffic_read(splitter->outline.archive, WEFT_EARLIEST,
						    WEFT_LATEST, share_out, splitter, error))
		return false;
	splitter->next = weft_sorter_next(splitter->traffic);
	for (guint i = 0; i < splitter->shares->len; i++) {
		if (!write_share(splitter, i, error))
			return false;
		g_ptr_array_add(written,
				g_strdup(g_array_index(splitter->shares, struct share, i).path));
	}
	return true;
}

/* What lies on hosts and other containers, outside every process. */
static int64_t count_strays(const struct splitter *splitter)
{
	const struct weft_archive *archive = splitter->outline.archive;
	g_autofree bool *kept = g_new0(bool, archive->counts[WEFT_LOCATIONS]);
	int64_t strays = 0;

	for (uint32_t i = archive->counts[WEFT_LOCATIONS]; i-- > 0;) {
		if (!kept[i] && splitter->owners[i] == WEFT_NONE)
			strays++;
		else if (archive->locations[i].parent != WEFT_NONE)
			kept[archive->locations[i].parent] = true;
	}
	return strays;
}

GArray *weft_split(const struct weft_archive *archive, bool by_rank, const char *folder,
		   GPtrArray *written, GError **error)
{
	g_autofree uint32_t *owners = weft_indices_new(archive->counts[WEFT_LOCATIONS]);
	g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(struct share));
	g_autoptr(GArray) losses = g_array_new(FALSE, FALSE, sizeof(struct weft_loss));
	struct splitter splitter = {.outline = weft_outline_make(archive),
				    .by_rank = by_rank,
				    .shares = shares,
				    .owners = owners,
				    .traffic = weft_sorter_new()};

	g_array_set_clear_func(shares, clear_share);

	bool done = plan_shares(&splitter, folder, error);
	bool made = done && g_mkdir(folder, 0777) == 0;

	if (done && !made && errno != EEXIST)
		done = weft_fail_errno(error, "cannot make the folder %s", folder);
	done = done && write_shares(&splitter, written, error);
	done = weft_sorter_close(splitter.traffic, done ? error : NULL) && done;

	struct weft_export export = {.losses = losses};

	weft_export_lose(&export, "messages between processes", splitter.crossing);
	weft_export_lose(&export, "locations that belong to no process", count_strays(&splitter));
	weft_outline_clear(&splitter.outline);
	if (done)
		return g_steal_pointer(&losses);
	for (guint i = 0; i < written->len; i++)
		g_unlink(g_ptr_array_index(written, i));
	if (made)
		g_rmdir(folder);
	return NULL;
}
