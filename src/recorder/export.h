/* Compiler attributes shared by the recorder and the probes. */
#pragma once

/* Visible to the probes, which are built with the recorder; not a public interface. */
#define WEFT_EXPORT __attribute__((visibility("default")))
#define WEFT_INLINE static inline __attribute__((always_inline))
#define WEFT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WEFT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
