#include "launch/command.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char *const launchers[] = {
	"mpirun",      "mpirun.*", "mpirun_rsh", "mpiexec", "mpiexec.*",
	"mpiexec_mpt", "orterun",  "prterun",    "prun",    "oshrun",
	"srun",        "aprun",    "jsrun",      "ibrun",   NULL,
};

static const char *const wrappers[] = {
	"env",     "time",    "timeout", "nice",     "nohup",      "stdbuf", "setsid",
	"taskset", "numactl", "weft",    "valgrind", "hwloc-bind", NULL,
};

/* Options whose values may happen to name a program, as in `--map-by node`. */
static const char *const options_with_two_values[] = {"-*mca", "-genv", "-env", NULL};
static const char *const options_with_a_value[] = {
	"-*-by",       "-*-to",   "-*launcher", "-*-exec",    "-*bootstrap", "-*agent",
	"-*file",      "-*host",  "-*hosts",    "-*prolog",   "-*epilog",    "--job-name",
	"--partition", "-f",      "-H",         "-J",         "-p",          "-x",
	"-o",          "-t",      "-rmk",       "--nodelist", "-w",          "-*wdir",
	"-*wd",        "--chdir", "-D",         "-*path",     "-*prefix",    NULL,
};

/* A word may be any bytes, on which GLib's patterns would abort. */
static bool matches(const char *word, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, word, 0) == 0)
			return true;
	return false;
}

/* As a launcher looks: along PATH, and then in the current folder. */
static char *find_program(const char *word)
{
	g_autofree char *local = g_build_filename(".", word, NULL);
	char *path = g_find_program_in_path(word);

	return path || strchr(word, '/') ? path : g_find_program_in_path(local);
}

bool weft_program_check(const char *program, GError **error)
{
	g_autofree char *path = g_find_program_in_path(program);
	struct stat file;

	if (path)
		return true;
	if (!strchr(program, '/')) {
		if (g_file_test(program, G_FILE_TEST_IS_REGULAR))
			return weft_fail(error, "cannot run %s: not found in PATH; write ./%s",
					 program, program);
		return weft_fail(error, "cannot run %s: not found in PATH", program);
	}
	if (stat(program, &file) != 0)
		return weft_fail_errno(error, "cannot run %s", program);
	return weft_fail(error, "cannot run %s: it is %s", program,
			 S_ISDIR(file.st_mode) ? "a folder" : "not executable");
}

bool weft_program_fail(const char *program, GError **error)
{
	if (errno == ENOENT)
		return weft_fail(error, "cannot run %s: the interpreter that it names is missing",
				 program);
	return weft_fail_errno(error, "cannot run %s", program);
}

static bool lacks_interpreter(Elf *elf)
{
	size_t count = 0;
	GElf_Phdr header;

	if (elf_kind(elf) != ELF_K_ELF || elf_getphdrnum(elf, &count) != 0)
		return false;
	for (size_t i = 0; i < count; i++)
		if (!gelf_getphdr(elf, (int)i, &header) || header.p_type == PT_INTERP)
			return false;
	return count > 0;
}

static bool is_static(const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (file < 0)
		return false;
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(file, ELF_C_READ, NULL);
	bool answer = elf && lacks_interpreter(elf);

	elf_end(elf);
	close(file);
	return answer;
}

/* The loader ignores LD_PRELOAD's paths in a program that gains privileges by being run. */
static const char *privilege_of(const char *path)
{
	struct stat file;

	if (stat(path, &file) != 0)
		return NULL;
	if ((file.st_mode & S_ISUID) && file.st_uid != getuid())
		return "is setuid";
	if ((file.st_mode & S_ISGID) && (file.st_mode & S_IXGRP) && file.st_gid != getgid())
		return "is setgid";
	if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
		return "has file capabilities";
	return NULL;
}

char *weft_program_obstacle(const char *program)
{
	g_autofree char *path = find_program(program);

	if (!path)
		return NULL;
	if (is_static(path))
		return g_strdup_printf("%s is statically linked, so its calls cannot be recorded; "
				       "link it dynamically (without -static)",
				       program);

	const char *privilege = privilege_of(path);

	if (!privilege)
		return NULL;
	return g_strdup_printf("%s %s, so the system will not load the recorder into it; record a "
			       "plain copy of it, made with cp",
			       program, privilege);
}

struct weft_command_outline weft_command_outline(char *const *command)
{
	struct weft_command_outline outline = {0};
	int values = 0;

	for (int i = 0; command[i]; i++) {
		const char *word = command[i];

		if (values > 0) {
			values--;
			continue;
		}
		if (word[0] == '-') {
			if (!strchr(word, '='))
				values = matches(word, options_with_two_values)
						 ? 2
						 : matches(word, options_with_a_value);
			continue;
		}

		g_autofree char *path = find_program(word);
		g_autofree char *name = g_path_get_basename(word);

		if (!path || matches(name, wrappers))
			continue;
		if (!matches(name, launchers)) {
			outline.application = i;
			break;
		}
		outline.has_launcher = true;
	}
	return outline;
}
