#include "formats/otf2/framing.h"

#include "archive/io.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first byte of a record. */
enum {
	END_OF_CHUNK = 0,
	END_OF_FILE = 2,
	CHUNK_HEADER = 3,
	TIMESTAMP = 5,
	MAPPING_TABLE = 5,
	ATTRIBUTE_LIST = 6,
	MEASUREMENT_ON_OFF = 11,
	ENTER = 12,
	MPI_SEND = 14,
	MPI_COLLECTIVE_END = 23,
	RMA_WIN_CREATE = 35,
	RMA_OP_COMPLETE_REMOTE = 52,
	CALLING_CONTEXT_ENTER = 66,
	NON_BLOCKING_COLLECTIVE_REQUEST = 85,
	NON_BLOCKING_COLLECTIVE_COMPLETE = 86,
};

enum {
	LITTLE_ENDIAN_MARK = 0x42,
	BIG_ENDIAN_MARK = 0x23,
	CHUNK_HEADER_SIZE = 18,
	TIMESTAMP_SIZE = 9,
	LEAST_CHUNK = 256 * 1024,
	LARGEST_CHUNK = 16 << 20,
	LAST_VALUE_TYPE = 25,
	/* As a number's size: it is all ones. As a record's length: that is in the next 8 bytes. */
	ESCAPE = 0xff,
};

/* The events that are one number, with no length before it. */
static const bool is_bare[256] = {[12] = true, [13] = true, [16] = true, [17] = true, [20] = true,
				  [21] = true, [24] = true, [28] = true, [29] = true, [30] = true};

/* The first fields of the records that hold a count or a typed value: b is a byte, n a number, v a
 * type with its value, and s a string. After ? the record may end. # is a byte and * a number that
 * say how often the rest comes. */
static const char *const event_layouts[256] = {
	[ATTRIBUTE_LIST] = "*nv", [31] = "n#bn", [83] = "n*n"};
static const char *const definition_layouts[256] = {
	[7] = "bbv",    [8] = "bnnbn#bv", [10] = "ns",    [18] = "nnb*n", [20] = "n#n",
	[26] = "nnn?v", [28] = "nnn?v",   [29] = "nnn?v", [31] = "nnn#n", [32] = "nn#n",
	[35] = "nnv",   [37] = "nnv",     [42] = "nnv"};

struct bytes {
	const uint8_t *at, *end;
	bool big_endian;
};

static inline bool skip(struct bytes *bytes, uint64_t size)
{
	if (size > (uint64_t)(bytes->end - bytes->at))
		return false;
	bytes->at += size;
	return true;
}

static inline bool take(struct bytes *bytes, unsigned size, uint64_t *value)
{
	const uint8_t *first = bytes->at;

	if (!skip(bytes, size))
		return false;
	*value = 0;
	for (unsigned i = 0; i < size; i++)
		*value = *value << 8 | first[bytes->big_endian ? i : size - 1 - i];
	return true;
}

static inline bool take_number(struct bytes *bytes, uint64_t *value)
{
	if (!take(bytes, 1, value))
		return false;
	if (*value != ESCAPE)
		return *value <= sizeof *value && take(bytes, *value, value);
	*value = UINT64_MAX;
	return true;
}

static bool skip_value(struct bytes *bytes)
{
	static const uint8_t fixed_sizes[LAST_VALUE_TYPE + 1] = {
		[1] = 1, [2] = 2, [5] = 1, [6] = 2, [9] = 4, [10] = 8};
	uint64_t type;

	if (!take(bytes, 1, &type) || type == 0 || type > LAST_VALUE_TYPE)
		return false;
	return fixed_sizes[type] ? skip(bytes, fixed_sizes[type]) : take_number(bytes, &type);
}

static bool skip_string(struct bytes *bytes)
{
	return skip(bytes, strnlen((const char *)bytes->at, bytes->end - bytes->at) + 1);
}

static bool fits(struct bytes *bytes, const char *layout)
{
	uint64_t count;

	for (; *layout && *layout != '#' && *layout != '*'; layout++) {
		if (*layout == '?' && bytes->at == bytes->end)
			return true;
		if ((*layout == 'b' && !skip(bytes, 1)) ||
		    (*layout == 'n' && !take_number(bytes, &count)) ||
		    (*layout == 'v' && !skip_value(bytes)) ||
		    (*layout == 's' && !skip_string(bytes)))
			return false;
	}
	if (!*layout)
		return true;
	if (!(*layout == '#' ? take(bytes, 1, &count) : take_number(bytes, &count)) ||
	    count > (uint64_t)(bytes->end - bytes->at))
		return false;
	for (; count > 0; count--)
		if (!fits(bytes, layout + 1))
			return false;
	return true;
}

/* WHOLE means that the record is. */
static inline enum weft_otf2_state skip_record(struct bytes *bytes, enum weft_otf2_file kind,
					       uint8_t type)
{
	uint64_t length;

	if (!take(bytes, 1, &length))
		return WEFT_OTF2_CUT;
	if (kind == WEFT_OTF2_EVENTS && is_bare[type]) {
		if (length > sizeof length)
			return length == ESCAPE ? WEFT_OTF2_WHOLE : WEFT_OTF2_DAMAGED;
		return skip(bytes, length) ? WEFT_OTF2_WHOLE : WEFT_OTF2_CUT;
	}
	if (length == ESCAPE && !take(bytes, sizeof length, &length))
		return WEFT_OTF2_CUT;

	struct bytes fields = *bytes;
	const char *layout = (kind == WEFT_OTF2_EVENTS ? event_layouts : definition_layouts)[type];

	if (!skip(bytes, length))
		return WEFT_OTF2_CUT;
	fields.end = bytes->at;
	if (kind == WEFT_OTF2_LOCAL_DEFINITIONS && type == MAPPING_TABLE)
		layout = "b*";
	return !layout || fits(&fields, layout) ? WEFT_OTF2_WHOLE : WEFT_OTF2_DAMAGED;
}

struct scan {
	enum weft_otf2_file kind;
	struct weft_otf2_extent extent;
	bool seen[256];
	bool goes_on; /* in the next chunk */
};

static enum weft_otf2_state scan_chunk(struct scan *scan, const uint8_t *chunk, size_t size,
				       uint64_t offset)
{
	if (size < CHUNK_HEADER_SIZE)
		return WEFT_OTF2_CUT;
	if (!weft_otf2_is_part((const char *)chunk, size))
		return WEFT_OTF2_DAMAGED;

	struct bytes bytes = {chunk + CHUNK_HEADER_SIZE, chunk + size, chunk[1] == BIG_ENDIAN_MARK};
	const uint8_t *sound = bytes.at;
	const enum weft_otf2_file kind = scan->kind;
	enum weft_otf2_state state = WEFT_OTF2_WHOLE;
	uint64_t records = 0, type;

	for (bool in_event = false; state == WEFT_OTF2_WHOLE;) {
		bool timed =
			kind == WEFT_OTF2_EVENTS && bytes.at < bytes.end && *bytes.at == TIMESTAMP;

		if ((timed && !skip(&bytes, TIMESTAMP_SIZE)) || !take(&bytes, 1, &type)) {
			state = WEFT_OTF2_CUT;
		} else if (type == END_OF_CHUNK || type == END_OF_FILE) {
			scan->goes_on = type == END_OF_CHUNK;
			break;
		} else if (kind == WEFT_OTF2_EVENTS && type <= ATTRIBUTE_LIST) {
			state = type == ATTRIBUTE_LIST && !in_event
					? skip_record(&bytes, kind, type)
					: WEFT_OTF2_DAMAGED;
			in_event = true;
		} else if ((state = skip_record(&bytes, kind, type)) == WEFT_OTF2_WHOLE) {
			scan->seen[type] = true;
			in_event = false;
			sound = bytes.at;
			records++;
		}
	}
	scan->extent.records += records;
	scan->extent.bytes = offset + (sound - chunk);
	return state;
}

static bool scan_file(struct scan *scan, int fd, uint64_t chunk_size)
{
	struct stat file;

	if (fstat(fd, &file) != 0)
		return false;

	uint64_t size = S_ISREG(file.st_mode) ? file.st_size : 0;
	g_autofree uint8_t *chunk = g_malloc(MIN(size, chunk_size));

	scan->goes_on = true;
	for (uint64_t offset = 0; scan->goes_on; offset += chunk_size) {
		size_t part = MIN(chunk_size, size - MIN(offset, size));

		if (!weft_read_at(fd, chunk, part, offset))
			return false;
		scan->goes_on = false;
		scan->extent.state = scan_chunk(scan, chunk, part, offset);
		/* No record reaches beyond its chunk. */
		if (scan->extent.state == WEFT_OTF2_CUT && offset + part < size)
			scan->extent.state = WEFT_OTF2_DAMAGED;
	}
	return true;
}

static bool saw(const struct scan *scan, int first, int last)
{
	return memchr(scan->seen + first, true, last - first + 1);
}

bool weft_otf2_measure(const char *path, enum weft_otf2_file kind, uint64_t chunk_size,
		       struct weft_otf2_extent *extent, GError **error)
{
	struct scan scan = {.kind = kind, .extent.state = WEFT_OTF2_MISSING};
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool done = (fd < 0 ? errno == ENOENT : scan_file(&scan, fd, chunk_size)) ||
		    weft_fail_errno(error, "cannot read %s", path);

	if (fd >= 0)
		close(fd);
	*extent = scan.extent;
	extent->has_calls = scan.seen[ENTER] || scan.seen[CALLING_CONTEXT_ENTER];
	/* A pause bears on the order of its process's messages. */
	extent->has_mpi =
		scan.seen[MEASUREMENT_ON_OFF] || saw(&scan, MPI_SEND, MPI_COLLECTIVE_END) ||
		saw(&scan, NON_BLOCKING_COLLECTIVE_REQUEST, NON_BLOCKING_COLLECTIVE_COMPLETE);
	extent->has_windows = saw(&scan, RMA_WIN_CREATE, RMA_OP_COMPLETE_REMOTE);
	extent->has_mappings = scan.seen[MAPPING_TABLE];
	return done;
}

bool weft_otf2_is_part(const char *head, size_t size)
{
	return size >= 2 && head[0] == CHUNK_HEADER &&
	       (head[1] == LITTLE_ENDIAN_MARK || head[1] == BIG_ENDIAN_MARK);
}

bool weft_otf2_is_anchor(const char *head, size_t size)
{
	return size >= 2 + sizeof "OTF2" && weft_otf2_is_part(head, size) &&
	       memcmp(head + 2, "OTF2", sizeof "OTF2") == 0;
}

static bool skip_strings(struct bytes *bytes, uint64_t count)
{
	while (count > 0 && skip_string(bytes))
		count--;
	return count == 0;
}

const char *weft_otf2_anchor_check(const char *head, size_t size, struct weft_otf2_anchor *anchor)
{
	enum {
		PLAIN = 1,
		SION = 2
	};
	struct bytes bytes = {(const uint8_t *)head, (const uint8_t *)head + size,
			      head[1] == BIG_ENDIAN_MARK};
	uint64_t version, substrate, compression, properties;

	/* Passed over: the sign, the library's versions, two counts and three texts; then, from
	 * the second version on, the trace's id, and from the third, two more counts. */
	if (!skip(&bytes, 7) || !take(&bytes, 1, &version) || !skip(&bytes, 4) ||
	    !take(&bytes, 8, &anchor->event_chunk) || !take(&bytes, 8, &anchor->definition_chunk) ||
	    !take(&bytes, 1, &substrate) || !take(&bytes, 1, &compression) || !skip(&bytes, 16) ||
	    !skip_strings(&bytes, 3) ||
	    (version >= 2 && (!take(&bytes, 4, &properties) ||
			      !skip_strings(&bytes, 2 * properties) || !skip(&bytes, 8))) ||
	    !skip(&bytes, version >= 3 ? 9 : 1))
		return "the anchor file is cut short or damaged";
	if (substrate == SION)
		return "its events are in SIONlib containers, which Weft does not read; record "
		       "with SCOREP_TRACING_USE_SION=false";
	if (substrate != PLAIN || compression != PLAIN)
		return "its files are compressed or absent, which OTF2 no longer supports";
	if (MIN(anchor->event_chunk, anchor->definition_chunk) < LEAST_CHUNK ||
	    MAX(anchor->event_chunk, anchor->definition_chunk) > LARGEST_CHUNK)
		return "the anchor file gives an impossible size for chunks";
	return NULL;
}
