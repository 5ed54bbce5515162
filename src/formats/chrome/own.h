/* The words by which Weft's own files say more than the format can. docs/formats/chrome.md
 * describes them. */
#pragma once

/* The first word of an event's "weft" field. Integers follow. */
#define WEFT_CHROME_OWN_SPAN "span"
#define WEFT_CHROME_OWN_ANCHOR "anchor"
#define WEFT_CHROME_OWN_END "end"
#define WEFT_CHROME_OWN_COLLECTIVE "collective"
#define WEFT_CHROME_OWN_GAP "gap"

/* Arguments that are not attributes. */
#define WEFT_CHROME_OWN_SITE "site"
#define WEFT_CHROME_OWN_REMARK "remark"
/* The object of a link's attributes, which keeps them apart from its tag and bytes. */
#define WEFT_CHROME_OWN_LINK "link"

/* The category of a message that has no name. */
#define WEFT_CHROME_OWN_CATEGORY "weft"
