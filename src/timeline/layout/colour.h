/* Default colours, as 0xRRGGBB. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each has its own hues. A column stacks them in this order, from the bottom. */
enum weft_family {
	WEFT_FAMILY_POINT_TO_POINT,
	WEFT_FAMILY_WAIT,
	WEFT_FAMILY_COLLECTIVE,
	WEFT_FAMILY_SET_UP,
	WEFT_FAMILY_USER,
};

/* Goes by the name alone, so that MPI calls are known in traces of any format. */
enum weft_family weft_family_of(const char *name);

/* Whether a name is common enough to have a colour set aside for it. */
bool weft_colour_is_reserved(const char *name);

/* The colour that a name has unless another name took it. */
uint32_t weft_colour_preferred(const char *name);

/* The preferred colour, or another of the family, or any other, that stands apart from `taken`. */
uint32_t weft_colour_choose(const char *name, const uint32_t *taken, uint32_t count);

/* How far apart two colours look to a reader with or without red-green colour blindness,
 * whichever is less. Black to white is 1. */
double weft_colour_distance(uint32_t first, uint32_t second);

bool weft_colour_is_dark(uint32_t colour);

/* `share` of the first, and the rest of the second. */
uint32_t weft_colour_mix(uint32_t first, uint32_t second, double share);
