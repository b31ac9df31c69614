// Copies source text without its UTF-8 byte-order marks. A mark that follows a double quote on its line is kept, since
// it may be part of a string literal.
#include "compiler/front/source/byte_order_marks.h"

#include "compiler/base/heap.h"

#include <string.h>

ByteSpan without_byte_order_marks(ByteSpan text) {
    static const char mark[] = "\xef\xbb\xbf";
    const size_t mark_size = strlen(mark);
    if (!text.size || !memmem(text.data, text.size, mark, mark_size)) return text;

    char *clean = heap_array(text.size, 1), *end = clean;
    bool line_has_quote = false;
    for (const char *at = text.data, *limit = at + text.size; at < limit;) {
        if (!line_has_quote && (size_t)(limit - at) >= mark_size && !memcmp(at, mark, mark_size)) {
            at += mark_size;
            continue;
        }
        line_has_quote = *at == '"' || (line_has_quote && *at != '\n');
        *end++ = *at++;
    }
    return (ByteSpan){clean, (size_t)(end - clean)};
}
