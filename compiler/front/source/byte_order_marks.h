// Removes UTF-8 byte-order marks from source. Clang skips one only at the very start, but host programs join files
// together and put definitions in front of them.
#pragma once

#include "contracts/compiler_protocol.h"

// Returns the text without its marks, except for those that may be inside a string literal.
ByteSpan without_byte_order_marks(ByteSpan text);
