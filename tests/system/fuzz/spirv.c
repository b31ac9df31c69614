// Fuzzes the rewriting of SPIR-V before it goes to the translator. At that point only its grammar has been checked.
#include "compiler/base/heap.h"
#include "compiler/front/spirv/spirv_rewrite.h"
#include "tests/system/fuzz/harness/fuzz_target.h"

#include <libgen.h>
#include <setjmp.h>

// The compiler's heap lasts for one request, and running out of it is a build log. Here it lasts for one input.
enum { MOST_BLOCKS = 1 << 16, MOST_BYTES = 1 << 20 };

static void *blocks[MOST_BLOCKS];
static size_t block_count;
static bool is_rewriting; // Before that, a jump would leak what SPIRV-Tools holds.
static jmp_buf end_of_request;

void *heap_array(size_t count, size_t size) {
    if (is_rewriting && (block_count == MOST_BLOCKS || count * size > MOST_BYTES)) longjmp(end_of_request, 1);
    return blocks[block_count++] = allocate_array(count, size);
}

// The rewriter formats only its error messages, whose text does not matter here.
char *heap_format(const char *format, ...) { return (char *)format; }

void *heap_grow(void *items, size_t count, size_t size) {
    if (count & (count - 1)) return items;
    void *grown = heap_array(count ? 2 * count : 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

static void add_assembly(const char *path_from_here) {
    static char module[1 << 14];
    char *command =
        allocate_text("spirv-as --target-env spv1.4 -o - '%s/%s'", dirname((char[]){__FILE__}), path_from_here);
    FILE *assembler = popen(command, "re"); // NOLINT(bugprone-command-processor): no outside text
    CHECK(assembler);
    add_seed((ByteSpan){module, fread(module, 1, sizeof module, assembler)});
    CHECK(!pclose(assembler));
    deallocate(command);
}

void make_seeds(void) {
    add_assembly("rewritten.spvasm");
    add_assembly("../../runtime/device_enqueue/relay.spvasm");
}

static void expect_whole_instructions(ByteSpan module) {
    enum { HEADER_WORDS = 5 };
    const uint32_t *word = (const uint32_t *)module.data + HEADER_WORDS;
    const uint32_t *end = (const uint32_t *)module.data + module.size / sizeof *word;
    for (; word < end; word += *word >> SpvWordCountShift) CHECK(*word >> SpvWordCountShift);
    CHECK(word == end);
}

static void rewrite(const SpirvModule *module) {
    CompilerReply listed = {0};
    spirv_list_constants(module, &listed);
    Specialisation *constants = (Specialisation *)listed.constants;
    for (size_t i = 0; i < listed.constant_count; i += 2) constants[i].is_set = true;
    Rewritten rewritten = spirv_rewrite(module, constants, listed.constant_count);
    expect_whole_instructions(rewritten.module);
    for (size_t i = 0; i < rewritten.requirement_count; i++)
        CHECK(strlen(rewritten.requirements[i].kernel) < UINT16_MAX * sizeof(uint32_t));
}

void try_input(ByteSpan input) {
    char log_text[1024] = "";
    FILE *log = fmemopen(log_text, sizeof log_text - 1, "w");
    SpirvModule module;
    bool is_read = spirv_read(input, &module, log);
    (void)fclose(log);
    CHECK(is_read == !*log_text);
    is_rewriting = true;
    if (!setjmp(end_of_request) && is_read) rewrite(&module);
    is_rewriting = false;
    while (block_count) deallocate(blocks[--block_count]);
}
