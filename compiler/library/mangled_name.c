// Parses just enough of Itanium name mangling to find a function's source name. The parameters' types stay as text.
#include "compiler/library/mangled_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool mangled_name_parse(MangledName *parts, const char *name) {
    if (strncmp(name, "_Z", 2) != 0) return false;
    char *base;
    unsigned long length = strtoul(name + 2, &base, 10);
    if (length == 0 || length > strlen(base)) return false;
    *parts = (MangledName){base, (int)length, base + length};
    return true;
}

bool mangled_name_add_prefix(char result[MANGLED_NAME_LIMIT], const char *prefix, const char *name) {
    MangledName parts;
    return mangled_name_parse(&parts, name) &&
           snprintf(result, MANGLED_NAME_LIMIT, "_Z%zu%s%s", strlen(prefix) + parts.base_length, prefix, parts.base) <
               MANGLED_NAME_LIMIT;
}
