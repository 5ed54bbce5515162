/* MPE names colours as X11 does, and Jumpshot ignores what follows a colon. Weft puts there the
 * exact colour, where X11 has no name for it, or says that any will do. */
#pragma once

#include "formats/clog2/layout.h"

/* 0xRRGGBB, or WEFT_NONE. */
uint32_t weft_clog2_parse_colour(const char *name);

/* `turn` varies the colours that stand in for WEFT_NONE. */
void weft_clog2_name_colour(uint32_t colour, uint32_t turn, char name[WEFT_CLOG2_COLOUR_SIZE]);
