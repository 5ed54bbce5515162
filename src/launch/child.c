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

/* posix_spawn() cannot give the child an ignored SIGCHLD while we wait for it. */
static pid_t start(char *const *command, const sigset_t *mask, const struct sigaction *on_child)
{
	int report[2];
	int cause = 0;

	if (pipe2(report, O_CLOEXEC) != 0)
		return -1;

	pid_t child = fork();

	if (child == 0) {
		sigaction(SIGCHLD, on_child, NULL);
		sigprocmask(SIG_SETMASK, mask, NULL);
		execvp(command[0], command);
		cause = errno;
		_exit(write(report[1], &cause, sizeof cause) < 0 ? 126 : 127);
	}
	if (child < 0)
		cause = errno;
	close(report[1]);
	if (read(report[0], &cause, sizeof cause) == sizeof cause)
		waitpid(child, NULL, 0);
	close(report[0]);
	errno = cause;
	return cause ? -1 : child;
}

static int relay_until_exit(pid_t child, const sigset_t *awaited)
{
	/* It starts second: a signal that came before the child existed is to be passed on. */
	struct witness witness = witness_start();
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		int number = sigwaitinfo(awaited, NULL);

		if (number < 0 || number == SIGCHLD)
			continue;

		bool for_all = witness_saw(&witness, number);

		/* `timeout` signals us and then the group: that is one signal. */
		if (for_all)
			take_signal(number, &no_delay);
		if (!for_all || getpgid(child) != getpgrp())
			kill(child, number);
	}
	witness_stop(&witness);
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

bool weft_child_run(char *const *command, int *status, GError **error)
{
	struct sigaction on_child;
	sigset_t awaited;
	sigset_t mask;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	for (size_t i = 0; i < G_N_ELEMENTS(relayed_signals); i++)
		sigaddset(&awaited, relayed_signals[i]);
	sigprocmask(SIG_BLOCK, &awaited, &mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);

	pid_t child = start(command, &mask, &on_child);

	if (child < 0)
		return weft_program_fail(command[0], error);
	/* Trouble with our own output must not replace the command's status. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	*status = relay_until_exit(child, &awaited);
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
