/* What can be told about a command line before it runs. */
#pragma once

#include "archive/error.h"

/* Fails, naming the cause, unless exec would find `program` and be allowed to run it. */
bool weft_program_check(const char *program, GError **error);

/* Explains, from errno, why exec failed on a program that passed that check. Returns false. */
bool weft_program_fail(const char *program, GError **error);

/* Why the dynamic loader will preload nothing into `program`, and the remedy; or NULL. Free it with
 * g_free(). */
char *weft_program_obstacle(const char *program);

struct weft_command_outline {
	int application;   /* the index of the word that names it; 0 where that cannot be told */
	bool has_launcher; /* mpirun or the like comes before it */
};

/* Looks past launchers, wrappers such as `env`, and their options. This is a guess: use it for
 * names and advice, not to refuse a command. */
struct weft_command_outline weft_command_outline(char *const *command);
