// Runs LLVM's back end and then lld, whose inputs and output stay in memory. An object may leave undefined only the
// functions that the back end calls by itself, such as memcpy. Any other undefined symbol is an error, so a kernel can
// never bind to a symbol of the host program by accident.
#include "compiler/emit/shared_object.h"

#include "compiler/base/heap.h"
#include "compiler/bridge/lld.h"
#include "compiler/bridge/modules.h"
#include "compiler/emit/runtime_object.h"
#include "compiler/emit/stack_size.h"
#include "compiler/ir/ir.h"
#include "contracts/kernel_imports.h"

#include <link.h>
#include <string.h>

// Where an undefined symbol's definition comes from.
typedef enum Provider {
    PROVIDER_NONE = 0,
    PROVIDER_HOST = 1 << 0,    // the driver's loader, or the linker itself
    PROVIDER_RUNTIME = 1 << 1, // compiler/emit/runtime_routines.c
} Provider;

#define IMPORT_NAME(name) #name,

static const struct {
    Provider provider;
    const char *const *names;
} providers[] = {
    {PROVIDER_HOST, (const char *const[]){WEFT_KERNEL_IMPORTS(IMPORT_NAME) "_GLOBAL_OFFSET_TABLE_", NULL}},
    {PROVIDER_RUNTIME,
     (const char *const[]){"__extendhfsf2", "__truncsfhf2", "__truncdfhf2", "__powisf2", "__powidf2", NULL}},
};

const Target *open_target(const char *instruction_set, bool optimise, FILE *log) {
    Target *target = heap_array(1, sizeof *target);
    if (target_open(target, instruction_set, optimise)) return target;
    (void)fprintf(log, "error: unknown instruction set '%s'\n", instruction_set);
    return NULL;
}

ByteSpan generate_code(const Target *target, LLVMModuleRef module, LLVMCodeGenFileType type, FILE *log) {
    LLVMMemoryBufferRef code = bridge_generate_code(target->machine, module, type, target->omissions);
    if (code) return (ByteSpan){LLVMGetBufferStart(code), LLVMGetBufferSize(code)};
    (void)fprintf(log, "error: LLVM cannot generate code for %s\n", target->triple);
    return (ByteSpan){0};
}

static Provider provider_of(const char *name) {
    for (size_t i = 0; i < sizeof providers / sizeof *providers; i++)
        for (const char *const *known = providers[i].names; *known; known++)
            if (strcmp(name, *known) == 0) return providers[i].provider;
    return PROVIDER_NONE;
}

// Adds the Provider of each undefined symbol to `*needed`. False if a symbol has none.
static bool find_providers(ByteSpan object, unsigned *needed, FILE *log) {
    const char *bytes = object.data;
    const ElfW(Ehdr) *header = object.data;
    const ElfW(Shdr) *sections = (const void *)(bytes + header->e_shoff);
    bool found_all = true;
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB) continue;
        const ElfW(Sym) *symbols = (const void *)(bytes + section->sh_offset);
        for (size_t i = 1; i < section->sh_size / sizeof *symbols; i++) {
            if (symbols[i].st_shndx != SHN_UNDEF) continue;
            const char *name = bytes + sections[section->sh_link].sh_offset + symbols[i].st_name;
            *needed |= provider_of(name);
            if (provider_of(name) != PROVIDER_NONE) continue;
            (void)fprintf(log, "error: the kernel's code needs '%s', which nothing defines\n", name);
            found_all = false;
        }
    }
    return found_all;
}

ByteSpan link_shared_object(ByteSpan object, FILE *log) {
    // Few segments make loading quick. The driver needs the emitted relocations to move debug information for gdb.
    static const char *const fixed[] = {
        "ld.lld",         "-shared",          "-Bsymbolic",     "--emit-relocs", "-znorelro", "-znoexecstack",
        "--no-rosegment", "--hash-style=gnu", "--eh-frame-hdr", "--threads=1",   "-O0"};
    unsigned needed = 0;
    if (!find_providers(object, &needed, log)) return (ByteSpan){0};

    const char **arguments = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) APPEND(arguments, count, fixed[i]);
    const LinkerFile inputs[] = {{"kernel.o", object.data, object.size}, runtime_object()};
    APPEND(arguments, count, inputs[0].name);
    if (needed & PROVIDER_RUNTIME) APPEND(arguments, count, inputs[1].name);
    LinkerFile output = lld_link(arguments, count, inputs, sizeof inputs / sizeof *inputs, log);
    return (ByteSpan){output.data, output.size};
}

// A program may define its own `memset` or `floorf`. It gets another name, so that the back end's calls do not reach
// it.
static void rename_definition(Value value) {
    if (!value || LLVMIsDeclaration(value)) return;
    const char *name = heap_format("%s.own", name_of(value));
    LLVMSetValueName2(value, name, strlen(name));
}

static void rename_clashing_definitions(LLVMModuleRef module) {
    for (size_t i = 0; i < sizeof providers / sizeof *providers; i++)
        for (const char *const *name = providers[i].names; *name; name++) {
            rename_definition(LLVMGetNamedFunction(module, *name));
            rename_definition(LLVMGetNamedGlobal(module, *name));
        }
}

ByteSpan make_shared_object(const Target *target, LLVMModuleRef module, FILE *log) {
    rename_clashing_definitions(module);
    request_stack_sizes(target->machine);
    ByteSpan object = generate_code(target, module, LLVMObjectFile, log);
    if (object.data) record_stack_size((void *)object.data);
    return object.data ? link_shared_object(object, log) : object;
}
