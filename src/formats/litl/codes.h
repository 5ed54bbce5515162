/* The event codes that carry a trace of any other origin in a LiTL file. They mean this only in a
 * process whose first event is the signature. All but the first two are regular events.
 *
 * Texts go before the event that takes them; the comments give them after a semicolon. Ids are the
 * indices of the trace that was written, and an absent one is WEFT_NONE. Each process defines what
 * it uses, so that litl_split leaves files that can be read. */
#pragma once

#define WEFT_LITL_SIGNATURE_TEXT "Weft trace 1"

enum weft_litl_code {
	WEFT_LITL_SIGNATURE = 0x57460000, /* raw */
	WEFT_LITL_TEXT,                   /* raw */
	/* identity, what was added to times, wall time, complete, dropped, open receives, raced
	 * messages, messages left out, clock error; command, filters */
	WEFT_LITL_TRACE,
	WEFT_LITL_WARNING,      /* ; warning */
	WEFT_LITL_LOCATION,     /* id, parent, kind, job, rank, thread, start, end; name, type */
	WEFT_LITL_REGION,       /* id, paradigm, colour; name, type */
	WEFT_LITL_MODULE,       /* id; path, build id */
	WEFT_LITL_SITE,         /* id, module, address, line; function, file */
	WEFT_LITL_PLACE,        /* id, region, site */
	WEFT_LITL_KEY,          /* id, value type, colour; name, unit */
	WEFT_LITL_COMMUNICATOR, /* id, parent, size, other side's size; name */
	WEFT_LITL_MEMBER,       /* communicator, side, rank, location */
	WEFT_LITL_THREAD,       /* location: that of the records which follow */
	WEFT_LITL_TRACK,        /* ; name. A thread's tracks count from 0. */
	WEFT_LITL_TIME_UNIT,    /* ; what was said of the source's */

	WEFT_LITL_ENTER = WEFT_LITL_SIGNATURE + 0x10, /* track, place */
	WEFT_LITL_LEAVE,                              /* track, and flags unless they are 0 */
	WEFT_LITL_FOLDED,                             /* track, place, end, calls, idle */
	WEFT_LITL_MARK,                               /* place */
	WEFT_LITL_SAMPLE,                             /* key, value; or the value */
	WEFT_LITL_ATTRIBUTE, /* as a sample: of the last span, mark or send */
	WEFT_LITL_GAP,       /* end, cause */
	/* number, peer's location, bytes, tag, communicator, region, the span that it lies in, the
	 * other call's span and location, and 1 for a link with attributes */
	WEFT_LITL_SEND,
	WEFT_LITL_RECEIVE, /* the same */
	/* end, instance, bytes sent, bytes received, communicator, region, span, completing span
	 * and location, and WEFT_LITL_ROLE() */
	WEFT_LITL_COLLECTIVE,
	WEFT_LITL_LAST_CODE = WEFT_LITL_SIGNATURE + 0xff,
};

#define WEFT_LITL_ROLE(root, side, pattern) ((uint64_t)(root) << 32 | (side) << 8 | (pattern))
#define WEFT_LITL_IS_CODE(code) ((code) >= WEFT_LITL_SIGNATURE && (code) <= WEFT_LITL_LAST_CODE)
