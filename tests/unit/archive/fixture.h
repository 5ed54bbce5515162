/* An archive under construction, in a folder of its own. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "archive/builder.h"
#include "archive/cursor.h"

struct fixture {
	char *folder, *path;
	struct weft_builder *builder;
	struct weft_archive *archive;
	GRand *random;
};

struct fixture fixture_begin(int64_t tick_ns, uint32_t seed);

/* Adds a location that lasts from 0 to `end`, with one track. Both have the returned index. */
uint32_t fixture_thread(struct fixture *fixture, int64_t end);

/* A place of the region with this number, from the site with that one. */
uint32_t fixture_place(struct fixture *fixture, uint32_t region, uint32_t site);

uint32_t fixture_below(struct fixture *fixture, uint32_t limit);

const struct weft_archive *fixture_finish(struct fixture *fixture);

/* Fails if the builder left a file behind. */
void fixture_end(struct fixture *fixture);

/* All the rows of one owner. The caller frees them. */
GArray *fixture_rows(const struct weft_archive *archive, enum weft_table table, uint32_t owner);

bool fixture_warns(const struct weft_archive *archive, const char *part);
