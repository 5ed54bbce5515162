/* I/O, as attributes of its calls. */
#include "formats/otf2/reader/stream.h"

#define UNUSED G_GNUC_UNUSED
#define ARRIVE weft_otf2_arrive(data, time, list)

struct operation {
	uint64_t id;
	uint32_t handle;
	OTF2_IoOperationMode mode;
	struct weft_otf2_subject subject;
};

static void add_path(struct weft_otf2_stream *stream, enum weft_otf2_table table, uint32_t id)
{
	const struct weft_otf2_handle *handle = weft_otf2_look_up(stream, table, id);

	if (handle)
		weft_otf2_add_detail(stream, WEFT_OTF2_FILE, handle->path);
}

static OTF2_CallbackCode touch(struct weft_otf2_stream *stream, const char *name,
			       enum weft_otf2_table table, uint32_t id)
{
	if (!weft_otf2_call_has(stream, WEFT_OTF2_ON_FILE)) {
		add_path(stream, table, id);
		weft_otf2_report(stream, name, WEFT_OTF2_ON_FILE);
	}
	return weft_otf2_done(stream);
}

#define TOUCH(callback, name, ...)                                                                 \
	WEFT_OTF2_RECORD(callback, uint32_t handle, ##__VA_ARGS__)                                 \
	{                                                                                          \
		return touch(ARRIVE, name, WEFT_OTF2_HANDLES, handle);                             \
	}

TOUCH(on_open, "file open", UNUSED OTF2_IoAccessMode mode, UNUSED OTF2_IoCreationFlag creation,
      UNUSED OTF2_IoStatusFlag status)
TOUCH(on_close, "file close")
TOUCH(on_duplicate, "file duplicate", UNUSED uint32_t copy, UNUSED OTF2_IoStatusFlag status)
TOUCH(on_flags, "file flags", UNUSED OTF2_IoStatusFlag status)
TOUCH(on_file_lock, "file lock", UNUSED OTF2_LockType type)
TOUCH(on_file_try_lock, "file lock attempt", UNUSED OTF2_LockType type)
TOUCH(on_file_unlock, "file unlock", UNUSED OTF2_LockType type)

WEFT_OTF2_RECORD(on_delete, UNUSED OTF2_IoParadigmRef paradigm, uint32_t file)
{
	return touch(ARRIVE, "file delete", WEFT_OTF2_FILES, file);
}

WEFT_OTF2_RECORD(on_seek, uint32_t handle, UNUSED int64_t request, UNUSED OTF2_IoSeekOption whence,
		 uint64_t result)
{
	weft_otf2_add_detail(ARRIVE, WEFT_OTF2_OFFSET, (int64_t)result);
	return touch(data, "file seek", WEFT_OTF2_HANDLES, handle);
}

static guint hash_operation(const void *key)
{
	return weft_otf2_hash_id(key) + ((const struct operation *)key)->handle;
}

static gboolean same_operation(const void *first, const void *second)
{
	const struct operation *a = first, *b = second;

	return a->id == b->id && a->handle == b->handle;
}

WEFT_OTF2_RECORD(on_operation, uint32_t handle, OTF2_IoOperationMode mode,
		 UNUSED OTF2_IoOperationFlag flags, UNUSED uint64_t bytes, uint64_t id)
{
	struct weft_otf2_stream *stream = ARRIVE;
	struct operation operation = {.id = id, .handle = handle, .mode = mode};

	add_path(stream, WEFT_OTF2_HANDLES, handle);
	operation.subject = weft_otf2_report(stream,
					     mode == OTF2_IO_OPERATION_MODE_READ    ? "file read"
					     : mode == OTF2_IO_OPERATION_MODE_WRITE ? "file write"
										    : "file flush",
					     WEFT_OTF2_ON_FILE);
	if (!stream->operations)
		stream->operations =
			g_hash_table_new_full(hash_operation, same_operation, g_free, NULL);
	g_hash_table_add(stream->operations, g_memdup2(&operation, sizeof operation));
	return weft_otf2_done(stream);
}

/* The bytes go to the call that began it. A failure has all ones for them. */
static OTF2_CallbackCode complete(struct weft_otf2_stream *stream, uint32_t handle, uint64_t bytes,
				  uint64_t id)
{
	struct operation wanted = {.id = id, .handle = handle};
	const struct operation *operation =
		stream->operations ? g_hash_table_lookup(stream->operations, &wanted) : NULL;

	if (!operation) {
		stream->flaws[WEFT_OTF2_STRAY_COMPLETION]++;
		return weft_otf2_done(stream);
	}
	if (operation->mode <= OTF2_IO_OPERATION_MODE_WRITE && bytes <= INT64_MAX)
		weft_otf2_add_detail(stream,
				     operation->mode == OTF2_IO_OPERATION_MODE_READ
					     ? WEFT_OTF2_BYTES_READ
					     : WEFT_OTF2_BYTES_WRITTEN,
				     (int64_t)bytes);
	weft_otf2_attach(stream, operation->subject);
	g_hash_table_remove(stream->operations, &wanted);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_complete, uint32_t handle, uint64_t bytes, uint64_t id)
{
	return complete(ARRIVE, handle, bytes, id);
}

WEFT_OTF2_RECORD(on_cancelled, uint32_t handle, uint64_t id)
{
	return complete(ARRIVE, handle, UINT64_MAX, id);
}

void weft_otf2_want_files(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(IoCreateHandle, on_open);
	WEFT_OTF2_ON(IoDestroyHandle, on_close);
	WEFT_OTF2_ON(IoDuplicateHandle, on_duplicate);
	WEFT_OTF2_ON(IoChangeStatusFlags, on_flags);
	WEFT_OTF2_ON(IoAcquireLock, on_file_lock);
	WEFT_OTF2_ON(IoTryLock, on_file_try_lock);
	WEFT_OTF2_ON(IoReleaseLock, on_file_unlock);
	WEFT_OTF2_ON(IoDeleteFile, on_delete);
	WEFT_OTF2_ON(IoSeek, on_seek);
	WEFT_OTF2_ON(IoOperationBegin, on_operation);
	WEFT_OTF2_ON(IoOperationComplete, on_complete);
	WEFT_OTF2_ON(IoOperationCancelled, on_cancelled);
}
