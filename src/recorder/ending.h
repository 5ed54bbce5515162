/* The orderly ends of a process. Each is safe in a signal handler and in a child of vfork. */
#pragma once

/* Recording goes on afterwards, for later destructors and other threads. */
void weft_ending_exit(void);

/* An exec that succeeds ends the journal; one that fails does not. */
void weft_ending_before_exec(void);
void weft_ending_after_failed_exec(void);
