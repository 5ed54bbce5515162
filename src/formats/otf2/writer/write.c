/* Writes an archive: the records a location at a time, and the definitions as they are needed. */
#include "formats/otf2/format.h"

#include "formats/otf2/writer/staging.h"
#include "formats/otf2/writer/writer.h"

#include <inttypes.h>
#include <string.h>

enum {
	MEMBER_SIZE = 9,
	RECORD_MARGIN = 4096
};

static const char *const loss_texts[WEFT_OTF2_LOSSES] = {
	[WEFT_OTF2_REPEATED_ATTRIBUTES] =
		"attributes that repeat a name, or beyond a record's 1000",
	[WEFT_OTF2_TEXT_SAMPLES] = "counter samples that are text",
	[WEFT_OTF2_LONG_TEXTS] = "ends of texts beyond 16 MiB",
	[WEFT_OTF2_MOVED_TIMES] = "times that go backwards on their location",
	[WEFT_OTF2_JOINED_GAPS] = "bounds of gaps that overlap",
};

static OTF2_FlushType always_flush(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
				   G_GNUC_UNUSED OTF2_LocationRef location,
				   G_GNUC_UNUSED void *caller, G_GNUC_UNUSED bool is_last)
{
	return weft_otf2_has_failed() ? OTF2_NO_FLUSH : OTF2_FLUSH;
}

/* Refusing a second chunk makes the library write the first. It would gather 128 MiB. */
static void *allocate(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
		      G_GNUC_UNUSED OTF2_LocationRef location, void **chunk, uint64_t size)
{
	return *chunk ? NULL : (*chunk = g_malloc(size));
}

static void release(G_GNUC_UNUSED void *data, G_GNUC_UNUSED OTF2_FileType type,
		    G_GNUC_UNUSED OTF2_LocationRef location, void **chunk,
		    G_GNUC_UNUSED bool is_last)
{
	g_clear_pointer(chunk, g_free);
}

/* Every tool pays for the size of chunks, once for each location. A text may join two others. */
static uint64_t definition_chunk(const struct weft_otf2_writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	uint64_t largest = (uint64_t)writer->world_size * MEMBER_SIZE, chunk = OTF2_CHUNK_SIZE_MIN;

	for (size_t at = 0, length; at < archive->counts[WEFT_STRINGS]; at += length + 1) {
		length = strlen(archive->strings + at);
		largest = MAX(largest, 2 * length);
	}
	while (chunk < OTF2_CHUNK_SIZE_MAX && chunk < largest + 2 * RECORD_MARGIN)
		chunk *= 2;
	return chunk;
}

static bool keeps_order(const struct weft_archive *archive)
{
	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++)
		if (strstr(weft_archive_text(archive, archive->regions[i].name), "MPI_Psend_init"))
			return false;
	return archive->overview->raced_messages == 0;
}

static void writer_init(struct weft_otf2_writer *writer, const struct weft_archive *archive)
{
	const uint32_t *counts = archive->counts;

	*writer = (struct weft_otf2_writer){
		.archive = archive,
		.origin = MIN(archive->overview->start, 0),
		.end = archive->overview->end,
		.strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.keys = g_new0(struct weft_otf2_key_use, counts[WEFT_KEYS]),
		.region_names = g_new(uint32_t, counts[WEFT_REGIONS]),
		.operations = g_new0(uint8_t, counts[WEFT_REGIONS]),
		.lanes = g_array_new(FALSE, FALSE, sizeof(struct weft_otf2_lane)),
		.lane_of = g_new(uint32_t, counts[WEFT_LOCATIONS]),
		.first_track = g_new(uint32_t, counts[WEFT_LOCATIONS]),
		.speaker = g_new(uint32_t, counts[WEFT_LOCATIONS]),
		.stand_ins = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
		.addresses = g_hash_table_new_full(weft_otf2_hash_id, g_int64_equal, g_free, NULL),
		.keeps_order = keeps_order(archive),
		.by_track = g_new0(struct weft_otf2_file_writer *, counts[WEFT_TRACKS]),
		.open_tracks = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.list = OTF2_AttributeList_New(),
		.open_collective = -1};
	for (uint32_t i = 0; i < counts[WEFT_LOCATIONS]; i++)
		writer->lane_of[i] = writer->first_track[i] = WEFT_NONE;
	for (uint32_t track = counts[WEFT_TRACKS]; track-- > 0;)
		writer->first_track[archive->tracks[track].location] = track;
}

static void writer_clear(struct weft_otf2_writer *writer)
{
	g_hash_table_unref(writer->strings);
	g_free(writer->keys);
	g_free(writer->region_names);
	g_free(writer->operations);
	g_array_unref(writer->lanes);
	g_free(writer->lane_of);
	g_free(writer->first_track);
	g_free(writer->speaker);
	g_array_unref(writer->stand_ins);
	g_hash_table_unref(writer->addresses);
	g_free(writer->by_track);
	g_array_unref(writer->open_tracks);
	OTF2_AttributeList_Delete(writer->list);
}

static void open_archive(struct weft_otf2_writer *writer, const struct weft_otf2_staging *staging)
{
	static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
	static const OTF2_MemoryCallbacks memory = {allocate, release};
	uint64_t chunk = definition_chunk(writer);

	writer->longest_text = chunk - RECORD_MARGIN;
	writer->file = OTF2_Archive_Open(staging->folder, staging->name, OTF2_FILEMODE_WRITE,
					 OTF2_CHUNK_SIZE_MIN, chunk, OTF2_SUBSTRATE_POSIX,
					 OTF2_COMPRESSION_NONE);
	if (writer->file && !OTF2_Archive_SetFlushCallbacks(writer->file, &flushing, NULL) &&
	    !OTF2_Archive_SetMemoryCallbacks(writer->file, &memory, NULL) &&
	    !OTF2_Archive_SetSerialCollectiveCallbacks(writer->file) &&
	    !OTF2_Archive_OpenEvtFiles(writer->file) && !OTF2_Archive_OpenDefFiles(writer->file))
		writer->definitions = OTF2_Archive_GetGlobalDefWriter(writer->file);
}

/* The anchor file is small, and takes no empty value. */
static void put_property(struct weft_otf2_writer *writer, const char *name, weft_text text)
{
	g_autofree char *value =
		g_strndup(weft_archive_text(writer->archive, text), WEFT_HEAD_SIZE);

	if (value[0])
		OTF2_Archive_SetProperty(writer->file, name, value, false);
}

static void put_number(struct weft_otf2_writer *writer, const char *name, int64_t number)
{
	g_autofree char *value = g_strdup_printf("%" PRId64, number);

	OTF2_Archive_SetProperty(writer->file, name, value, false);
}

static void put_overview(struct weft_otf2_writer *writer)
{
	const struct weft_overview *overview = writer->archive->overview;

	OTF2_Archive_SetCreator(writer->file, "Weft " WEFT_VERSION);
	put_number(writer, WEFT_OTF2_START, overview->start);
	put_number(writer, WEFT_OTF2_DROPPED, overview->dropped);
	put_number(writer, WEFT_OTF2_CLOCK_ERROR, overview->clock_error_ns);
	OTF2_Archive_SetBoolProperty(writer->file, WEFT_OTF2_COMPLETE, overview->complete, false);
	put_property(writer, WEFT_OTF2_COMMAND, overview->command);
	put_property(writer, WEFT_OTF2_FILTERS, overview->filters);
	OTF2_GlobalDefWriter_WriteClockProperties(
		writer->definitions, 1000000000, (uint64_t)overview->start - writer->origin,
		(uint64_t)writer->end - overview->start,
		overview->wall_time_ns ? (uint64_t)overview->wall_time_ns + overview->start
				       : OTF2_UNDEFINED_TIMESTAMP);
}

static bool put_all(struct weft_otf2_writer *writer, GError **error)
{
	weft_otf2_put_names(writer);
	if (!weft_walk(writer->archive, ~WEFT_MOMENT(BEGIN), weft_otf2_put_moment, writer, error))
		return false;
	weft_otf2_complete_lanes(writer);
	for (guint i = 0; i < writer->lanes->len && !weft_otf2_has_failed(); i++)
		if (!g_array_index(writer->lanes, struct weft_otf2_lane, i).has_files)
			weft_otf2_put_empty_lane(writer, i);
	if (weft_otf2_has_failed())
		return true;
	OTF2_Archive_CloseEvtFiles(writer->file);
	OTF2_Archive_CloseDefFiles(writer->file);
	put_overview(writer);
	weft_otf2_put_tree(writer);
	weft_otf2_put_communicators(writer);
	return true;
}

static bool write_staged(struct weft_export *export, const struct weft_otf2_staging *staging,
			 GError **error)
{
	struct weft_otf2_writer writer;

	weft_otf2_listen();
	writer_init(&writer, export->archive);

	bool done = weft_otf2_plan_ranks(&writer, error);

	if (done)
		open_archive(&writer, staging);
	if (writer.definitions)
		done = put_all(&writer, error);
	/* The library frees a buffer twice if a file is closed after a write to it has failed. */
	if (writer.file && !weft_otf2_has_failed())
		OTF2_Archive_Close(writer.file);
	if (done && (!writer.definitions || weft_otf2_has_failed()))
		done = weft_otf2_fail(error, "write", export->path);
	for (int loss = 0; loss < WEFT_OTF2_LOSSES; loss++)
		weft_export_lose(export, loss_texts[loss], writer.losses[loss]);
	writer_clear(&writer);
	return done;
}

bool weft_otf2_write(struct weft_export *export, GError **error)
{
	struct weft_otf2_staging staging;
	bool done = weft_otf2_staging_open(&staging, export->path, error) &&
		    write_staged(export, &staging, error) &&
		    weft_otf2_staging_commit(&staging, error);

	weft_otf2_staging_close(&staging);
	return done;
}
