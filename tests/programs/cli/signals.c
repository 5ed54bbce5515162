/* Counts deliveries of the signal in its argument. It prints "ready", and then the count, once none
 * has come for a while. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

int main(int argc, char **argv)
{
	weft_region_t waiting = weft_region("waiting");
	struct timespec patience = {.tv_sec = 30};
	sigset_t set;
	int count = 0;

	sigemptyset(&set);
	sigaddset(&set, (int)strtol(argv[argc - 1], NULL, 10));
	sigprocmask(SIG_BLOCK, &set, NULL);
	weft_enter(waiting);
	puts("ready");
	fflush(stdout);
	for (; sigtimedwait(&set, NULL, &patience) > 0; count++)
		patience = (struct timespec){.tv_nsec = 400000000};
	weft_leave(waiting);
	printf("%d\n", count);
	return 0;
}
