/* For comparison functions. */
#pragma once

#define WEFT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The first of two orders that tells a difference. */
static inline int weft_then(int first, int second)
{
	return first ? first : second;
}
