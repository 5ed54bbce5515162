#include "cli/summary.h"

#include "analysis/census.h"
#include "analysis/profile.h"
#include "analysis/units.h"
#include "cli/print.h"
#include "text/display.h"

#include <errno.h>
#include <stdio.h>

enum {
	COSTLIEST_SHOWN = 5,
	/* A longer name pushes its own row aside, not all of them. */
	WIDEST_NAME = 40,
};

char *weft_summary_command(const char *subcommand, const char *name)
{
	g_autofree char *in_path = g_find_program_in_path("weft");
	bool by_name = g_strcmp0(in_path, program_invocation_name) == 0;
	g_autofree char *weft = weft_display_argument(by_name ? "weft" : program_invocation_name);
	g_autofree char *path = g_strconcat(name[0] == '-' ? "./" : "", name, NULL);
	g_autofree char *trace = weft_display_argument(path);

	return g_strjoin(" ", weft, subcommand, trace, NULL);
}

static const char *plural(int64_t count, const char *ending)
{
	return count == 1 ? "" : ending;
}

static void add_costliest(GString *out, const struct weft_archive *archive)
{
	g_autoptr(GArray) rows = weft_profile_make(archive, NULL, WEFT_BY_REGION, NULL, NULL);
	char *names[COSTLIEST_SHOWN];
	const struct weft_profile_row *row = (const void *)rows->data;
	guint count = MIN(rows->len, COSTLIEST_SHOWN);
	size_t widest = 0;

	for (guint i = 0; i < count; i++) {
		names[i] = weft_display_text(
			weft_archive_text(archive, archive->regions[row[i].region].name));
		if (weft_display_width(names[i]) <= WIDEST_NAME)
			widest = MAX(widest, weft_display_width(names[i]));
	}
	for (guint i = 0; i < count; i++) {
		g_string_append_printf(
			out, "  %-11s%s%*s  %6s  %8s in %s call%s\n", i == 0 ? "costliest" : "",
			names[i], (int)(widest - MIN(widest, weft_display_width(names[i]))), "",
			weft_share_label((double)row[i].exclusive, row[i].lifetime).text,
			weft_duration_label(row[i].exclusive).text,
			weft_count_label(row[i].calls).text, plural(row[i].calls, "s"));
		g_free(names[i]);
	}
}

static void add_messages(GString *out, const struct weft_overview *overview)
{
	g_string_append_printf(out, "  messages   %s (%s)",
			       weft_count_label(overview->messages).text,
			       weft_size_label(overview->message_bytes).text);
	if (overview->unmatched_sends || overview->unmatched_receives)
		g_string_append_printf(out, "; unmatched: %s send%s, %s receive%s",
				       weft_count_label(overview->unmatched_sends).text,
				       plural(overview->unmatched_sends, "s"),
				       weft_count_label(overview->unmatched_receives).text,
				       plural(overview->unmatched_receives, "s"));
	if (overview->messages_left_out > 0)
		g_string_append_printf(out, "; left out: %s",
				       weft_count_label(overview->messages_left_out).text);
	g_string_append_c(out, '\n');
}

static void add_remark(GString *out, const char *label, const char *text)
{
	g_autofree char *shown = weft_display_text(text ? text : "");

	if (shown[0])
		g_string_append_printf(out, "  %-11s%s\n", label, shown);
}

void weft_summary_print(const struct weft_archive *archive, const char *name)
{
	const struct weft_overview *overview = archive->overview;
	struct weft_census census = weft_census_take(archive);
	bool all_ranks = census.ranks == census.processes;
	g_autofree char *shown = weft_display_text(name);
	g_autofree char *profile = weft_summary_command("profile --by site", name);
	g_autofree char *render = weft_summary_command("render", name);
	g_autofree char *view = weft_summary_command("view", name);
	g_autofree char *clocks = weft_describe_clocks(overview);
	g_autoptr(GString) out = g_string_new(NULL);

	g_string_append_printf(
		out, "weft: recorded %s %s%s%s\n", weft_count_label(census.processes).text,
		all_ranks ? "rank" : "process", plural(census.processes, all_ranks ? "s" : "es"),
		overview->complete ? "" : "; the trace is incomplete");
	g_string_append_printf(out, "  run time   %s\n",
			       weft_duration_label(overview->end - overview->start).text);
	g_string_append_printf(out, "  in MPI     %s%s\n",
			       weft_share_label(census.mpi_ns, census.track_ns).text,
			       overview->filters ? ", counting only what the filters kept" : "");
	add_costliest(out, archive);
	add_messages(out, overview);
	g_string_append_printf(out, "  trace      %s (%s, %s call%s)\n", shown,
			       weft_size_label((int64_t)archive->file_size).text,
			       weft_count_label(overview->calls).text,
			       plural(overview->calls, "s"));
	add_remark(out, "filters", weft_archive_text(archive, overview->filters));
	if (overview->filters && overview->calls == 0)
		add_remark(out, "warning", "the filters left out every call");
	add_remark(out, "clocks", clocks);
	for (uint32_t i = 0; i < archive->counts[WEFT_WARNINGS]; i++)
		add_remark(out, "warning", weft_archive_text(archive, archive->warnings[i]));
	g_string_append_printf(out, "  next       %s\n%13s%s -o timeline.svg\n%13s%s\n", profile,
			       "", render, "", view);
	fputs(out->str, stderr);
}
