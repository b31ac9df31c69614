// Reads the zero-terminated lists of names and values that the clCreate* functions take.
#pragma once

#include "runtime/object/object.h"

typedef struct Property {
    cl_properties name;
    cl_properties allowed_bits;
    cl_properties value; // its default, until the list gives another
    bool is_given;
} Property;

// Fills in the `known` properties, of which there are at most MAX_PROPERTIES, and keeps the list in `copy`. `list` may
// be NULL, and may name each property once. Any fault in it returns `code`.
cl_int read_properties(const void *object, cl_int code, const cl_properties *list, Property *known, size_t known_count,
                       PropertyList *copy);
