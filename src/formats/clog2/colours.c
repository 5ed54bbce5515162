#include "formats/clog2/colours.h"

#include "archive/model.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define ANY "any"

enum {
	SHADES = 5
};

/* The values of X11's rgb.txt: of the name itself, and of it with 1 to 4 where there are such. */
static const struct {
	const char *name;
	uint32_t shades[SHADES];
} colours[] = {
	{"AliceBlue", {0xf0f8ff}},
	{"AntiqueWhite", {0xfaebd7, 0xffefdb, 0xeedfcc, 0xcdc0b0, 0x8b8378}},
	{"aquamarine", {0x7fffd4, 0x7fffd4, 0x76eec6, 0x66cdaa, 0x458b74}},
	{"azure", {0xf0ffff, 0xf0ffff, 0xe0eeee, 0xc1cdcd, 0x838b8b}},
	{"beige", {0xf5f5dc}},
	{"bisque", {0xffe4c4, 0xffe4c4, 0xeed5b7, 0xcdb79e, 0x8b7d6b}},
	{"black", {0x000000}},
	{"BlanchedAlmond", {0xffebcd}},
	{"blue", {0x0000ff, 0x0000ff, 0x0000ee, 0x0000cd, 0x00008b}},
	{"BlueViolet", {0x8a2be2}},
	{"brown", {0xa52a2a, 0xff4040, 0xee3b3b, 0xcd3333, 0x8b2323}},
	{"burlywood", {0xdeb887, 0xffd39b, 0xeec591, 0xcdaa7d, 0x8b7355}},
	{"CadetBlue", {0x5f9ea0, 0x98f5ff, 0x8ee5ee, 0x7ac5cd, 0x53868b}},
	{"chartreuse", {0x7fff00, 0x7fff00, 0x76ee00, 0x66cd00, 0x458b00}},
	{"chocolate", {0xd2691e, 0xff7f24, 0xee7621, 0xcd661d, 0x8b4513}},
	{"coral", {0xff7f50, 0xff7256, 0xee6a50, 0xcd5b45, 0x8b3e2f}},
	{"CornflowerBlue", {0x6495ed}},
	{"cornsilk", {0xfff8dc, 0xfff8dc, 0xeee8cd, 0xcdc8b1, 0x8b8878}},
	{"cyan", {0x00ffff, 0x00ffff, 0x00eeee, 0x00cdcd, 0x008b8b}},
	{"DarkBlue", {0x00008b}},
	{"DarkCyan", {0x008b8b}},
	{"DarkGoldenrod", {0xb8860b, 0xffb90f, 0xeead0e, 0xcd950c, 0x8b6508}},
	{"DarkGray", {0xa9a9a9}},
	{"DarkGreen", {0x006400}},
	{"DarkKhaki", {0xbdb76b}},
	{"DarkMagenta", {0x8b008b}},
	{"DarkOliveGreen", {0x556b2f, 0xcaff70, 0xbcee68, 0xa2cd5a, 0x6e8b3d}},
	{"DarkOrange", {0xff8c00, 0xff7f00, 0xee7600, 0xcd6600, 0x8b4500}},
	{"DarkOrchid", {0x9932cc, 0xbf3eff, 0xb23aee, 0x9a32cd, 0x68228b}},
	{"DarkRed", {0x8b0000}},
	{"DarkSalmon", {0xe9967a}},
	{"DarkSeaGreen", {0x8fbc8f, 0xc1ffc1, 0xb4eeb4, 0x9bcd9b, 0x698b69}},
	{"DarkSlateBlue", {0x483d8b}},
	{"DarkSlateGray", {0x2f4f4f, 0x97ffff, 0x8deeee, 0x79cdcd, 0x528b8b}},
	{"DarkTurquoise", {0x00ced1}},
	{"DarkViolet", {0x9400d3}},
	{"DeepPink", {0xff1493, 0xff1493, 0xee1289, 0xcd1076, 0x8b0a50}},
	{"DeepSkyBlue", {0x00bfff, 0x00bfff, 0x00b2ee, 0x009acd, 0x00688b}},
	{"DimGray", {0x696969}},
	{"DodgerBlue", {0x1e90ff, 0x1e90ff, 0x1c86ee, 0x1874cd, 0x104e8b}},
	{"firebrick", {0xb22222, 0xff3030, 0xee2c2c, 0xcd2626, 0x8b1a1a}},
	{"FloralWhite", {0xfffaf0}},
	{"ForestGreen", {0x228b22}},
	{"gainsboro", {0xdcdcdc}},
	{"GhostWhite", {0xf8f8ff}},
	{"gold", {0xffd700, 0xffd700, 0xeec900, 0xcdad00, 0x8b7500}},
	{"goldenrod", {0xdaa520, 0xffc125, 0xeeb422, 0xcd9b1d, 0x8b6914}},
	{"gray", {0xbebebe}},
	{"green", {0x00ff00, 0x00ff00, 0x00ee00, 0x00cd00, 0x008b00}},
	{"GreenYellow", {0xadff2f}},
	{"honeydew", {0xf0fff0, 0xf0fff0, 0xe0eee0, 0xc1cdc1, 0x838b83}},
	{"HotPink", {0xff69b4, 0xff6eb4, 0xee6aa7, 0xcd6090, 0x8b3a62}},
	{"IndianRed", {0xcd5c5c, 0xff6a6a, 0xee6363, 0xcd5555, 0x8b3a3a}},
	{"ivory", {0xfffff0, 0xfffff0, 0xeeeee0, 0xcdcdc1, 0x8b8b83}},
	{"khaki", {0xf0e68c, 0xfff68f, 0xeee685, 0xcdc673, 0x8b864e}},
	{"lavender", {0xe6e6fa}},
	{"LavenderBlush", {0xfff0f5, 0xfff0f5, 0xeee0e5, 0xcdc1c5, 0x8b8386}},
	{"LawnGreen", {0x7cfc00}},
	{"LemonChiffon", {0xfffacd, 0xfffacd, 0xeee9bf, 0xcdc9a5, 0x8b8970}},
	{"LightBlue", {0xadd8e6, 0xbfefff, 0xb2dfee, 0x9ac0cd, 0x68838b}},
	{"LightCoral", {0xf08080}},
	{"LightCyan", {0xe0ffff, 0xe0ffff, 0xd1eeee, 0xb4cdcd, 0x7a8b8b}},
	{"LightGoldenrod", {0xeedd82, 0xffec8b, 0xeedc82, 0xcdbe70, 0x8b814c}},
	{"LightGoldenrodYellow", {0xfafad2}},
	{"LightGray", {0xd3d3d3}},
	{"LightGreen", {0x90ee90}},
	{"LightPink", {0xffb6c1, 0xffaeb9, 0xeea2ad, 0xcd8c95, 0x8b5f65}},
	{"LightSalmon", {0xffa07a, 0xffa07a, 0xee9572, 0xcd8162, 0x8b5742}},
	{"LightSeaGreen", {0x20b2aa}},
	{"LightSkyBlue", {0x87cefa, 0xb0e2ff, 0xa4d3ee, 0x8db6cd, 0x607b8b}},
	{"LightSlateBlue", {0x8470ff}},
	{"LightSlateGray", {0x778899}},
	{"LightSteelBlue", {0xb0c4de, 0xcae1ff, 0xbcd2ee, 0xa2b5cd, 0x6e7b8b}},
	{"LightYellow", {0xffffe0, 0xffffe0, 0xeeeed1, 0xcdcdb4, 0x8b8b7a}},
	{"LimeGreen", {0x32cd32}},
	{"linen", {0xfaf0e6}},
	{"magenta", {0xff00ff, 0xff00ff, 0xee00ee, 0xcd00cd, 0x8b008b}},
	{"maroon", {0xb03060, 0xff34b3, 0xee30a7, 0xcd2990, 0x8b1c62}},
	{"MediumAquamarine", {0x66cdaa}},
	{"MediumBlue", {0x0000cd}},
	{"MediumOrchid", {0xba55d3, 0xe066ff, 0xd15fee, 0xb452cd, 0x7a378b}},
	{"MediumPurple", {0x9370db, 0xab82ff, 0x9f79ee, 0x8968cd, 0x5d478b}},
	{"MediumSeaGreen", {0x3cb371}},
	{"MediumSlateBlue", {0x7b68ee}},
	{"MediumSpringGreen", {0x00fa9a}},
	{"MediumTurquoise", {0x48d1cc}},
	{"MediumVioletRed", {0xc71585}},
	{"MidnightBlue", {0x191970}},
	{"MintCream", {0xf5fffa}},
	{"MistyRose", {0xffe4e1, 0xffe4e1, 0xeed5d2, 0xcdb7b5, 0x8b7d7b}},
	{"moccasin", {0xffe4b5}},
	{"NavajoWhite", {0xffdead, 0xffdead, 0xeecfa1, 0xcdb38b, 0x8b795e}},
	{"navy", {0x000080}},
	{"NavyBlue", {0x000080}},
	{"OldLace", {0xfdf5e6}},
	{"OliveDrab", {0x6b8e23, 0xc0ff3e, 0xb3ee3a, 0x9acd32, 0x698b22}},
	{"orange", {0xffa500, 0xffa500, 0xee9a00, 0xcd8500, 0x8b5a00}},
	{"OrangeRed", {0xff4500, 0xff4500, 0xee4000, 0xcd3700, 0x8b2500}},
	{"orchid", {0xda70d6, 0xff83fa, 0xee7ae9, 0xcd69c9, 0x8b4789}},
	{"PaleGoldenrod", {0xeee8aa}},
	{"PaleGreen", {0x98fb98, 0x9aff9a, 0x90ee90, 0x7ccd7c, 0x548b54}},
	{"PaleTurquoise", {0xafeeee, 0xbbffff, 0xaeeeee, 0x96cdcd, 0x668b8b}},
	{"PaleVioletRed", {0xdb7093, 0xff82ab, 0xee799f, 0xcd6889, 0x8b475d}},
	{"PapayaWhip", {0xffefd5}},
	{"PeachPuff", {0xffdab9, 0xffdab9, 0xeecbad, 0xcdaf95, 0x8b7765}},
	{"peru", {0xcd853f}},
	{"pink", {0xffc0cb, 0xffb5c5, 0xeea9b8, 0xcd919e, 0x8b636c}},
	{"plum", {0xdda0dd, 0xffbbff, 0xeeaeee, 0xcd96cd, 0x8b668b}},
	{"PowderBlue", {0xb0e0e6}},
	{"purple", {0xa020f0, 0x9b30ff, 0x912cee, 0x7d26cd, 0x551a8b}},
	{"red", {0xff0000, 0xff0000, 0xee0000, 0xcd0000, 0x8b0000}},
	{"RosyBrown", {0xbc8f8f, 0xffc1c1, 0xeeb4b4, 0xcd9b9b, 0x8b6969}},
	{"RoyalBlue", {0x4169e1, 0x4876ff, 0x436eee, 0x3a5fcd, 0x27408b}},
	{"SaddleBrown", {0x8b4513}},
	{"salmon", {0xfa8072, 0xff8c69, 0xee8262, 0xcd7054, 0x8b4c39}},
	{"SandyBrown", {0xf4a460}},
	{"SeaGreen", {0x2e8b57, 0x54ff9f, 0x4eee94, 0x43cd80, 0x2e8b57}},
	{"seashell", {0xfff5ee, 0xfff5ee, 0xeee5de, 0xcdc5bf, 0x8b8682}},
	{"sienna", {0xa0522d, 0xff8247, 0xee7942, 0xcd6839, 0x8b4726}},
	{"SkyBlue", {0x87ceeb, 0x87ceff, 0x7ec0ee, 0x6ca6cd, 0x4a708b}},
	{"SlateBlue", {0x6a5acd, 0x836fff, 0x7a67ee, 0x6959cd, 0x473c8b}},
	{"SlateGray", {0x708090, 0xc6e2ff, 0xb9d3ee, 0x9fb6cd, 0x6c7b8b}},
	{"snow", {0xfffafa, 0xfffafa, 0xeee9e9, 0xcdc9c9, 0x8b8989}},
	{"SpringGreen", {0x00ff7f, 0x00ff7f, 0x00ee76, 0x00cd66, 0x008b45}},
	{"SteelBlue", {0x4682b4, 0x63b8ff, 0x5cacee, 0x4f94cd, 0x36648b}},
	{"tan", {0xd2b48c, 0xffa54f, 0xee9a49, 0xcd853f, 0x8b5a2b}},
	{"thistle", {0xd8bfd8, 0xffe1ff, 0xeed2ee, 0xcdb5cd, 0x8b7b8b}},
	{"tomato", {0xff6347, 0xff6347, 0xee5c42, 0xcd4f39, 0x8b3626}},
	{"turquoise", {0x40e0d0, 0x00f5ff, 0x00e5ee, 0x00c5cd, 0x00868b}},
	{"violet", {0xee82ee}},
	{"VioletRed", {0xd02090, 0xff3e96, 0xee3a8c, 0xcd3278, 0x8b2252}},
	{"wheat", {0xf5deb3, 0xffe7ba, 0xeed8ae, 0xcdba96, 0x8b7e66}},
	{"white", {0xffffff}},
	{"WhiteSmoke", {0xf5f5f5}},
	{"yellow", {0xffff00, 0xffff00, 0xeeee00, 0xcdcd00, 0x8b8b00}},
	{"YellowGreen", {0x9acd32}},
};

static uint32_t gray(guint64 percent)
{
	/* X11 rounds two of the halves down. */
	return (uint32_t)((percent * 255 + 50) / 100 - (percent == 50 || percent == 90)) * 0x010101;
}

static uint32_t look_up(const char *name, size_t length)
{
	g_autoptr(GString) plain = g_string_new_len(name, (gssize)length);
	guint64 number = 0;

	g_string_replace(g_string_ascii_down(plain), " ", "", 0);
	g_string_replace(plain, "grey", "gray", 0);

	char *digits = plain->str + strcspn(plain->str, G_CSET_DIGITS);
	bool numbered = *digits;

	if (numbered && !g_ascii_string_to_unsigned(digits, 10, 0, 100, &number, NULL))
		return WEFT_NONE;
	*digits = '\0';
	if (numbered && strcmp(plain->str, "gray") == 0)
		return gray(number);
	for (size_t i = 0; i < G_N_ELEMENTS(colours) && number < SHADES; i++)
		if (g_ascii_strcasecmp(colours[i].name, plain->str) == 0)
			return !numbered || colours[i].shades[number] ? colours[i].shades[number]
								      : WEFT_NONE;
	return WEFT_NONE;
}

uint32_t weft_clog2_parse_colour(const char *name)
{
	size_t length = strcspn(name, ":#");
	const char *rest = name + length + (name[length] != '\0');
	guint64 colour;

	if (strlen(rest) == strlen("rrggbb") &&
	    g_ascii_string_to_unsigned(rest, 16, 0, 0xffffff, &colour, NULL))
		return (uint32_t)colour;
	return strcmp(rest, ANY) == 0 ? WEFT_NONE : look_up(name, length);
}

static int distance(uint32_t a, uint32_t b)
{
	int sum = 0;

	for (int shift = 0; shift < 24; shift += 8) {
		int difference = (int)(a >> shift & 0xff) - (int)(b >> shift & 0xff);

		sum += difference * difference;
	}
	return sum;
}

void weft_clog2_name_colour(uint32_t colour, uint32_t turn, char name[WEFT_CLOG2_COLOUR_SIZE])
{
	static const char *const spare[] = {"SteelBlue", "orange", "SeaGreen", "tomato", "orchid",
					    "gold",      "cyan3",  "sienna",   "pink",   "gray70"};
	const char *nearest = NULL;
	int least = INT_MAX, shade = 0;

	if (colour == WEFT_NONE) {
		g_snprintf(name, WEFT_CLOG2_COLOUR_SIZE, "%s:" ANY,
			   spare[turn % G_N_ELEMENTS(spare)]);
		return;
	}
	for (int n = 0; n < SHADES; n++) {
		for (size_t i = 0; i < G_N_ELEMENTS(colours); i++) {
			int apart = distance(colour, colours[i].shades[n]);
			size_t length = strlen(colours[i].name) + (apart ? strlen("1:rrggbb") : 1);

			if (apart >= least || (n > 0 && !colours[i].shades[n]) ||
			    length >= WEFT_CLOG2_COLOUR_SIZE)
				continue;
			nearest = colours[i].name;
			least = apart;
			shade = n;
		}
	}

	/* A precision of 0 prints nothing for the shade 0. */
	int length = g_snprintf(name, WEFT_CLOG2_COLOUR_SIZE, "%s%.0d", nearest, shade);

	if (least > 0)
		g_snprintf(name + length, WEFT_CLOG2_COLOUR_SIZE - length, ":%06x",
			   colour & 0xffffff);
}
