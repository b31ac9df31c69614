// Checks a property list against a table of the properties that a call accepts, and reads their values.
#include "icd/common/properties.h"

#include "runtime/object/error.h"

#include <string.h>

cl_int read_properties(const void *object, cl_int code, const cl_properties *list, Property *known, size_t known_count,
                       PropertyList *copy) {
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        cl_properties name = list[length];
        size_t i = 0;
        while (i < known_count && known[i].name != name) i++;
        REQUIRE(i < known_count, object, code, "%#lx is no supported property", name);
        REQUIRE(!known[i].is_given, object, code, "property %#lx is given twice", name);
        known[i].is_given = true;
        known[i].value = list[length + 1];
        REQUIRE(!(known[i].value & ~known[i].allowed_bits), object, code, "%#lx is no valid value for property %#lx",
                known[i].value, name);
    }
    copy->length = list ? length + 1 : 0;
    if (list) memcpy(copy->entries, list, copy->length * sizeof *list);
    return CL_SUCCESS;
}
