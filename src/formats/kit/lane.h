/* For spans that run beside those of a location, and may be the same regions at the same time. The
 * tracks of one location share its lifetime, so there a region could take more time than there is.
 */
#pragma once

#include "archive/track_writer.h"

/* Opens a track on a new location under `owner`, with its rank and thread, that lives from `start`.
 */
struct weft_track_writer weft_lane_open(struct weft_builder *builder, uint32_t owner,
					const char *name, int64_t start);

/* Closes the track, which must have had a span. Its location lives until the last one ends. */
void weft_lane_close(struct weft_track_writer *track, int64_t time);
