add_library(weft_analysis STATIC calls.c census.c members.c misuse.c names.c profile.c
            selection.c units.c check/check.c check/collectives.c check/digests.c check/messages.c
            check/references.c check/tracks.c window/search.c window/sweep.c window/times.c
            window/totals.c window/traffic.c)
target_link_libraries(weft_analysis PUBLIC weft_archive weft_text PkgConfig::GLIB PRIVATE weft_journal)
