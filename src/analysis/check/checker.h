/* One of the tasks that weft_check_run() runs side by side. */
#pragma once

#include "analysis/check/check.h"
#include "analysis/names.h"
#include "archive/cursor.h"
#include "archive/tally.h"

#include <inttypes.h>

struct weft_checker {
	const struct weft_archive *archive;
	const struct weft_names *names;
	uint32_t part, parts;

	/* This task's own, and added up afterwards. */
	struct weft_check_report report;
	struct weft_overview counted;
	struct weft_total *run_totals; /* by place, or NULL */
};

/* Each of these is run once for each part of the locations. They fail only on damage. */
bool weft_check_tracks(struct weft_checker *checker, GError **error);
bool weft_check_calls(struct weft_checker *checker, GError **error);
bool weft_check_digests(struct weft_checker *checker, GError **error);

/* Each of these is run once. */
bool weft_check_messages(struct weft_checker *checker, GError **error);
bool weft_check_collectives(struct weft_checker *checker, GError **error);
bool weft_check_causality(struct weft_checker *checker, GError **error);

/* Compares the totals of one place, as stored for `owner` and as added up. */
void weft_checker_compare_totals(struct weft_checker *checker, const char *owner, uint32_t place,
				 const struct weft_total *stored, const struct weft_total *found);

void weft_checker_fault(struct weft_checker *checker, enum weft_check check, const char *format,
			...) G_GNUC_PRINTF(3, 4);

/* Counts one thing as checked, and returns `right`. */
static inline bool weft_checker_expect(struct weft_checker *checker, enum weft_check check,
				       bool right)
{
	checker->report.results[check].checked++;
	return right;
}

static inline const char *weft_checker_name(const struct weft_checker *checker, uint32_t location)
{
	return location == WEFT_NONE ? "an unrecorded process"
				     : weft_names_location(checker->names, location);
}

static inline struct weft_cursor *weft_checker_open(const struct weft_checker *checker,
						    enum weft_table table, uint32_t owner)
{
	return weft_cursor_open(checker->archive, table, owner, WEFT_EARLIEST, WEFT_LATEST);
}
