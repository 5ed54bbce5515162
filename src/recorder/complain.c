#include "recorder/complain.h"

#include "recorder/define.h"
#include "recorder/journal.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/system.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define PREFIX "weft: "

static struct stat standard_error;
static char line[sizeof PREFIX + WEFT_MAX_TEXT] = PREFIX;
static char *const message = line + sizeof PREFIX - 1;

void weft_complain_prepare(void)
{
	weft_system_status(STDERR_FILENO, &standard_error);
}

static void print_line(size_t length)
{
	uint64_t raised = 1U << (SIGPIPE - 1) | 1U << (SIGXFSZ - 1), pending = 0;
	struct stat status;

	/* By now the number may belong to one of the program's data files. */
	if (!weft_system_status(STDERR_FILENO, &status) || status.st_dev != standard_error.st_dev ||
	    status.st_ino != standard_error.st_ino)
		return;
	syscall(SYS_rt_sigpending, &pending, sizeof pending);
	if (syscall(SYS_write, STDERR_FILENO, line, length) >= 0)
		return;
	/* The program must not receive a signal that this write raised. */
	raised &= ~pending;
	syscall(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
}

static void publish_message(void)
{
	size_t length = strlen(line);

	line[length] = '\n';
	print_line(length + 1);
	line[length] = '\0';
	weft_define_if_room(WEFT_DEFINE_NOTE, message);
}

/* strerror() may allocate, to translate. */
static const char *describe(int error)
{
	switch (error) {
	case ENOSPC:
		return "the disk is full";
	case EDQUOT:
		return "the disk quota is used up";
	case EFBIG:
		return "the file size limit is reached";
	case EACCES:
	case EPERM:
		return "permission denied";
	case EROFS:
		return "the file system is read-only";
	case EMFILE:
	case ENFILE:
		return "too many files are open";
	case ENOENT:
		return "it does not exist";
	case ENAMETOOLONG:
		return "the path is too long";
	case EINVAL:
		return "it is not valid";
	case ENOMEM:
		return "out of memory";
	default:
		return "the system refused";
	}
}

void weft_complain_of_error(const char *what, const char *path, const char *consequence)
{
	snprintf(message, WEFT_MAX_TEXT, "%s %.3000s: %s (errno %d); %s", what, path,
		 describe(errno), errno, consequence);
	publish_message();
}

void weft_recorder_complain(const char *format, ...)
{
	if (!weft_recorder_enabled())
		return;

	struct weft_guard guard = weft_process_lock();
	va_list arguments;

	weft_journal_open();
	errno = guard.error;
	va_start(arguments, format);
	vsnprintf(message, WEFT_MAX_TEXT, format, arguments);
	va_end(arguments);
	publish_message();
	if (weft_journal_is_open())
		weft_define_persist();
	weft_process_unlock(guard);
}
