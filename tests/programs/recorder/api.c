/* The annotation API, used well and badly. */
#include "common.h"

#include <math.h>

enum {
	DEPTH = 300,
	NAMES = 30000,
	LONG_NAME = 100000,
};

static void basics(void)
{
	char name[] = "outer";
	weft_region_t outer = weft_region(name), inner = weft_region("inner");

	name[0] = 'X';
	CHECK(outer == weft_region("outer") && outer != inner);
	weft_enter(outer); /* site of outer */
	weft_mark("start");
	weft_enter(inner); /* site of inner */
	usleep(50000);
	weft_leave(inner);
	weft_counter("residual", 0.1);
	weft_counter("residual", -1e300);
	weft_leave(outer);
}

static void pausing(void)
{
	weft_region_t before = weft_region("before"), during = weft_region("during");

	weft_resume();
	weft_enter(before);
	weft_pause();
	weft_pause();
	pairs("hidden", 3);
	weft_mark("hidden");
	weft_counter("hidden", 1);
	weft_leave(before);
	weft_enter(during);
	weft_resume();
	pairs("after", 2);
	weft_leave(during);
	pairs("after", 1);
}

/* Every third level is entered during a pause, and every second is left during one. */
static void recurse(int level)
{
	weft_region_t region = weft_region("level");

	(level % 3 ? weft_resume : weft_pause)();
	weft_enter(region);
	if (level + 1 < DEPTH)
		recurse(level + 1);
	weft_resume();
	if (level % 3)
		pairs("inside", 1);
	(level % 2 ? weft_resume : weft_pause)();
	weft_leave(region);
}

static void recursion(void)
{
	recurse(0);
}

static void misuse(void)
{
	static char long_name[LONG_NAME + 1];
	const weft_region_t invalid[] = {weft_region(NULL), 0, 12345, UINT32_MAX};

	for (size_t i = 0; i < LONG_NAME; i++)
		long_name[i] = "\u00e9"[i % 2];
	pairs(long_name, 1);
	for (int paused = 0; paused < 2; paused++) {
		for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
			weft_leave(invalid[i]);
			weft_enter(invalid[i]);
		}
		weft_pause();
	}
	weft_resume();
	weft_mark(NULL);
	weft_counter(NULL, NAN);
	pairs("sound", 2);
}

static void *use_names(void *unused)
{
	char name[32];

	for (int i = 0; i < NAMES; i++) {
		snprintf(name, sizeof name, "name %d", i);
		pairs(name, i % 3 + 1);
	}
	return unused;
}

static void many_names(void)
{
	pthread_t other = start_thread(use_names, NULL);

	use_names(NULL);
	pthread_join(other, NULL);
}

static void names_only(void)
{
	CHECK(weft_region("unused") != 0);
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	return run_scenario((struct scenario[]){{"basics", basics},
						{"pausing", pausing},
						{"recursion", recursion},
						{"misuse", misuse},
						{"many_names", many_names},
						{"names_only", names_only},
						{0}},
			    argv);
}
