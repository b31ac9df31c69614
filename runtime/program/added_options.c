// Appends WEFTCL_BUILD_OPTIONS to a program's own build options. They come last, since of two options that conflict the
// compiler takes the later.
#include "runtime/program/added_options.h"

#include "support/allocate.h"
#include "support/settings.h"

#include <string.h>

const char *added_options(void) { return setting_text(SETTING_BUILD_OPTIONS); }

char *with_added_options(const char *own) {
    const char *added = added_options();
    // Replacing one of the program's macros is intended, so it must not fail a build that has -Werror.
    const char *allow_redefinition = strstr(added, "-D") ? "-Wno-macro-redefined " : "";
    // A backslash at the end of the program's options would escape a space, but not a tab.
    return allocate_text("%s\t%s%s", own ? own : "", allow_redefinition, added);
}
