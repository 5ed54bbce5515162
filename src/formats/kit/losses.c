#include "formats/kit/losses.h"

#include "archive/cursor.h"

void weft_export_lose_parts(struct weft_export *export)
{
	weft_export_lose(export, "records of which traces were merged",
			 export->archive->counts[WEFT_PARTS]);
}

void weft_export_lose_facts(struct weft_export *export)
{
	const struct weft_overview *overview = export->archive->overview;
	const bool stated[] = {
		overview->command,       overview->filters,        overview->wall_time_ns,
		overview->time_unit,     overview->clock_error_ns, overview->dropped,
		overview->open_receives, overview->raced_messages, overview->messages_left_out};

	for (size_t i = 0; i < G_N_ELEMENTS(stated); i++)
		weft_export_lose(export,
				 "facts about the run, such as its command, date and unit of time",
				 stated[i]);
	weft_export_lose(export, "warnings", export->archive->counts[WEFT_WARNINGS]);
}

struct weft_life *weft_lives_new(const struct weft_archive *archive)
{
	struct weft_life *lives = g_new(struct weft_life, archive->counts[WEFT_LOCATIONS] + 1);

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		lives[i] = (struct weft_life){INT64_MAX, INT64_MIN};
	return lives;
}

void weft_export_lose_lives(struct weft_export *export, struct weft_life *lives)
{
	int64_t changed = 0;

	for (uint32_t i = export->archive->counts[WEFT_LOCATIONS]; i-- > 0;) {
		const struct weft_location *row = &export->archive->locations[i];

		if (lives[i].start > lives[i].end) {
			changed += row->start != row->end;
			continue;
		}
		changed += row->start != lives[i].start || row->end != lives[i].end;
		if (row->parent < i) {
			weft_life_stretch(&lives[row->parent], lives[i].start);
			weft_life_stretch(&lives[row->parent], lives[i].end);
		}
	}
	weft_export_lose(export, "lifetimes of locations, which follow their records instead",
			 changed);
}

int64_t weft_link_attribute_count(const struct weft_archive *archive)
{
	return weft_cursor_cost(archive, WEFT_LINK_ATTRIBUTES, 0, WEFT_EARLIEST, WEFT_LATEST);
}
