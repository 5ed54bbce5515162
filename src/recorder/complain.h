/* Messages to the user. The caller holds the lock. */
#pragma once

/* Notes which file standard error is. */
void weft_complain_prepare(void);

/* Says "WHAT PATH: CAUSE; CONSEQUENCE", with the cause that errno holds. */
void weft_complain_of_error(const char *what, const char *path, const char *consequence);
