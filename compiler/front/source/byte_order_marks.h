// Clang skips a byte-order mark only at the very start. Hosts join files, and put definitions in front of them.
#pragma once

#include "contracts/compiler_protocol.h"

// The text without its marks, but for those that may be inside a string.
ByteSpan without_byte_order_marks(ByteSpan text);
