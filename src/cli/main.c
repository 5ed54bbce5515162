#include "cli/commands.h"
#include "cli/meter.h"
#include "cli/options.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *purpose;
	const char *example;
} commands[] = {
	{"record", weft_command_record, "Run a program and record what it does",
	 "-- mpirun -n 4 ./app"},
	{"info", weft_command_info, "Say what a trace holds and what it lacks", "app.weft"},
	{"profile", weft_command_profile, "Show the time spent in each call and region",
	 "--by site app.weft"},
	{"dump", weft_command_dump, "List every record of one kind", "messages --csv app.weft"},
	{"check", weft_command_check, "Verify that a trace is sound", "app.weft"},
	{"view", weft_command_view, "Explore a trace in a browser", "app.weft"},
	{"render", weft_command_render, "Draw the timeline as SVG, PNG or PDF",
	 "app.weft -o timeline.svg"},
	{"convert", weft_command_convert, "Write a trace in another format",
	 "app.weft perfetto.json"},
	{"merge", weft_command_merge, "Put several traces into one file",
	 "before.weft after.weft -o both.weft"},
	{"split", weft_command_split, "Take a merged trace apart, or any trace by rank",
	 "both.weft -o parts"},
	{"cut", weft_command_cut, "Keep a window of time or some ranks",
	 "app.weft --from 1.2s --to 1.5s -o step.weft"},
};

static void print_help(FILE *stream)
{
	fputs("Weft records what a parallel program does, and shows it.\n\n"
	      "Usage: weft COMMAND [OPTION...] [ARGUMENT...]\n\n",
	      stream);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(stream, "  %-9s%s\n%13sweft %s %s\n", commands[i].name, commands[i].purpose,
			"", commands[i].name, commands[i].example);
	fputs("\n`weft COMMAND --help` lists a command's options. `weft --version` prints the "
	      "version.\n",
	      stream);
}

static int run_command(const struct command *command, int argc, char **argv)
{
	g_autofree char *name = g_strconcat("weft ", command->name, NULL);

	g_set_prgname(name);
	/* A file size limit is to give an error, but a recorded program inherits dispositions. */
	if (command->run != weft_command_record)
		signal(SIGXFSZ, SIG_IGN);
	weft_meter_start();
	return command->run(argc, argv);
}

static int dispatch(int argc, char **argv)
{
	GError *error = NULL;

	if (argc < 2) {
		print_help(stderr);
		return WEFT_EXIT_USAGE;
	}

	bool wants_help =
		g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]);

	if (wants_help && argc == 2) {
		print_help(stdout);
		return WEFT_EXIT_DONE;
	}
	if (strcmp(argv[1], "--version") == 0) {
		puts("weft " WEFT_VERSION);
		return WEFT_EXIT_DONE;
	}

	char *name = argv[1 + wants_help];

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (strcmp(name, commands[i].name) == 0)
			return wants_help ? run_command(&commands[i], 2,
							(char *[]){name, "--help", NULL})
					  : run_command(&commands[i], argc - 1, argv + 1);
	g_set_prgname("weft");
	weft_fail_usage(&error, "unknown %s '%s'", name[0] == '-' ? "option" : "command", name);
	return weft_cli_finish(error);
}

int main(int argc, char **argv)
{
	/* Traces hold UTF-8, and numbers must not follow the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");

	int status = dispatch(argc, argv);

	if ((fflush(stdout) != 0 || ferror(stdout)) && status == WEFT_EXIT_DONE) {
		weft_cli_say("cannot write the output: %s", g_strerror(errno));
		return WEFT_EXIT_FAILED;
	}
	return status;
}
