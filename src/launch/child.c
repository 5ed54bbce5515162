#include "launch/child.h"

#include "launch/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const int relayed_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
				      SIGUSR2, SIGALRM, SIGXCPU, SIGURG};

/* How long a sender may take to get from us to the other processes of the job. */
static const struct timespec sender_delay = {.tv_nsec = 100000000};
static const struct timespec no_delay;

/* A signal for the whole job (Ctrl-C, kill -PGID, a scheduler) reaches the command by itself, and
 * mpirun takes a second one as an order to quit without cleaning up. One sent to us alone must be
 * passed on. Nothing in a signal tells which it is, so an idle process beside us is asked whether
 * it got one too. */
struct witness {
	pid_t pid;
	int socket;
};

/* What we must change in order to wait, as it was before. */
struct inheritance {
	sigset_t mask;
	struct sigaction on_child;
};

static bool take_signal(int number, const struct timespec *patience)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	return TEMP_FAILURE_RETRY(sigtimedwait(&one, NULL, patience)) == number;
}

static _Noreturn void testify(int socket)
{
	int number;

	/* Whoever signals processes by our name means us alone. */
	prctl(PR_SET_NAME, "signal-witness");
	while (read(socket, &number, sizeof number) == sizeof number) {
		bool seen = take_signal(number, &sender_delay);

		send(socket, &seen, sizeof seen, MSG_NOSIGNAL);
	}
	_exit(0);
}

/* Without one, every signal is passed on. */
static struct witness witness_start(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return (struct witness){-1, -1};

	pid_t pid = fork();

	if (pid == 0) {
		close(ends[0]);
		testify(ends[1]);
	}
	close(ends[1]);
	return (struct witness){pid, ends[0]};
}

static bool witness_saw(const struct witness *witness, int number)
{
	bool seen = false;

	return send(witness->socket, &number, sizeof number, MSG_NOSIGNAL) == sizeof number &&
	       read(witness->socket, &seen, sizeof seen) == sizeof seen && seen;
}

static void witness_stop(const struct witness *witness)
{
	if (witness->socket >= 0)
		close(witness->socket);
	if (witness->pid > 0) {
		kill(witness->pid, SIGKILL);
		waitpid(witness->pid, NULL, 0);
	}
}

/* posix_spawn() could neither hold the child back nor give it an ignored SIGCHLD. */
static _Noreturn void become(char *const *command, int socket,
			     const struct inheritance *inheritance)
{
	int cause;

	if (read(socket, &cause, sizeof cause) == 0) {
		sigaction(SIGCHLD, &inheritance->on_child, NULL);
		sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
		execvp(command[0], command);
	}
	cause = errno;
	send(socket, &cause, sizeof cause, MSG_NOSIGNAL);
	_exit(127);
}

/* The witness comes after the child, so that it sees no signal that the child missed, and before
 * the exec, so that it misses none that the command sees. */
static pid_t start(char *const *command, const struct inheritance *inheritance,
		   struct witness *witness)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return -1;

	pid_t child = fork();
	int cause = child < 0 ? errno : 0;

	if (child == 0) {
		close(ends[0]);
		become(command, ends[1], inheritance);
	}
	close(ends[1]);
	*witness = witness_start();
	shutdown(ends[0], SHUT_WR);
	if (read(ends[0], &cause, sizeof cause) == sizeof cause)
		waitpid(child, NULL, 0);
	close(ends[0]);
	if (cause)
		witness_stop(witness);
	errno = cause;
	return cause ? -1 : child;
}

/* A hundredth of the time so far, so that what a look misses is small beside the run. */
static struct timespec until_next_look(int64_t started_us)
{
	int64_t wait_us = CLAMP((g_get_monotonic_time() - started_us) / 100, G_USEC_PER_SEC / 10,
				10 * G_USEC_PER_SEC);

	return (struct timespec){wait_us / G_USEC_PER_SEC, wait_us % G_USEC_PER_SEC * 1000};
}

static int relay_until_exit(pid_t child, const struct witness *witness, const sigset_t *awaited,
			    void (*look)(void *context), void *context)
{
	int64_t started_us = g_get_monotonic_time();
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		struct timespec patience = until_next_look(started_us);
		int number = sigtimedwait(awaited, NULL, &patience);

		look(context);
		if (number < 0 || number == SIGCHLD)
			continue;

		bool for_all = witness_saw(witness, number);

		/* `timeout` signals us and then the group: that is one signal. */
		if (for_all)
			take_signal(number, &no_delay);
		if (!for_all || getpgid(child) != getpgrp())
			kill(child, number);
	}
	return status;
}

static void unblock(int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	take_signal(number, &no_delay);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
}

bool weft_child_run(char *const *command, void (*look)(void *context), void *context, int *status,
		    GError **error)
{
	struct inheritance inheritance;
	struct witness witness;
	sigset_t awaited;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	for (size_t i = 0; i < G_N_ELEMENTS(relayed_signals); i++)
		sigaddset(&awaited, relayed_signals[i]);
	sigprocmask(SIG_BLOCK, &awaited, &inheritance.mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inheritance.on_child);

	pid_t child = start(command, &inheritance, &witness);

	if (child < 0)
		return weft_program_fail(command[0], error);
	/* Trouble with our own output must not replace the command's status. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	*status = relay_until_exit(child, &witness, &awaited, look, context);
	witness_stop(&witness);
	unblock(SIGINT);
	unblock(SIGQUIT);
	return true;
}

int weft_child_imitate(int status)
{
	if (!WIFSIGNALED(status))
		return WEXITSTATUS(status);

	/* A core of ours would overwrite the program's. */
	prctl(PR_SET_DUMPABLE, 0);
	unblock(WTERMSIG(status));
	signal(WTERMSIG(status), SIG_DFL);
	raise(WTERMSIG(status));
	return 128 + WTERMSIG(status);
}
