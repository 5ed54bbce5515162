#include "formats/native.h"

#include "archive/io.h"
#include "archive/store.h"

static bool recognise(const struct weft_input *input)
{
	const size_t size = sizeof((struct weft_file_header){0}.magic);

	return input->head_size >= size && memcmp(input->head, WEFT_ARCHIVE_MAGIC, size) == 0;
}

static bool write_copy(struct weft_export *export, GError **error)
{
	const struct weft_store *store = export->archive->store;

	if (!weft_archive_verify(export->archive, error))
		return false;
	for (uint64_t offset = 0; offset < store->size; offset += WEFT_SINK_PIECE) {
		size_t size = MIN(WEFT_SINK_PIECE, store->size - offset);

		if (!weft_read_at(store->fd, weft_encode_room(export->sink->out, size), size,
				  offset))
			return weft_fail_errno(error, "cannot read %s", store->path);
		weft_sink_drain(export->sink);
	}
	return true;
}

const struct weft_file_format weft_native_format = {
	.name = "weft", .ending = ".weft", .recognise = recognise, .write = write_copy};
