/* An archive file being written: takes blocks of rows from any thread, in any order. */
#pragma once

#include "archive/error.h"
#include "archive/file.h"

struct weft_output;

/* Writes beside `path`, which appears only on commit. With NULL, the file has no name. */
struct weft_output *weft_output_create(const char *path, int64_t tick_ns, GError **error);

/* Removes the file unless it was committed. */
void weft_output_free(struct weft_output *output);

/* From now on, a table's blocks are not written. */
void weft_output_discard(struct weft_output *output, enum weft_table table);

/* More to do with a block's rows once they are written, on the same core. It may change them. */
struct weft_sequel {
	void (*run)(struct weft_sequel *sequel, void *rows, uint32_t count);
};

/* `block` gives the table, owner, number and rows. A failure is kept for weft_output_sync(). */
void weft_output_write(struct weft_output *output, struct weft_block block, const void *rows);

/* The same for a buffer of WEFT_BLOCK_BYTES, which it takes, and compresses on another core if one
 * is free. Returns an empty buffer of that size. `sequel` may be NULL. */
void *weft_output_hand_over(struct weft_output *output, struct weft_block block, void *rows,
			    struct weft_sequel *sequel);

/* The same for any buffer, which stays the caller's, on the caller's core. */
void weft_output_write_here(struct weft_output *output, struct weft_block block, void *rows,
			    struct weft_sequel *sequel);

/* Notes that writers now hold `change` more bytes of rows. Returns whether that is within budget.
 */
bool weft_output_account(struct weft_output *output, int64_t change);

/* A number for weft_block.writer that no other writer has. */
uint32_t weft_output_new_writer(struct weft_output *output);

/* Waits for the blocks handed over so far, and reports the first failure. */
bool weft_output_sync(struct weft_output *output, GError **error);

/* The rows written to a table so far, over all owners. */
int64_t weft_output_rows(struct weft_output *output, enum weft_table table);

/* The same for the unthinned messages, and their bytes. */
void weft_output_messages(struct weft_output *output, int64_t *count, int64_t *bytes);

/* Reads back what has been synced. Free it with weft_store_free(). */
struct weft_store *weft_output_reopen(struct weft_output *output, GError **error);

/* Finishes the file, puts it safely on disk and gives it its name. */
bool weft_output_commit(struct weft_output *output, GError **error);
