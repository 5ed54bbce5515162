/* The few functions of libc that the recorder must hear of. libc calls its own directly, so every
 * member of a family needs a wrapper. */
#include "recorder/ending.h"
#include "recorder/export.h"
#include "recorder/modules.h"
#include "recorder/process.h"
#include "recorder/system.h"
#include "recorder/threads.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>

WEFT_FIRST_VERSION(dlsym);

typedef int exec_function(const char *, char *const[], char *const[]);

static struct {
	void (*exit)(int);
	int (*dlclose)(void *);
	int (*execv)(const char *, char *const[]);
	int (*execvp)(const char *, char *const[]);
	exec_function *execve;
	exec_function *execvpe;
	int (*fexecve)(int, char *const[], char *const[]);
	atomic_bool found;
} next;

/* As a dependency of a dependency, the recorder comes after libc. */
static void *find(const char *name)
{
	void *function = dlsym(RTLD_NEXT, name);

	return function ? function : dlsym(RTLD_DEFAULT, name);
}

/* Ahead of need, since dlsym() is not safe where _exit() and exec are. */
__attribute__((constructor)) static void find_next(void)
{
	if (next.found)
		return;
	next.exit = find("_exit");
	next.dlclose = find("dlclose");
	next.execv = find("execv");
	next.execvp = find("execvp");
	next.execve = find("execve");
	next.execvpe = find("execvpe");
	next.fexecve = find("fexecve");
	next.found = true;
}

WEFT_EXPORT void _exit(int status)
{
	weft_ending_exit();
	if (next.exit)
		next.exit(status);
	for (;;)
		syscall(SYS_exit_group, status);
}

WEFT_EXPORT void _Exit(int status)
{
	_exit(status);
}

/* Another library may come to lie at the same addresses. */
WEFT_EXPORT int dlclose(void *handle)
{
	find_next();

	int result = next.dlclose(handle);

	if (weft_process.state == WEFT_ON) {
		struct weft_guard guard = weft_process_lock();

		weft_modules_doubt();
		weft_threads_invalidate();
		weft_process_unlock(guard);
	}
	return result;
}

static void before_exec(void)
{
	find_next();
	weft_ending_before_exec();
}

static int after_exec(int result)
{
	weft_ending_after_failed_exec();
	return result;
}

WEFT_EXPORT int execv(const char *path, char *const argv[])
{
	before_exec();
	return after_exec(next.execv(path, argv));
}

WEFT_EXPORT int execvp(const char *file, char *const argv[])
{
	before_exec();
	return after_exec(next.execvp(file, argv));
}

WEFT_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	before_exec();
	return after_exec(next.execve(path, argv, envp));
}

WEFT_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	before_exec();
	return after_exec(next.execvpe(file, argv, envp));
}

WEFT_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
	before_exec();
	return after_exec(next.fexecve(fd, argv, envp));
}

/* Straight to the kernel, since older versions of libc lack it. */
WEFT_EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[],
			 int flags)
{
	before_exec();
	return after_exec((int)syscall(SYS_execveat, fd, path, argv, envp, flags));
}

/* Gathers the arguments of an execl function, after which an environment may follow. */
static int exec_list(exec_function *exec, const char *file, const char *first, va_list rest,
		     bool has_environment)
{
	size_t count = 1;
	va_list counted;

	va_copy(counted, rest);
	for (const char *argument = first; argument; argument = va_arg(counted, const char *))
		count++;
	va_end(counted);

	char *argv[count];

	argv[0] = (char *)first;
	for (size_t i = 1; i < count; i++)
		argv[i] = va_arg(rest, char *);
	return exec(file, argv, has_environment ? va_arg(rest, char *const *) : environ);
}

WEFT_EXPORT int execl(const char *path, const char *arg, ...)
{
	va_list rest;

	va_start(rest, arg);

	int result = exec_list(execve, path, arg, rest, false);

	va_end(rest);
	return result;
}

WEFT_EXPORT int execle(const char *path, const char *arg, ...)
{
	va_list rest;

	va_start(rest, arg);

	int result = exec_list(execve, path, arg, rest, true);

	va_end(rest);
	return result;
}

WEFT_EXPORT int execlp(const char *file, const char *arg, ...)
{
	va_list rest;

	va_start(rest, arg);

	int result = exec_list(execvpe, file, arg, rest, false);

	va_end(rest);
	return result;
}
