/* Writes what comes before the first timed event. */
#include "formats/chrome/layouts.h"
#include "formats/chrome/legend.h"
#include "formats/kit/usage.h"

static void put_row(const struct weft_archive *archive, const struct weft_chrome_layout *layout,
		    const void *row, GString *out)
{
	for (const struct weft_chrome_column *column = layout->columns; column->name; column++) {
		const void *field = (const char *)row + column->offset;

		weft_chrome_put_text(out, column == layout->columns ? ",\"args\":{" : ",",
				     column->name);
		if (column->spelling == WEFT_CHROME_AS_TEXT)
			weft_chrome_put_text(out, ":",
					     weft_archive_text(archive, *(const weft_text *)field));
		else
			weft_chrome_put_integer(out, ":",
						weft_chrome_is_wide(column)
							? *(const int64_t *)field
							: *(const int32_t *)field);
	}
	weft_encode_literal(out, "}}");
}

static void write_definitions(const struct weft_chrome_legend *legend, struct weft_sink *sink)
{
	const struct weft_archive *archive = legend->archive;
	const struct {
		const void *rows;
		const char *lead;
		const char *const *pieces; /* by which events refer to the rows */
	} tables[WEFT_DEFINITION_TABLES] = {
		[WEFT_OVERVIEW] = {.rows = archive->overview},
		[WEFT_WARNINGS] = {.rows = archive->warnings},
		[WEFT_LOCATIONS] = {archive->locations, "", legend->locations},
		[WEFT_TRACKS] = {archive->tracks, "", legend->tracks},
		[WEFT_REGIONS] = {.rows = archive->regions},
		[WEFT_MODULES] = {.rows = archive->modules},
		[WEFT_SITES] = {archive->sites, ",\"id\":", legend->sites},
		[WEFT_KEYS] = {archive->keys, ",\"id\":", legend->keys},
		[WEFT_COMMUNICATORS] = {.rows = archive->communicators},
		[WEFT_MEMBER_RANGES] = {.rows = archive->member_ranges},
	};

	for (enum weft_table table = 0; table < WEFT_DEFINITION_TABLES; table++) {
		const struct weft_chrome_layout *layout = &weft_chrome_layouts[table];

		for (size_t i = 0; tables[table].rows && i < archive->counts[table]; i++) {
			weft_chrome_put_text(sink->out,
					     table == WEFT_OVERVIEW ? "\n{\"weft\":"
								    : ",\n{\"weft\":",
					     layout->name);
			if (tables[table].pieces) {
				weft_encode_literal(sink->out, tables[table].lead);
				weft_encode_literal(sink->out, tables[table].pieces[i]);
			}
			put_row(archive, layout,
				(const char *)tables[table].rows + i * layout->row_size, sink->out);
			weft_sink_drain(sink);
		}
	}
}

struct roll {
	const struct weft_chrome_legend *legend;
	struct weft_sink *sink;
	const char *comma;
};

/* `kind` is "process" or "thread". `host` may be NULL. */
static void introduce(struct roll *roll, const char *kind, const char *ids, const char *name,
		      int64_t order, const char *host)
{
	static const char *const aspects[] = {"name", "sort_index", "labels"};
	struct weft_sink *sink = roll->sink;

	for (size_t i = 0; i < (host ? 3 : 2); i++) {
		g_autofree char *lead = g_strdup_printf(
			"%s\n{\"ph\":\"M\",\"name\":\"%s_%s\"%s,\"args\":{\"%s\":", roll->comma,
			kind, aspects[i], ids, aspects[i]);

		roll->comma = ",";
		if (i == 1)
			weft_chrome_put_integer(sink->out, lead, order);
		else
			weft_chrome_put_text(sink->out, lead, i == 0 ? name : host);
		weft_encode_literal(sink->out, "}}");
	}
	weft_sink_drain(sink);
}

static void introduce_process(struct roll *roll, uint32_t index)
{
	const struct weft_archive *archive = roll->legend->archive;
	uint32_t parent = archive->locations[index].parent;
	g_autofree char *ids = g_strdup_printf(",\"pid\":%u", index + 1);

	introduce(roll, "process", ids, weft_chrome_location_name(archive, index), index,
		  parent == WEFT_NONE ? NULL : weft_chrome_location_name(archive, parent));
}

static void introduce_track(struct roll *roll, uint32_t index)
{
	const struct weft_archive *archive = roll->legend->archive;
	const struct weft_track *track = &archive->tracks[index];
	g_autofree char *name =
		g_strjoin(" / ", weft_chrome_location_name(archive, track->location),
			  weft_archive_text(archive, track->name), NULL);

	introduce(roll, "thread", roll->legend->tracks[index], name, track->location, NULL);
}

bool weft_chrome_legend_write(const struct weft_chrome_legend *legend, struct weft_sink *sink,
			      GError **error)
{
	const struct weft_archive *archive = legend->archive;
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	g_autofree bool *in_use = weft_locations_in_use(archive, error);
	g_autofree bool *introduced = g_new0(bool, count);
	struct roll roll = {legend, sink, ""};

	if (!in_use)
		return false;
	weft_encode_literal(sink->out, "{\"displayTimeUnit\":\"ns\",\"weft\":[");
	write_definitions(legend, sink);
	weft_encode_literal(sink->out, "\n],\"traceEvents\":[");

	for (uint32_t i = 0; i < count; i++) {
		uint32_t process = legend->processes[i];

		if (!in_use[i] && archive->locations[i].kind != WEFT_LOCATION_THREAD)
			continue;
		if (!introduced[process])
			introduce_process(&roll, process);
		introduced[process] = true;
		introduce(&roll, "thread", legend->locations[i],
			  weft_chrome_location_name(archive, i), i, NULL);
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		if (legend->first_tracks[archive->tracks[i].location] != i)
			introduce_track(&roll, i);
	return true;
}
