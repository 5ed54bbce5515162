/* Verifies that an archive is sound and agrees with itself. */
#pragma once

#include "archive/archive.h"

enum weft_check {
	WEFT_CHECK_CHECKSUMS,
	WEFT_CHECK_NESTING,
	WEFT_CHECK_TOTALS,
	WEFT_CHECK_PAIRING,
	WEFT_CHECK_CALLS,
	WEFT_CHECK_ORDER,
	WEFT_CHECK_COLLECTIVES,
	WEFT_CHECK_CAUSALITY,
	WEFT_CHECKS,
};

enum {
	WEFT_CHECK_EXAMPLES = 5
};

struct weft_check_result {
	int64_t checked;
	int64_t faults;
	int64_t excused; /* missing partners that the trace itself accounts for */
	uint32_t example_count;
	char *examples[WEFT_CHECK_EXAMPLES]; /* of the faults */
};

struct weft_check_report {
	struct weft_check_result results[WEFT_CHECKS];
};

/* Returns whether there is no fault. Damage is a fault of the checksums, and ends the checking.
 * Clear the report afterwards. */
bool weft_check_run(const struct weft_archive *archive, struct weft_check_report *report);
void weft_check_report_clear(struct weft_check_report *report);
