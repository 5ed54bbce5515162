/* The definition stream. The caller holds the lock, and the journal is open. */
#pragma once

#include "journal/definitions.h"

#include <stdbool.h>

/* Takes the stream's slot, or NULL when the journal is gone. */
void weft_define_start(struct weft_chunk *slot, bool slot_is_mapped);

/* False if there is no room. `fields` and `text` may be NULL. */
bool weft_define_locked(enum weft_definition_type type, const void *fields, size_t size,
			const char *text);
/* As above, but counts a failure as a loss. */
void weft_define_or_lose(enum weft_definition_type type, const void *fields, size_t size,
			 const char *text);
/* Never writes to the log, and may be called without a journal. */
void weft_define_if_room(enum weft_definition_type type, const char *text);

bool weft_define_flush(void);
/* Makes sure that all definitions so far would survive a kill. */
bool weft_define_persist(void);

void weft_define_exit(uint64_t lost);
/* Ends the stream with an exit, until weft_journal_retract() or another definition. */
void weft_define_tentative_exit(uint64_t lost);

/* How much of a text is kept: less than WEFT_MAX_TEXT bytes, and no half UTF-8 character. */
size_t weft_text_length(const char *text);
