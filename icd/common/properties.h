// Reads the zero-terminated lists of names and values that the creating functions take.
#pragma once

#include "runtime/object/object.h"

typedef struct Property {
    cl_properties name;
    cl_properties allowed_bits;
    cl_properties value; // its default, until the list gives another
    bool is_given;
} Property;

// `list`, which may be NULL, may name each of the `known` properties once. Any fault gets `code`.
// There are at most MAX_PROPERTIES of them.
cl_int read_properties(const void *object, cl_int code, const cl_properties *list, Property *known, size_t known_count,
                       PropertyList *copy);
