// Fuzzes the parser of build options. Whatever the text, Clang must get no option that could load or write a file.
#include "compiler/program/options.h"
#include "compiler/base/heap.h"
#include "tests/system/fuzz/harness/fuzz_target.h"

#include <stdarg.h>

// The compiler never frees. This heap does so after each input, and has no slack in which an overrun could hide.
static void *blocks[1 << 16];
static size_t block_count;

static void *kept(void *block) {
    CHECK(block && block_count < COUNT_OF(blocks));
    return blocks[block_count++] = block;
}

void *heap_array(size_t count, size_t size) { return kept(calloc(count, size)); }

char *heap_text(const char *text, size_t length) { return kept(strndup(text, length)); }

char *heap_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    CHECK(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    return kept(text);
}

void *heap_grow(void *items, size_t count, size_t size) {
    void *grown = heap_array(count + 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

void make_seeds(void) {
    const char *seeds[] = {
        "-cl-std=CL3.0 -cl-fast-relaxed-math -cl-kernel-arg-info -g -O0 -w -Werror -Wno-unused",
        "-D N=3 -DC='\\n' -DS=\\\"a b\\\" -U N -I \"a folder\" -I'another one' -Ione\\ more",
        "-create-library -enable-link-options -cl-no-signed-zeroes",
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++) add_seed(span_of_text(seeds[i]));
}

static bool is_harmless(const char *argument) {
    const char *starts[] = {"-cl-", "-D", "-U", "-I", "-W", "--embed-dir="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (!strncmp(argument, starts[i], strlen(starts[i]))) return true;
    return !strcmp(argument, "-w");
}

static bool parse(const char *text, OptionStage stage, BuildOptions *options) {
    char *reason;
    size_t reason_size;
    FILE *log = open_memstream(&reason, &reason_size);
    bool is_accepted = options_parse(text, stage, options, log);
    CHECK(!fclose(log) && is_accepted == !strstr(reason, "error: "));
    free(reason);
    for (size_t i = 0; is_accepted && i < options->clang_argument_count; i++) {
        const char *argument = options->clang_arguments[i];
        CHECK(is_harmless(argument));
        if (!argument[2] && strchr("DUI", argument[1])) CHECK(++i < options->clang_argument_count);
    }
    return is_accepted;
}

static void try_as_quoted_path(const char *path) {
    char *text = heap_array(2 * strlen(path) + sizeof "-I \"\"", 1), *end = stpcpy(text, "-I \"");
    for (const char *letter = path; *letter; letter++) {
        if (*letter == '"' || *letter == '\\') *end++ = '\\';
        *end++ = *letter;
    }
    *end = '"';
    BuildOptions options;
    CHECK(parse(text, STAGE_COMPILE, &options));
    CHECK(options.clang_argument_count == 3 && !strcmp(options.clang_arguments[1], path));
    CHECK(!strcmp(options.clang_arguments[2], heap_format("--embed-dir=%s", path)));
}

void try_input(ByteSpan input) {
    const char *text = heap_text(input.data, input.size);
    BuildOptions options;
    parse(text, STAGE_COMPILE, &options);
    parse(text, STAGE_LINK, &options);
    try_as_quoted_path(text);
    while (block_count) free(blocks[--block_count]);
}
