#include "analysis/check/checker.h"

#include "archive/parallel.h"

/* Each part reads all the messages, and keeps some spans of each of its tracks. */
enum {
	MOST_PARTS_FOR_SPEED = 8,
	TRACKS_PER_PART = 256,
};

static bool (*const part_tasks[])(struct weft_checker *, GError **) = {
	weft_check_calls, weft_check_tracks, weft_check_digests};
static bool (*const single_tasks[])(struct weft_checker *, GError **) = {
	weft_check_messages, weft_check_collectives, weft_check_causality};

void weft_checker_fault(struct weft_checker *checker, enum weft_check check, const char *format,
			...)
{
	struct weft_check_result *result = &checker->report.results[check];
	va_list arguments;

	result->faults++;
	if (result->example_count == WEFT_CHECK_EXAMPLES)
		return;
	va_start(arguments, format);
	result->examples[result->example_count++] = g_strdup_vprintf(format, arguments);
	va_end(arguments);
}

void weft_checker_compare_totals(struct weft_checker *checker, const char *owner, uint32_t place,
				 const struct weft_total *stored, const struct weft_total *found)
{
	const struct weft_archive *archive = checker->archive;

	if (!weft_checker_expect(checker, WEFT_CHECK_TOTALS,
				 stored->calls == found->calls &&
					 stored->inclusive == found->inclusive &&
					 stored->region_inclusive == found->region_inclusive &&
					 stored->exclusive == found->exclusive))
		weft_checker_fault(
			checker, WEFT_CHECK_TOTALS,
			"%s: the stored total of %s differs from the sum of its spans", owner,
			weft_archive_text(archive,
					  archive->regions[archive->places[place].region].name));
}

static bool run_task(void *context, uint32_t index, GError **error)
{
	struct weft_checker *checker = (struct weft_checker *)context + index;
	uint32_t in_parts = G_N_ELEMENTS(part_tasks) * checker->parts;

	if (index >= in_parts)
		return single_tasks[index - in_parts](checker, error);
	checker->part = index % checker->parts;
	return part_tasks[index / checker->parts](checker, error);
}

static void absorb_result(struct weft_check_result *sum, const struct weft_check_result *result)
{
	sum->checked += result->checked;
	sum->faults += result->faults;
	sum->excused += result->excused;
	for (uint32_t i = 0; i < result->example_count && sum->example_count < WEFT_CHECK_EXAMPLES;
	     i++)
		sum->examples[sum->example_count++] = g_strdup(result->examples[i]);
}

#define COUNT(field) G_STRINGIFY(field), offsetof(struct weft_overview, field)

static void compare_counts(struct weft_checker *whole, const struct weft_checker *tasks,
			   uint32_t count)
{
	static const struct {
		const char *name;
		size_t offset;
	} fields[] = {
		{COUNT(spans)},           {COUNT(calls)},
		{COUNT(events)},          {COUNT(counter_samples)},
		{COUNT(messages)},        {COUNT(message_bytes)},
		{COUNT(unmatched_sends)}, {COUNT(unmatched_receives)},
		{COUNT(collectives)},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		int64_t stored =
			G_STRUCT_MEMBER(const int64_t, whole->archive->overview, fields[i].offset);
		int64_t found = 0;

		for (uint32_t task = 0; task < count; task++)
			found += G_STRUCT_MEMBER(const int64_t, &tasks[task].counted,
						 fields[i].offset);
		if (!weft_checker_expect(whole, WEFT_CHECK_TOTALS, stored == found))
			weft_checker_fault(whole, WEFT_CHECK_TOTALS,
					   "%s: %" PRId64 " in the overview, %" PRId64
					   " in the records",
					   fields[i].name, stored, found);
	}
}

static void compare_run_totals(struct weft_checker *whole, const struct weft_checker *tasks,
			       uint32_t count)
{
	const struct weft_archive *archive = whole->archive;
	struct weft_total *stored = g_new0(struct weft_total, archive->counts[WEFT_PLACES]);

	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++)
		weft_total_add(&stored[archive->run_totals[i].place], &archive->run_totals[i]);
	for (uint32_t place = 0; place < archive->counts[WEFT_PLACES]; place++) {
		struct weft_total found = {0};

		for (uint32_t task = 0; task < count; task++)
			if (tasks[task].run_totals)
				weft_total_add(&found, &tasks[task].run_totals[place]);
		weft_checker_compare_totals(whole, "the run", place, &stored[place], &found);
	}
	g_free(stored);
}

static bool check_records(struct weft_checker *whole, GError **error)
{
	uint32_t count = G_N_ELEMENTS(part_tasks) * whole->parts + G_N_ELEMENTS(single_tasks);
	struct weft_checker *tasks = g_new(struct weft_checker, count);

	for (uint32_t i = 0; i < count; i++)
		tasks[i] = *whole;

	bool sound = weft_parallel_for(count, run_task, tasks, error);

	if (sound) {
		compare_counts(whole, tasks, count);
		compare_run_totals(whole, tasks, count);
	}
	for (uint32_t i = 0; i < count; i++) {
		for (int check = 0; sound && check < WEFT_CHECKS; check++)
			absorb_result(&whole->report.results[check],
				      &tasks[i].report.results[check]);
		weft_check_report_clear(&tasks[i].report);
		g_free(tasks[i].run_totals);
	}
	g_free(tasks);
	return sound;
}

bool weft_check_run(const struct weft_archive *archive, struct weft_check_report *report)
{
	uint32_t tracks = archive->counts[WEFT_TRACKS];
	struct weft_names *names = weft_names_new(archive);
	struct weft_checker whole = {
		.archive = archive,
		.names = names,
		.parts = MAX(MIN(MIN(weft_core_count(), tracks), MOST_PARTS_FOR_SPEED),
			     1 + tracks / TRACKS_PER_PART),
	};
	g_autoptr(GError) damage = NULL;
	bool faultless = true;

	if (!weft_archive_verify(archive, &damage) || !check_records(&whole, &damage))
		weft_checker_fault(&whole, WEFT_CHECK_CHECKSUMS, "%s", damage->message);
	whole.report.results[WEFT_CHECK_CHECKSUMS].checked = (int64_t)archive->file_size;
	*report = whole.report;
	for (int check = 0; check < WEFT_CHECKS; check++)
		faultless &= report->results[check].faults == 0;
	weft_names_free(names);
	return faultless;
}

void weft_check_report_clear(struct weft_check_report *report)
{
	for (int check = 0; check < WEFT_CHECKS; check++)
		for (uint32_t i = 0; i < report->results[check].example_count; i++)
			g_free(report->results[check].examples[i]);
	*report = (struct weft_check_report){0};
}
