// Reads captured bytes as numbers, given the name of an argument's type or the format of an image.
#pragma once

#include "runtime/object/opencl.h"

typedef enum ElementKind { ELEMENT_BYTE, ELEMENT_SIGNED, ELEMENT_UNSIGNED, ELEMENT_REAL } ElementKind;

// A scalar, or a vector's component. Anything else, such as a structure, is read as bytes.
typedef struct ElementType {
    ElementKind kind;
    unsigned size;
    unsigned lanes; // of the vector, or 1
} ElementType;

#define BYTE_ELEMENTS ((ElementType){ELEMENT_BYTE, 1, 1})

// For a value of that type, or for what a pointer of that type points to.
ElementType element_type_named(const char *base_type_name);
ElementType element_type_of_image(cl_image_format format);

// A vector of three takes the room of four.
static inline unsigned stored_lanes(ElementType type) { return type.lanes == 3 ? 4 : type.lanes; }

double real_element(ElementType type, const void *bytes);
char *element_text(ElementType type, const void *bytes);
