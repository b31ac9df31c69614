// Gives the build options in WEFTCL_BUILD_OPTIONS, with which a user adds options to a host program that cannot be
// changed.
#pragma once

// NULL if there are none.
const char *added_options(void);

// A program's own options, or NULL, followed by the added ones. The caller frees the result. NULL without memory.
char *with_added_options(const char *own);
