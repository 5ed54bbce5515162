/* One `weft record`, from the checks before the launch to the packed trace. */
#pragma once

#include "archive/archive.h"
#include "launch/claim.h"
#include "launch/filters.h"

/* Any text may be NULL. */
struct weft_run_request {
	const char *output;
	const char *probes;
	const char *run_id;
	struct weft_filters filters;
	char **command;
};

enum weft_run_role {
	WEFT_RUN_OWNER,  /* the only `weft record` of its run: it waits, and packs */
	WEFT_RUN_LEADER, /* one of many, and the one that speaks for them */
	WEFT_RUN_MEMBER, /* one of many */
};

struct weft_run {
	enum weft_run_role role;
	struct weft_claim claim; /* has no path where an outer `weft record` holds the folder */
	char **command;
	char *obstacle;           /* see weft_program_obstacle() */
	char *remark;             /* see weft_filters_export() */
	struct weft_watch *watch; /* the owner's */
};

/* Checks the request, takes a folder and sets this process's environment. A failure leaves nothing
 * behind. Clear `run` in either case. */
bool weft_run_prepare(struct weft_run *run, const struct weft_run_request *request, GError **error);

/* For one of many: becomes the command. Returns only on failure. */
void weft_run_become(struct weft_run *run, GError **error);

/* For the owner: runs the command to its end, as weft_child_run() does. */
bool weft_run_wait(struct weft_run *run, int *status, GError **error);

/* For the owner, afterwards. On WEFT_ERROR_EMPTY no folder is left behind. */
struct weft_archive *weft_run_pack(struct weft_run *run, int status, GError **error);

void weft_run_clear(struct weft_run *run);
