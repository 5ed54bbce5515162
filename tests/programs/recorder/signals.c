/* Handlers that interrupt the recorder. Each scenario prints how many regions it went through. */
#include "common.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

enum {
	SIGNALS = 300,
	FORKS = 30,
	BATCH = 100,
};

static volatile sig_atomic_t handled, is_child;
static sigjmp_buf escape;

static void set_timer(long microseconds)
{
	setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static void interrupt_work(void (*handler)(int), int flags, int signals)
{
	static long count;

	sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
	pairs("main", 1);
	count = 1;
	sigsetjmp(escape, 1);
	while (handled < signals && !is_child) {
		int seen = handled;

		set_timer(50);
		for (; handled == seen; count += BATCH)
			pairs("main", BATCH);
	}
	pairs(is_child ? "child" : "afterwards", 2 * BATCH);
	if (!is_child)
		printf("%ld %d\n", count, handled);
}

static void record(int signal)
{
	(void)signal;
	pairs("handler", 1);
	handled++;
}

static void jump(int signal)
{
	(void)signal;
	handled++;
	siglongjmp(escape, 1);
}

static void split(int signal)
{
	pid_t child = fork();

	(void)signal;
	is_child = child == 0;
	if (child)
		await_success(child);
	handled++;
}

static void recording(void)
{
	interrupt_work(record, 0, SIGNALS);
}

/* The handler's frames lie above those that it interrupts. */
static void alternate_stack(void)
{
	char stack[65536];

	CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
	interrupt_work(record, SA_ONSTACK, SIGNALS);
	sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void jumping(void)
{
	interrupt_work(jump, 0, SIGNALS);
}

static void forking(void)
{
	interrupt_work(split, 0, FORKS);
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	return run_scenario((struct scenario[]){{"recording", recording},
						{"alternate_stack", alternate_stack},
						{"jumping", jumping},
						{"forking", forking},
						{0}},
			    argv);
}
