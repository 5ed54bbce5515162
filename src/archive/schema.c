#include "archive/schema.h"

#include "archive/file.h"

#include <glib.h>

/* These describe a field of the type that ROW names at that point. */
#define FIELD(field) .offset = offsetof(ROW, field), .width = sizeof(((ROW *)0)->field)
#define DELTA(field) FIELD(field), .coding = WEFT_DELTA
#define RELATIVE(field, to) FIELD(field), .coding = WEFT_RELATIVE, .base = offsetof(ROW, to)
#define INDEX(of) .table = (of) + 1 /* NOLINT(*-parentheses): a designator */
#define MAYBE(of) INDEX(of), .optional = true
#define TEXT(field) FIELD(field), INDEX(WEFT_STRINGS)

static const struct weft_column strings[] = {{.width = 1}};
static const struct weft_column warnings[] = {{.width = sizeof(weft_text), INDEX(WEFT_STRINGS)}};

#define ROW struct weft_overview
static const struct weft_column overview[] = {
	{FIELD(start), .time = true},
	{FIELD(end), .time = true},
	{FIELD(tick_ns)},
	{FIELD(wall_time_ns)},
	{FIELD(spans)},
	{FIELD(calls)},
	{FIELD(events)},
	{FIELD(counter_samples)},
	{FIELD(messages)},
	{FIELD(message_bytes)},
	{FIELD(unmatched_sends)},
	{FIELD(unmatched_receives)},
	{FIELD(open_receives)},
	{FIELD(raced_messages)},
	{FIELD(collectives)},
	{FIELD(dropped)},
	{FIELD(messages_left_out)},
	{FIELD(clock_error_ns)},
	{TEXT(format)},
	{TEXT(time_unit)},
	{TEXT(command)},
	{TEXT(filters)},
	{FIELD(complete), .values = 2},
	{FIELD(spans_per_bin)},
};
#undef ROW

#define ROW struct weft_location
static const struct weft_column locations[] = {
	{DELTA(start), .time = true},
	{DELTA(end), .time = true},
	{DELTA(parent), MAYBE(WEFT_LOCATIONS)},
	{FIELD(kind), .values = WEFT_LOCATION_KINDS},
	{DELTA(name), INDEX(WEFT_STRINGS)},
	{TEXT(type)},
	{FIELD(job)},
	{DELTA(rank)},
	{FIELD(thread)},
};
#undef ROW

#define ROW struct weft_track
static const struct weft_column tracks[] = {
	{FIELD(spans)},
	{DELTA(end), .time = true},
	{DELTA(location), INDEX(WEFT_LOCATIONS)},
	{TEXT(name)},
	{FIELD(levels)},
};
#undef ROW

#define ROW struct weft_region
static const struct weft_column regions[] = {
	{DELTA(name), INDEX(WEFT_STRINGS)},
	{TEXT(type)},
	{FIELD(paradigm), .values = WEFT_PARADIGMS},
	{FIELD(colour)},
};
#undef ROW

#define ROW struct weft_module
static const struct weft_column modules[] = {{TEXT(path)}, {TEXT(build_id)}};
#undef ROW

#define ROW struct weft_site
static const struct weft_column sites[] = {
	{FIELD(address)}, {FIELD(module), MAYBE(WEFT_MODULES)}, {TEXT(function)}, {TEXT(file)},
	{FIELD(line)},
};
#undef ROW

#define ROW struct weft_place
static const struct weft_column places[] = {
	{DELTA(region), INDEX(WEFT_REGIONS)},
	{DELTA(site), MAYBE(WEFT_SITES)},
};
#undef ROW

#define ROW struct weft_key
static const struct weft_column keys[] = {
	{TEXT(name)},
	{TEXT(unit)},
	{FIELD(value_type), .values = WEFT_VALUE_TYPES},
	{FIELD(colour)},
};
#undef ROW

#define ROW struct weft_communicator
static const struct weft_column communicators[] = {
	{TEXT(name)},
	{FIELD(parent), MAYBE(WEFT_COMMUNICATORS)},
	{FIELD(sizes[0])},
	{FIELD(sizes[1])},
};
#undef ROW

#define ROW struct weft_member_range
static const struct weft_column member_ranges[] = {
	{DELTA(communicator), INDEX(WEFT_COMMUNICATORS)},
	{FIELD(side), .values = 2},
	{FIELD(rank)},
	{FIELD(count)},
	{DELTA(location), INDEX(WEFT_LOCATIONS)},
	{FIELD(stride)},
};
#undef ROW

#define ROW struct weft_total
static const struct weft_column totals[] = {
	{FIELD(calls)},
	{FIELD(inclusive)},
	{RELATIVE(region_inclusive, inclusive)},
	{RELATIVE(exclusive, inclusive)},
	{DELTA(place), INDEX(WEFT_PLACES)},
};
#undef ROW

#define ROW struct weft_span
static const struct weft_column spans[] = {
	{FIELD(place), INDEX(WEFT_PLACES)},
	{FIELD(depth)},
	{FIELD(end), .coding = WEFT_SPAN_END, .time = true},
	{FIELD(start), .coding = WEFT_SPAN_START, .time = true},
	{FIELD(idle), .time = true},
	{FIELD(calls)},
	{FIELD(flags)},
};
#undef ROW

#define ROW struct weft_long_span
static const struct weft_column long_spans[] = {
	{DELTA(number)},
	{DELTA(span.start), .time = true},
	{RELATIVE(span.end, span.start), .time = true},
	{FIELD(span.idle), .time = true},
	{FIELD(span.place), INDEX(WEFT_PLACES)},
	{FIELD(span.calls)},
	{DELTA(span.depth)},
	{FIELD(span.flags)},
};
#undef ROW

#define ROW struct weft_event
static const struct weft_column events[] = {
	{FIELD(place), INDEX(WEFT_PLACES)},
	{DELTA(time), .time = true},
};
#undef ROW

#define ROW struct weft_sample
static const struct weft_column samples[] = {
	{FIELD(key), INDEX(WEFT_KEYS)},
	{DELTA(time), .time = true},
	{FIELD(value)},
};
#undef ROW

#define ROW struct weft_message
static const struct weft_column messages[] = {
	{DELTA(send_time), .time = true},
	{RELATIVE(receive_time, send_time), .time = true},
	{FIELD(bytes)},
	{DELTA(send.post_span)},
	{RELATIVE(send.done_span, send.post_span)},
	{DELTA(receive.post_span)},
	{RELATIVE(receive.done_span, receive.post_span)},
	{FIELD(send.post_location), MAYBE(WEFT_LOCATIONS)},
	{RELATIVE(send.done_location, send.post_location), MAYBE(WEFT_LOCATIONS)},
	{FIELD(receive.post_location), MAYBE(WEFT_LOCATIONS)},
	{RELATIVE(receive.done_location, receive.post_location), MAYBE(WEFT_LOCATIONS)},
	{FIELD(communicator), MAYBE(WEFT_COMMUNICATORS)},
	{DELTA(tag)},
	{FIELD(region), MAYBE(WEFT_REGIONS)},
	{DELTA(link)},
};
#undef ROW

#define ROW struct weft_collective
static const struct weft_column collectives[] = {
	{FIELD(region), INDEX(WEFT_REGIONS)},
	{DELTA(start), .time = true},
	{RELATIVE(end, start), .time = true},
	{DELTA(instance)},
	{FIELD(bytes_sent)},
	{FIELD(bytes_received)},
	{DELTA(calls.post_span)},
	{RELATIVE(calls.done_span, calls.post_span)},
	{FIELD(calls.post_location), INDEX(WEFT_LOCATIONS)},
	{RELATIVE(calls.done_location, calls.post_location), INDEX(WEFT_LOCATIONS)},
	{FIELD(communicator), MAYBE(WEFT_COMMUNICATORS)},
	{FIELD(root)},
	{FIELD(root_side), .values = 2},
	{FIELD(pattern), .values = WEFT_PATTERNS},
};
#undef ROW

#define ROW struct weft_attribute
static const struct weft_column attributes[] = {
	{FIELD(key), INDEX(WEFT_KEYS)},
	{DELTA(subject)},
	{FIELD(value)},
};
#undef ROW

#define ROW struct weft_gap
static const struct weft_column gaps[] = {
	{DELTA(start), .time = true},
	{RELATIVE(end, start), .time = true},
	{FIELD(cause), .values = WEFT_GAP_CAUSES},
};
#undef ROW

#define ROW struct weft_summary
static const struct weft_column summaries[] = {
	{FIELD(region), INDEX(WEFT_REGIONS)},
	{DELTA(bin)},
	{FIELD(ns)},
};

static const struct weft_column tiers[] = {
	{FIELD(region), INDEX(WEFT_REGIONS)},
	{FIELD(depth)},
	{DELTA(bin)},
	{FIELD(ns)},
};
#undef ROW

#define ROW struct weft_series
static const struct weft_column series[] = {
	{DELTA(key), INDEX(WEFT_KEYS)},
	{DELTA(location), INDEX(WEFT_LOCATIONS)},
	{FIELD(samples)},
	{FIELD(least)},
	{FIELD(greatest)},
	{FIELD(number)},
};
#undef ROW

#define ROW struct weft_run
static const struct weft_column runs[] = {
	{DELTA(first), .time = true},
	{RELATIVE(last, first), .time = true},
	{DELTA(least)},
	{RELATIVE(greatest, least)},
	{FIELD(value)},
};
#undef ROW

#define ROW struct weft_digest
static const struct weft_column time_digests[] = {
	{DELTA(first)},
	{RELATIVE(last, first)},
	{DELTA(subject), INDEX(WEFT_PLACES)},
	{FIELD(count)},
	{FIELD(ns)},
	{FIELD(nested)},
	{FIELD(inner)},
};

static const struct weft_column digests[] = {
	{FIELD(bucket), .values = WEFT_BUCKETS}, {DELTA(first)}, {RELATIVE(last, first)},
	{DELTA(subject), INDEX(WEFT_PLACES)},    {FIELD(count)}, {FIELD(longest)},
};

static const struct weft_column message_digests[] = {
	{FIELD(bucket), .values = WEFT_BUCKETS},
	{DELTA(first)},
	{RELATIVE(last, first)},
	{DELTA(subject), MAYBE(WEFT_LOCATIONS)},
	{RELATIVE(peer, subject), MAYBE(WEFT_LOCATIONS)},
	{FIELD(count)},
	{FIELD(longest), .time = true},
	{FIELD(bytes)},
	{FIELD(ns), .time = true},
};
#undef ROW

#define ROW struct weft_block
static const struct weft_column directory[] = {
	{DELTA(first)},
	{RELATIVE(last, first)},
	{DELTA(number)},
	{DELTA(offset)},
	{FIELD(size)},
	{FIELD(rows)},
	{FIELD(table), .values = WEFT_DIRECTORY},
	{DELTA(owner)},
	{FIELD(crc)},
	{FIELD(writer)},
};
#undef ROW

#define TABLE(list, row)                                                                           \
	.name = #list, .columns = (list), .column_count = G_N_ELEMENTS(list),                      \
	.row_size = sizeof(row)
#define TIMED(list, row, end) TABLE(list, row), .order = WEFT_BY_TIME, .last = offsetof(row, end)
#define NUMBERED(list, row) TABLE(list, row), .order = WEFT_BY_NUMBER
#define DIGESTS(list) NUMBERED(list, struct weft_digest), .last = offsetof(struct weft_digest, last)

const struct weft_schema weft_schemas[WEFT_TABLES] = {
	[WEFT_STRINGS] = {TABLE(strings, char)},
	[WEFT_OVERVIEW] = {TABLE(overview, struct weft_overview)},
	[WEFT_WARNINGS] = {TABLE(warnings, weft_text)},
	[WEFT_LOCATIONS] = {TABLE(locations, struct weft_location)},
	[WEFT_TRACKS] = {TABLE(tracks, struct weft_track)},
	[WEFT_REGIONS] = {TABLE(regions, struct weft_region)},
	[WEFT_MODULES] = {TABLE(modules, struct weft_module)},
	[WEFT_SITES] = {TABLE(sites, struct weft_site)},
	[WEFT_PLACES] = {TABLE(places, struct weft_place)},
	[WEFT_KEYS] = {TABLE(keys, struct weft_key)},
	[WEFT_COMMUNICATORS] = {TABLE(communicators, struct weft_communicator)},
	[WEFT_MEMBER_RANGES] = {TABLE(member_ranges, struct weft_member_range)},
	[WEFT_RUN_TOTALS] = {TABLE(totals, struct weft_total)},
	[WEFT_PARTS] = {TABLE(overview, struct weft_overview)},
	[WEFT_SERIES] = {TABLE(series, struct weft_series)},
	[WEFT_SPANS] = {TIMED(spans, struct weft_span, end), .grouped = true},
	[WEFT_EVENTS] = {TIMED(events, struct weft_event, time), .grouped = true},
	[WEFT_SAMPLES] = {TIMED(samples, struct weft_sample, time), .grouped = true},
	[WEFT_MESSAGES] = {TIMED(messages, struct weft_message, receive_time)},
	[WEFT_UNMATCHED_SENDS] = {TIMED(messages, struct weft_message, receive_time)},
	[WEFT_UNMATCHED_RECEIVES] = {TIMED(messages, struct weft_message, receive_time)},
	[WEFT_COLLECTIVES] = {TIMED(collectives, struct weft_collective, end), .grouped = true},
	[WEFT_SPAN_ATTRIBUTES] = {NUMBERED(attributes, struct weft_attribute), .grouped = true},
	[WEFT_EVENT_ATTRIBUTES] = {NUMBERED(attributes, struct weft_attribute), .grouped = true},
	[WEFT_LINK_ATTRIBUTES] = {NUMBERED(attributes, struct weft_attribute), .grouped = true},
	[WEFT_TRACK_TOTALS] = {TABLE(totals, struct weft_total)},
	[WEFT_GAPS] = {TIMED(gaps, struct weft_gap, end)},
	[WEFT_LONG_SPANS] = {NUMBERED(long_spans, struct weft_long_span)},
	[WEFT_SUMMARIES] = {NUMBERED(summaries, struct weft_summary)},
	[WEFT_TIERS] = {NUMBERED(tiers, struct weft_summary)},
	[WEFT_TIME_DIGESTS] = {DIGESTS(time_digests)},
	[WEFT_SPAN_DIGESTS] = {DIGESTS(digests), .grouped = true},
	[WEFT_EVENT_DIGESTS] = {DIGESTS(digests)},
	[WEFT_MESSAGE_DIGESTS] = {DIGESTS(message_digests), .grouped = true},
	[WEFT_RUNS] = {TIMED(runs, struct weft_run, last)},
	[WEFT_DIRECTORY] = {TABLE(directory, struct weft_block)},
};
