#include "formats/chrome/layouts.h"

/* A field of the type that ROW names at that point. */
#define COLUMN(field, as)                                                                          \
	.name = #field, .offset = offsetof(ROW, field), .spelling = WEFT_CHROME_AS_##as

static const struct weft_chrome_column warning[] = {{.name = "text"}, {0}};

#define ROW struct weft_overview
static const struct weft_chrome_column overview[] = {
	{COLUMN(wall_time_ns, LONG)},
	{COLUMN(dropped, LONG)},
	{COLUMN(clock_error_ns, LONG)},
	{COLUMN(open_receives, LONG)},
	{COLUMN(raced_messages, LONG)},
	{COLUMN(messages_left_out, LONG)},
	{COLUMN(time_unit, TEXT)},
	{COLUMN(command, TEXT)},
	{COLUMN(filters, TEXT)},
	{COLUMN(complete, COUNT), .limit = 2},
	{0},
};
#undef ROW

#define ROW struct weft_location
static const struct weft_chrome_column location[] = {
	{COLUMN(start, TIME)},
	{COLUMN(end, TIME)},
	{COLUMN(parent, OPTION), .limit = WEFT_LOCATIONS},
	{COLUMN(kind, COUNT), .limit = WEFT_LOCATION_KINDS},
	{COLUMN(name, TEXT)},
	{COLUMN(type, TEXT)},
	{COLUMN(job, COUNT)},
	{COLUMN(rank, COUNT)},
	{COLUMN(thread, COUNT)},
	{0},
};
#undef ROW

#define ROW struct weft_track
static const struct weft_chrome_column track[] = {
	{COLUMN(location, INDEX), .limit = WEFT_LOCATIONS},
	{COLUMN(name, TEXT)},
	{COLUMN(spans, LONG)},
	{0},
};
#undef ROW

#define ROW struct weft_region
static const struct weft_chrome_column region[] = {
	{COLUMN(name, TEXT)},
	{COLUMN(type, TEXT)},
	{COLUMN(paradigm, COUNT), .limit = WEFT_PARADIGMS},
	{COLUMN(colour, COUNT)},
	{0},
};
#undef ROW

#define ROW struct weft_module
static const struct weft_chrome_column module[] = {
	{COLUMN(path, TEXT)},
	{COLUMN(build_id, TEXT)},
	{0},
};
#undef ROW

#define ROW struct weft_site
static const struct weft_chrome_column site[] = {
	{COLUMN(address, LONG)},  {COLUMN(module, OPTION), .limit = WEFT_MODULES},
	{COLUMN(function, TEXT)}, {COLUMN(file, TEXT)},
	{COLUMN(line, COUNT)},    {0},
};
#undef ROW

#define ROW struct weft_key
static const struct weft_chrome_column key[] = {
	{COLUMN(name, TEXT)},
	{COLUMN(unit, TEXT)},
	{COLUMN(value_type, COUNT), .limit = WEFT_VALUE_TYPES},
	{COLUMN(colour, COUNT)},
	{0},
};
#undef ROW

#define ROW struct weft_communicator
static const struct weft_chrome_column communicator[] = {
	{COLUMN(name, TEXT)},
	{COLUMN(parent, OPTION), .limit = WEFT_COMMUNICATORS},
	{COLUMN(sizes[0], COUNT)},
	{COLUMN(sizes[1], COUNT)},
	{0},
};
#undef ROW

#define ROW struct weft_member_range
static const struct weft_chrome_column member_range[] = {
	{COLUMN(communicator, INDEX), .limit = WEFT_COMMUNICATORS},
	{COLUMN(side, COUNT), .limit = 2},
	{COLUMN(rank, COUNT)},
	{COLUMN(count, COUNT)},
	{COLUMN(location, INDEX), .limit = WEFT_LOCATIONS},
	{COLUMN(stride, COUNT)},
	{0},
};
#undef ROW

const struct weft_chrome_layout weft_chrome_layouts[WEFT_DEFINITION_TABLES] = {
	[WEFT_WARNINGS] = {"warning", sizeof(weft_text), warning},
	[WEFT_OVERVIEW] = {"run", sizeof(struct weft_overview), overview},
	[WEFT_LOCATIONS] = {"location", sizeof(struct weft_location), location},
	[WEFT_TRACKS] = {"track", sizeof(struct weft_track), track},
	[WEFT_REGIONS] = {"region", sizeof(struct weft_region), region},
	[WEFT_MODULES] = {"module", sizeof(struct weft_module), module},
	[WEFT_SITES] = {"site", sizeof(struct weft_site), site},
	[WEFT_KEYS] = {"key", sizeof(struct weft_key), key},
	[WEFT_COMMUNICATORS] = {"communicator", sizeof(struct weft_communicator), communicator},
	[WEFT_MEMBER_RANGES] = {"members", sizeof(struct weft_member_range), member_range},
};
