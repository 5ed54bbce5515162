#include "timeline/layout/ruler.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	LEAST_TICK_DISTANCE = 76,   /* columns */
	MOST_STEPS_FROM_ZERO = 5000 /* keeps a label to about five digits */
};

struct unit {
	int64_t ns;
	const char *name;
};

static struct unit unit_for(int64_t time)
{
	static const struct unit units[] = {{1000000000, "s"}, {1000000, "ms"}, {1000, "µs"}};

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (time >= units[i].ns)
			return units[i];
	return (struct unit){1, "ns"};
}

/* Exact, with the decimals that multiples of `step` need. */
static void write_time(char *text, const char *sign, int64_t time, int64_t step, struct unit unit)
{
	int64_t size = llabs(time);
	int length = g_snprintf(text, WEFT_TICK_TEXT, "%s%" PRId64, time < 0 ? "−" : sign,
				size / unit.ns);

	if (step % unit.ns)
		text[length++] = '.';
	for (int64_t digit = unit.ns; step % digit; digit /= 10)
		text[length++] = (char)('0' + size % digit / (digit / 10));
	g_snprintf(text + length, WEFT_TICK_TEXT - length, " %s", unit.name);
}

static int64_t round_step(double least)
{
	static const int factors[] = {1, 2, 5};

	for (int64_t power = 1; power < INT64_MAX / 10; power *= 10)
		for (size_t i = 0; i < G_N_ELEMENTS(factors); i++)
			if ((double)(power * factors[i]) >= least)
				return power * factors[i];
	return INT64_C(1000000000000000000);
}

static int64_t round_down(int64_t time, int64_t step)
{
	return time - (time % step + step) % step;
}

struct weft_ruler weft_ruler_lay_out(int64_t from, int64_t to, uint32_t columns)
{
	struct weft_ruler ruler = {.ticks = g_array_new(FALSE, FALSE, sizeof(struct weft_tick))};
	int64_t step = round_step((double)(to - from) * LEAST_TICK_DISTANCE / columns);
	int64_t origin = 0;

	if (MAX(llabs(from), llabs(to)) / step > MOST_STEPS_FROM_ZERO) {
		int64_t grain = 1;

		while (grain < MAX(to - from, step))
			grain *= 10;
		origin = round_down(from, grain);
		write_time(ruler.origin, "", origin, origin, unit_for(llabs(origin)));
	}

	struct unit unit = unit_for(MAX(llabs(from - origin), llabs(to - origin)));

	for (int64_t time = -round_down(-from, step); time <= to; time += step) {
		struct weft_tick tick = {.time = time};

		write_time(tick.label, origin ? "+" : "", time - origin, step, unit);
		g_array_append_val(ruler.ticks, tick);
	}
	return ruler;
}
