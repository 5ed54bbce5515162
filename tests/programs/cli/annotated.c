/* Records awkward names and values, recursion and a second thread. With an argument, it also
 * enters a region that many times. */
#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <weft/weft.h>

static const char *const names[] = {
	"=1+2", "@SUM(A1)", " -3", "a,\"b\"\nc", "\033[2Jgone", "d\u200fe", "日本語", "back\\slash",
};

static const double values[] = {
	0,   -0.0,     0.1,       -2.5, 1.0 / 3, 1e-300, 5e-324, DBL_MAX, 9007199254740993.0,
	NAN, INFINITY, -INFINITY,
};

static void recurse(int depth)
{
	weft_enter(weft_region("recursive"));
	if (depth > 0)
		recurse(depth - 1);
	weft_leave(weft_region("recursive"));
}

static void *work(void *unused)
{
	recurse(0);
	return unused;
}

int main(int argc, char **argv)
{
	weft_region_t step = weft_region("step");
	pthread_t thread;

	for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
		weft_enter(weft_region(names[i]));
		weft_mark(names[i]);
		weft_leave(weft_region(names[i]));
	}
	for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
		weft_counter("value", values[i]);
	recurse(3);
	pthread_create(&thread, NULL, work, NULL);
	pthread_join(thread, NULL);
	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
		weft_enter(step);
		weft_leave(step);
	}
	return 0;
}
