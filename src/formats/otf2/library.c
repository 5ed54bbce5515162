#include "formats/otf2/library.h"

static _Thread_local char cause[256];

static G_GNUC_PRINTF(6, 0) OTF2_ErrorCode
	keep_cause(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *file,
		   G_GNUC_UNUSED uint64_t line, G_GNUC_UNUSED const char *function,
		   OTF2_ErrorCode code, const char *format, va_list arguments)
{
	if (cause[0] || code == OTF2_WARNING || code == OTF2_DEPRECATED)
		return code;
	/* For an error of the system, the message is only the name of the file. */
	if (!format || !*format || (code >= OTF2_ERROR_E2BIG && code <= OTF2_ERROR_EXDEV))
		g_strlcpy(cause, OTF2_Error_GetDescription(code), sizeof cause);
	else
		g_vsnprintf(cause, sizeof cause, format, arguments);
	if (code == OTF2_ABORT)
		g_printerr("weft: the OTF2 library gave up: %s\n", cause);
	return code;
}

void weft_otf2_listen(void)
{
	static gsize registered;

	if (g_once_init_enter(&registered)) {
		OTF2_Error_RegisterCallback(keep_cause, NULL);
		g_once_init_leave(&registered, 1);
	}
	cause[0] = '\0';
}

bool weft_otf2_has_failed(void)
{
	return cause[0];
}

bool weft_otf2_fail(GError **error, const char *verb, const char *path)
{
	return weft_fail(error, "cannot %s %s: %s", verb, path,
			 cause[0] ? g_strchomp(cause) : "the OTF2 library gave no reason");
}

OTF2_Reader *weft_otf2_open(const char *anchor, GError **error)
{
	weft_otf2_listen();

	OTF2_Reader *reader = OTF2_Reader_Open(anchor);

	if (reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS)
		return reader;
	weft_otf2_fail(error, "read", anchor);
	g_clear_pointer(&reader, OTF2_Reader_Close);
	return NULL;
}
