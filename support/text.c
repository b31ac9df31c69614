// Replaces control characters and malformed UTF-8 in text. It decodes UTF-8 itself, as RFC 3629 defines it, because the
// C library's decoder would follow the host program's locale.
#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>

// The length of the character at `text`, or 0 if it is malformed or a control character.
static int printable_length(const unsigned char *text) {
    // The lowest code for each length. Lower ones are control characters or overlong encodings.
    static const uint32_t least_code[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80) {
        bool is_space = *text == '\t' || *text == '\n' || (*text == '\r' && text[1] == '\n');
        return is_space || (*text >= ' ' && *text != 0x7f);
    }
    if (*text < 0xc0 || *text >= 0xf8) return 0;
    int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & 0x7f >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_code[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void text_make_printable(char *text) {
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length)
            text += length;
        else
            *text++ = '?';
    }
}
