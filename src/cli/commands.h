/* The subcommands. Each gets the arguments from its own name on, and returns the exit status. */
#pragma once

enum weft_exit_status {
	WEFT_EXIT_DONE,
	WEFT_EXIT_FAILED,
	WEFT_EXIT_USAGE,
};

int weft_command_record(int argc, char **argv);
int weft_command_info(int argc, char **argv);
int weft_command_profile(int argc, char **argv);
int weft_command_dump(int argc, char **argv);
int weft_command_check(int argc, char **argv);
int weft_command_view(int argc, char **argv);
int weft_command_render(int argc, char **argv);
int weft_command_convert(int argc, char **argv);
int weft_command_merge(int argc, char **argv);
int weft_command_split(int argc, char **argv);
int weft_command_cut(int argc, char **argv);
