#include "formats/otf2/format.h"

#include "formats/otf2/framing.h"

/* The other files of an archive are taken too, to tell the user which one to open. */
static bool recognise(const struct weft_input *input)
{
	return weft_otf2_is_anchor(input->head, input->head_size) ||
	       (weft_otf2_is_part(input->head, input->head_size) &&
		(g_str_has_suffix(input->path, ".def") || g_str_has_suffix(input->path, ".evt")));
}

const struct weft_file_format weft_otf2_format = {.name = "otf2",
						  .ending = WEFT_OTF2_ENDING,
						  .has_many_files = true,
						  .recognise = recognise,
						  .read = weft_otf2_read,
						  .write = weft_otf2_write};
