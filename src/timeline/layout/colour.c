#include "timeline/layout/colour.h"

#include <math.h>

#define CLEARLY_APART 0.05

enum {
	SHADES = 10
};

/* Blue, orange, purple, grey and green. Within a family, lightness does most of the work, since
 * every reader sees it. */
static const uint32_t shades[][SHADES] = {
	[WEFT_FAMILY_POINT_TO_POINT] = {0x2171b5, 0x6cbcec, 0x143c96, 0x3d97e0, 0xaadcf5, 0x1a56a0,
					0x2aa7b8, 0x0d6b80, 0x7fd3d8, 0x0a2550},
	[WEFT_FAMILY_WAIT] = {0xf0a030, 0xd55e00, 0x9c3410, 0xf7cf6a, 0xe8825a, 0xb8481c, 0x6e2408,
			      0xf5b896, 0xc48410, 0x8a5a14},
	[WEFT_FAMILY_COLLECTIVE] = {0xb5508f, 0x4f1a52, 0xe8a6cc, 0x8f2a5e, 0xa884d0, 0x7446b0,
				    0xd27aa5, 0xcdb8ee, 0x6b2f86, 0xc2366b},
	[WEFT_FAMILY_SET_UP] = {0x9c9c9c, 0x5c5c5c, 0xbdb8b0, 0x7d7870, 0x3a3a3a, 0x8b98a6,
				0x66727f, 0xa89a84, 0x4d463c, 0xb0bcc6},
	[WEFT_FAMILY_USER] = {0x009e73, 0x8fcb6b, 0x1d6b45, 0xe6d84a, 0x66c7a8, 0x7d8f22, 0xbfe3a0,
			      0x0f4a3c, 0xb3b53a, 0x4a9a3c},
};

/* The first shades of each family go to these, in order. */
static const char *const reserved[WEFT_FAMILY_USER + 1][SHADES] = {
	[WEFT_FAMILY_POINT_TO_POINT] = {"send", "irecv", "sendrecv", "isend"},
	[WEFT_FAMILY_WAIT] = {"wait", "recv", "waitall", "waitany"},
	[WEFT_FAMILY_COLLECTIVE] = {"allreduce", "barrier", "bcast", "alltoall", "reduce"},
	[WEFT_FAMILY_SET_UP] = {"init", "finalize"},
};

/* What follows MPI_ or PMPI_, or NULL. */
static const char *mpi_function(const char *name)
{
	if (g_ascii_toupper(*name) == 'P')
		name++;
	return g_ascii_strncasecmp(name, "MPI_", 4) ? NULL : name + 4;
}

enum weft_family weft_family_of(const char *name)
{
	/* The first pattern that matches decides. A blocking receive is a wait. */
	static const struct {
		const char *pattern;
		enum weft_family family;
	} rules[] = {
		{"test_cancelled", WEFT_FAMILY_SET_UP},
		{"*_count*", WEFT_FAMILY_SET_UP},
		{"dist_graph*", WEFT_FAMILY_SET_UP},
		{"*wait*", WEFT_FAMILY_WAIT},
		{"test*", WEFT_FAMILY_WAIT},
		{"*probe", WEFT_FAMILY_WAIT},
		{"recv", WEFT_FAMILY_WAIT},
		{"recv_c", WEFT_FAMILY_WAIT},
		{"mrecv*", WEFT_FAMILY_WAIT},
		{"win_*lock*", WEFT_FAMILY_WAIT},
		{"win_flush*", WEFT_FAMILY_WAIT},
		{"*send*", WEFT_FAMILY_POINT_TO_POINT},
		{"*recv*", WEFT_FAMILY_POINT_TO_POINT},
		{"start*", WEFT_FAMILY_POINT_TO_POINT},
		{"put*", WEFT_FAMILY_POINT_TO_POINT},
		{"rput*", WEFT_FAMILY_POINT_TO_POINT},
		{"get", WEFT_FAMILY_POINT_TO_POINT},
		{"get_c", WEFT_FAMILY_POINT_TO_POINT},
		{"rget*", WEFT_FAMILY_POINT_TO_POINT},
		{"*accumulate*", WEFT_FAMILY_POINT_TO_POINT},
		{"*barrier*", WEFT_FAMILY_COLLECTIVE},
		{"*bcast*", WEFT_FAMILY_COLLECTIVE},
		{"*reduce*", WEFT_FAMILY_COLLECTIVE},
		{"*gather*", WEFT_FAMILY_COLLECTIVE},
		{"*scatter*", WEFT_FAMILY_COLLECTIVE},
		{"*alltoall*", WEFT_FAMILY_COLLECTIVE},
		{"*scan*", WEFT_FAMILY_COLLECTIVE},
		{"win_fence", WEFT_FAMILY_COLLECTIVE},
	};
	const char *function = mpi_function(name);

	if (!function)
		return WEFT_FAMILY_USER;

	g_autofree char *lower = g_ascii_strdown(function, -1);

	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (g_pattern_match_simple(rules[i].pattern, lower))
			return rules[i].family;
	return WEFT_FAMILY_SET_UP;
}

/* Sets `shade` to the name's own, or else to one that is nobody's. */
static bool find_shade(const char *name, enum weft_family family, uint32_t *shade)
{
	uint32_t i = 0;

	for (; reserved[family][i]; i++) {
		*shade = i;
		if (!g_ascii_strcasecmp(mpi_function(name), reserved[family][i]))
			return true;
	}
	*shade = i + g_str_hash(name) % (SHADES - i);
	return false;
}

bool weft_colour_is_reserved(const char *name)
{
	uint32_t shade;

	return find_shade(name, weft_family_of(name), &shade);
}

uint32_t weft_colour_preferred(const char *name)
{
	enum weft_family family = weft_family_of(name);
	uint32_t shade;

	find_shade(name, family, &shade);
	return shades[family][shade];
}

/* Lightness, and the two axes of hue, from channels whose gamma stands in for the eye's. */
struct look {
	double light, red_green, blue_yellow;
};

static struct look look_of(uint32_t colour)
{
	double red = (colour >> 16 & 0xff) / 255.0;
	double green = (colour >> 8 & 0xff) / 255.0;
	double blue = (colour & 0xff) / 255.0;

	return (struct look){
		.light = sqrt(0.25 * red * red + 0.68 * green * green + 0.07 * blue * blue),
		.red_green = red - green,
		.blue_yellow = blue - (0.3 * red + 0.7 * green)};
}

double weft_colour_distance(uint32_t first, uint32_t second)
{
	struct look a = look_of(first);
	struct look b = look_of(second);
	double light = a.light - b.light;
	double blue_yellow = 0.4 * (a.blue_yellow - b.blue_yellow);
	double red_green = 0.08 * (a.red_green - b.red_green);

	return sqrt(light * light + blue_yellow * blue_yellow + red_green * red_green);
}

uint32_t weft_colour_mix(uint32_t first, uint32_t second, double share)
{
	uint32_t mix = 0;

	for (int shift = 0; shift < 24; shift += 8)
		mix |= (uint32_t)lround((first >> shift & 0xff) * share +
					(second >> shift & 0xff) * (1 - share))
		       << shift;
	return mix;
}

bool weft_colour_is_dark(uint32_t colour)
{
	return look_of(colour).light < 0.56;
}

struct choice {
	const uint32_t *taken;
	uint32_t count;
	uint32_t best;
	double clearance; /* of the best */
};

static void consider(struct choice *choice, uint32_t colour)
{
	double clearance = 1;

	for (uint32_t i = 0; i < choice->count && clearance > choice->clearance; i++)
		clearance = fmin(clearance, weft_colour_distance(colour, choice->taken[i]));
	if (clearance > choice->clearance) {
		choice->best = colour;
		choice->clearance = clearance;
	}
}

uint32_t weft_colour_choose(const char *name, const uint32_t *taken, uint32_t count)
{
	static const uint32_t levels[] = {0x48, 0x64, 0x80, 0x9c, 0xb8, 0xd4};
	const uint32_t n = G_N_ELEMENTS(levels);
	const uint32_t *family = shades[weft_family_of(name)];
	struct choice choice = {.taken = taken, .count = count, .clearance = -1};

	consider(&choice, weft_colour_preferred(name));
	if (choice.clearance >= CLEARLY_APART)
		return choice.best;
	for (uint32_t i = 0; i < SHADES; i++)
		consider(&choice, family[i]);
	if (choice.clearance >= CLEARLY_APART / 2)
		return choice.best;
	for (uint32_t i = 0; i < n * n * n; i++)
		consider(&choice, levels[i / n / n] << 16 | levels[i / n % n] << 8 | levels[i % n]);
	return choice.best;
}
