/* Lists of ranks, like "0,2,4-7". Nothing here allocates. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the text is numbers below 2^31 and rising ranges, with commas between them. */
bool weft_rank_list_is_valid(const char *list);
/* The list must be valid. */
bool weft_rank_list_contains(const char *list, uint32_t rank);

/* Reads a number below 2^31 and the blanks around it, and moves past them. -1 if there is none. */
int32_t weft_rank_take(const char **text);
