/* What Weft adds to the files that it writes, in places that MPE's tools pass over. */
#pragma once

/* Names of constants. With the first, a record's pad is a number that the two ends of a message or
 * of a collective call share. MPE leaves the pads unset. */
#define WEFT_CLOG2_NUMBERED "WEFT_NUMBERED"
#define WEFT_CLOG2_INCOMPLETE "WEFT_INCOMPLETE"
#define WEFT_CLOG2_ZERO "WEFT_ZERO=" /* and the nanoseconds to add to every time */

/* The event of a collective's record. One that begins has the root and the bytes sent, and a
 * weft_pattern and the flags added to its event. One that ends has the instance in the place of the
 * root, and the bytes received. */
enum {
	WEFT_CLOG2_COLLECTIVE_BEGINS = -400,
	WEFT_CLOG2_PATTERN_MASK = 7,
	WEFT_CLOG2_ROOT_ON_SECOND_SIDE = 8,
	WEFT_CLOG2_NO_COMMUNICATOR = 16,
	WEFT_CLOG2_COLLECTIVE_ENDS = -300,
};
