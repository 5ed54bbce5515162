/* The ways in which a process starts another, and ends. */
#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>

#define SELF "/proc/self/exe"

enum {
	FORKS = 40
};

static atomic_bool stop, recorded;

static pid_t fork_without_handlers(void)
{
	return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static void fork_by(pid_t (*split)(void))
{
	pairs("parent", 100);

	pid_t child = split();

	pairs("both", 2 * PAIRS_PER_BUFFER);
	if (child == 0) {
		pairs("child", 7);
		_exit(0);
	}
	await_success(child);
	pairs("parent", 100);
}

static void plain_fork(void)
{
	fork_by(fork);
}

static void raw_fork(void)
{
	fork_by(fork_without_handlers);
}

static void *churn(void *unused)
{
	for (int i = 0; !stop; i++) {
		char name[32];

		snprintf(name, sizeof name, "churn %d", i % 2000);
		pairs(name, 10);
		sched_yield();
	}
	return unused;
}

static void *child_thread(void *unused)
{
	pairs("child thread", 1);
	return unused;
}

static void threaded_fork(void)
{
	pthread_t other = start_thread(churn, NULL);

	for (int i = 0; i < FORKS; i++) {
		pid_t child = fork();

		if (child == 0) {
			pairs("child", 1);
			pthread_join(start_thread(child_thread, NULL), NULL);
			exit(0);
		}
		await_success(child);
	}
	stop = true;
	pthread_join(other, NULL);
}

/* The child outlives the parent, until its standard input ends. */
static void orphan(void)
{
	pairs("parent", 1);
	if (fork() == 0)
		getchar();
}

static void vfork_then_die(void)
{
	pairs("parent", 1);
	for (int i = 0; i < 2; i++) {
		pid_t child = vfork(); /* NOLINT(*vfork): the subject of the test */

		if (child == 0) {
			execl(i ? "/bin/true" : "/absent", "true", NULL);
			_exit(0);
		}
		await_success(child);
	}
	pairs("parent", 1);
	raise(SIGKILL);
}

/* Goes through the whole family, one member in each image. */
static void exec_chain(void)
{
	char *argv[] = {"processes", "exec_chain", NULL}, next[24];
	const char *stage = getenv("STAGE");
	long index = stage ? number(stage) : 0;

	pairs("image", 1);
	CHECK(execl("/absent", "absent", NULL) == -1 && errno == ENOENT);
	pairs("image", 1);
	snprintf(next, sizeof next, "%ld", index + 1);
	setenv("STAGE", next, 1);
	switch (index) {
	case 0:
		execl(SELF, argv[0], argv[1], NULL);
		break;
	case 1:
		execlp(SELF, argv[0], argv[1], NULL);
		break;
	case 2:
		execle(SELF, argv[0], argv[1], NULL, environ);
		break;
	case 3:
		execv(SELF, argv);
		break;
	case 4:
		execvp(SELF, argv);
		break;
	case 5:
		execve(SELF, argv, environ);
		break;
	case 6:
		execvpe(SELF, argv, environ);
		break;
	case 7:
		fexecve(open(SELF, O_RDONLY), argv, environ);
		break;
	case 8:
		execveat(AT_FDCWD, SELF, argv, environ, 0);
		break;
	default:
		return;
	}
	CHECK(!"exec returned");
}

static void failed_exec_then_die(void)
{
	pairs("image", 1);
	execl("/absent", "absent", NULL);
	raise(SIGKILL);
}

/* The process's age more than doubles during the sleep, so the next event brings a flush. */
static void sleep_then_die(void)
{
	pairs("early", 5);
	usleep(1100000);
	weft_mark("late");
	raise(SIGKILL);
}

static void *linger(void *unused)
{
	pairs("lingering", 5);
	recorded = true;
	pause();
	return unused;
}

static void end_by(void (*end)(int))
{
	start_thread(linger, NULL);
	while (!recorded)
		sched_yield();
	pairs("main", 5);
	end(3);
}

static void by_exit(void)
{
	end_by(exit);
}

static void by_posix_exit(void)
{
	end_by(_exit);
}

static void by_c_exit(void)
{
	end_by(_Exit);
}

static void by_quick_exit(void)
{
	end_by(quick_exit);
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	return run_scenario((struct scenario[]){{"fork", plain_fork},
						{"raw_fork", raw_fork},
						{"threaded_fork", threaded_fork},
						{"orphan", orphan},
						{"vfork", vfork_then_die},
						{"exec_chain", exec_chain},
						{"failed_exec", failed_exec_then_die},
						{"sleep", sleep_then_die},
						{"exit", by_exit},
						{"_exit", by_posix_exit},
						{"_Exit", by_c_exit},
						{"quick_exit", by_quick_exit},
						{0}},
			    argv);
}
