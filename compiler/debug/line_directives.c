// Rebuilds the files that a source says, with #line, that it was pasted together from.
#include "compiler/base/heap.h"
#include "compiler/debug/debug.h"

#include <stdlib.h>
#include <string.h>

// A directive can name any line, and the file would have to be that long.
enum { LAST_LINE = 1 << 20 };

typedef struct Position {
    const char *file;
    unsigned long line;
} Position;

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

// Also takes a preprocessor's `# 12 "file"`.
static bool read_directive(const char *text, Position *position) {
    text = skip_blanks(text);
    if (*text != '#') return false;
    text = skip_blanks(text + 1);
    if (!strncmp(text, "line", strlen("line"))) text = skip_blanks(text + strlen("line"));
    if (*text < '0' || *text > '9') return false;
    char *end;
    position->line = strtoul(text, &end, 10);
    text = skip_blanks(end);
    if (*text == '"') position->file = heap_text(text + 1, strcspn(text + 1, "\"\n"));
    return true;
}

static const char *join_lines(const char *const *lines, size_t count) {
    size_t size = count + 1;
    for (size_t i = 0; i < count; i++) size += strcspn(lines[i], "\n");
    char *text = heap_array(size, 1), *end = text;
    for (size_t i = 0; i < count; i++) end = stpcpy(mempcpy(end, lines[i], strcspn(lines[i], "\n")), "\n");
    return text;
}

const char *unfold_lines(const char *source, const char *source_name, const char *name) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!strncmp(source, byte_order_mark, strlen(byte_order_mark))) source += strlen(byte_order_mark);
    const char **lines = NULL;
    size_t count = 0;
    Position position = {source_name, 1};
    for (const char *line = source; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (read_directive(line, &position)) continue;
        unsigned long number = position.line++;
        if (!number || number > LAST_LINE || strcmp(position.file, name)) continue;
        while (count < number) APPEND(lines, count, "");
        lines[number - 1] = line;
    }
    return count ? join_lines(lines, count) : NULL;
}
