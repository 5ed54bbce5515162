/* Weft's annotation API: show a program's own phases, moments and values in its trace.
 *
 * Build with `pkg-config --cflags --libs weft`. Every function is thread-safe, leaves errno alone
 * and does nothing unless the program runs under `weft record`. Names are copied. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && __GNUC__ >= 6 && !defined(__clang__) && !defined(__INTEL_COMPILER) &&     \
	!defined(__NVCOMPILER)
#define WEFT_API __attribute__((visibility("default"), noplt))
#else
#define WEFT_API __attribute__((visibility("default")))
#endif

typedef uint32_t weft_region_t;

/* The same name always gives the same region. Look it up once, outside hot loops. */
WEFT_API weft_region_t weft_region(const char *name);

/* Regions nest, and a thread leaves the regions that it entered. */
WEFT_API void weft_enter(weft_region_t region);
WEFT_API void weft_leave(weft_region_t region);

/* Records an instant on the calling thread. */
WEFT_API void weft_mark(const char *name);

/* Records the value that a counter has from now on. */
WEFT_API void weft_counter(const char *name, double value);

/* Stop and restart recording for the whole process. They do not nest. */
WEFT_API void weft_pause(void);
WEFT_API void weft_resume(void);

#ifdef __cplusplus
}
#endif

#endif
