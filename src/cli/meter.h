/* Shows the progress of long work on standard error, if that is a terminal. */
#pragma once

void weft_meter_start(void);
