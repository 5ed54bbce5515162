#include "table/value.h"

#include "analysis/members.h"

static struct weft_world_rank member_of(const struct weft_archive *archive, union weft_value value)
{
	return weft_member_world_rank(archive, (uint32_t)((uint64_t)value.integer >> 32), 0,
				      (uint32_t)value.integer);
}

void weft_value_encode(GString *out, enum weft_format format, const struct weft_archive *archive,
		       uint32_t key, union weft_value value)
{
	uint32_t type = archive->keys[key].value_type;

	if (type == WEFT_VALUE_REAL) {
		weft_encode_real(out, format, value.real);
	} else if (type == WEFT_VALUE_UNSIGNED) {
		weft_encode_unsigned(out, (uint64_t)value.integer);
	} else if (type != WEFT_VALUE_MEMBER) {
		weft_encode_integer(out, value.integer);
	} else {
		uint32_t rank = member_of(archive, value).rank;

		if (rank == WEFT_NONE)
			weft_encode_literal(out, format == WEFT_FORMAT_JSON ? "null" : "untraced");
		else
			weft_encode_integer(out, rank);
	}
}

uint32_t weft_attribute_job(const struct weft_archive *archive,
			    const struct weft_attribute *attribute)
{
	if (archive->keys[attribute->key].value_type != WEFT_VALUE_MEMBER)
		return 0;

	uint32_t job = member_of(archive, attribute->value).job;

	return job == WEFT_NONE ? 0 : job;
}

char *weft_value_text(const struct weft_archive *archive, struct weft_attribute attribute)
{
	const struct weft_key *key = &archive->keys[attribute.key];
	GString *text = g_string_new(NULL);
	uint32_t job = weft_attribute_job(archive, &attribute);

	if (key->value_type == WEFT_VALUE_TEXT)
		g_string_append(text,
				weft_archive_text(archive, (weft_text)attribute.value.integer));
	else
		weft_value_encode(text, WEFT_FORMAT_TEXT, archive, attribute.key, attribute.value);
	if (job > 0)
		g_string_append_printf(text, " of job %u", job);
	g_string_append_printf(text, "%s%s", key->unit ? " " : "",
			       weft_archive_text(archive, key->unit));
	return g_string_free(text, FALSE);
}
