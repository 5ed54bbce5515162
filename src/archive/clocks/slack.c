#include "archive/clocks/slack.h"

#include <string.h>

enum {
	MOST_ROUNDS = 256
};

/* Bellman and Ford's method. */
static bool settle(double *shifts, uint32_t clocks, const GArray *slacks, bool reversed,
		   double ease)
{
	for (uint32_t round = 0; round <= MIN(clocks, MOST_ROUNDS); round++) {
		bool raised = false;

		for (guint i = 0; i < slacks->len; i++) {
			/* To and fro, so that a chain is crossed in one round whichever way it
			 * runs. */
			const struct weft_slack *slack = &g_array_index(
				slacks, struct weft_slack, round % 2 ? slacks->len - 1 - i : i);
			double least =
				shifts[reversed ? slack->to : slack->from] - slack->ns - ease;
			double *shift = &shifts[reversed ? slack->from : slack->to];

			if (least > *shift + 0.01) {
				*shift = least;
				raised = true;
			}
		}
		if (!raised)
			return true;
	}
	return false;
}

void weft_shifts_raise(double *shifts, uint32_t clocks, const GArray *slacks, bool reversed)
{
	g_autofree double *given = g_memdup2(shifts, clocks * sizeof *shifts);
	double ease = 0;

	while (!settle(shifts, clocks, slacks, reversed, ease)) {
		memcpy(shifts, given, clocks * sizeof *shifts);
		ease = 2 * ease + 4;
	}
}
