// Translates OpenCL C with Clang. This file chooses Clang's arguments, macros and built-in headers, records which files
// the source includes, and normalises the module that comes back. bridge/clang.cpp runs Clang itself.
#include "compiler/front/source/front_end.h"

#include "compiler/base/embed.h"
#include "compiler/base/heap.h"
#include "compiler/bridge/clang.h"
#include "compiler/front/source/assembly.h"
#include "compiler/front/source/extra_builtins.h"
#include "compiler/program/blocks.h"
#include "compiler/program/constructors.h"
#include "compiler/program/portable.h"
#include "contracts/device_limits.h"
#include "contracts/features.h"

#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Files that exist only in memory have paths that begin like this.
#define IN_MEMORY "/<"
#define BASE_HEADER_PATH IN_MEMORY "built-in>/opencl-c-base.h"
#define AMENDMENTS_PATH IN_MEMORY "built-in>/amendments.h"
#define NULL_HANDLES_PATH IN_MEMORY "built-in>/null-handles.h"
#define EMBEDDED_FOLDER IN_MEMORY "headers>"
#define SOURCE_PATH EMBEDDED_FOLDER "/" SOURCE_NAME

// Clang's opencl-c-base.h, with a prefix. As a system header it draws no warnings, and programs may repeat its
// typedefs. The two macros cancel its declaration of printf, which would keep programs from using that name.
// extra_builtins.c declares printf instead.
EMBED_FILE(base_header,
           "#pragma clang system_header\\n"
           "#pragma push_macro(\\\"printf\\\")\\n#define printf(...) __weft_unused(void)\\n"
           "#pragma push_macro(\\\"format\\\")\\n#define format(...)\\n"
           "#line 1\\n",
           CLANG_HEADER_DIR "/opencl-c-base.h");

// This is included after that header. It restores the two macros, and redefines NAN with the same bits, because Clang's
// definition is not a constant expression.
static const char amendments[] = "#pragma clang system_header\n"
                                 "#pragma pop_macro(\"printf\")\n"
                                 "#pragma pop_macro(\"format\")\n"
                                 "#undef NAN\n"
                                 "#define NAN __builtin_nanf(\"0x3fffff\")\n";

#define NAME(name, ...) #name,
static const char *const extensions_with_macros[] = {WEFT_EXTENSIONS_WITH_MACROS(NAME) WEFT_EXTENSION_FEATURES(NAME)};
static const char *const extensions_without_macros[] = {WEFT_EXTENSIONS_WITHOUT_MACROS(NAME)};
static const char *const features[] = {WEFT_LANGUAGE_FEATURES(NAME)};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the paths are joined from parts
static const char *const fixed_arguments[] = {
    "-triple", "spir64-unknown-unknown", "-x", "cl",
    // Emit IR as for an optimising build, whatever the options, but run no pass: that happens for each kernel, later.
    "-O2", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free",
    // A cast of a real to an integer saturates, as on GPUs. Otherwise Clang would fold `(int)1e20f` to poison.
    "-fno-strict-float-cast-overflow",
    // Kernels cast pointers freely, and other drivers let them.
    "-relaxed-aliasing", "-cl-kernel-arg-info", "-nostdsysteminc", "-nobuiltininc", "-include", BASE_HEADER_PATH,
    "-include", AMENDMENTS_PATH, "-I", EMBEDDED_FOLDER, "--embed-dir=" EMBEDDED_FOLDER, "-ferror-limit", "20",
    "-Wno-invalid-source-encoding", "-Wno-null-character", "-DCL_VERSION_3_1=310", "-D__IMAGE_SUPPORT__",
    "-cl-ext=-all"};
// NOLINTEND(bugprone-suspicious-missing-comma)

static const char *const macros_of_3_1[] = {"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"};

// Most drivers have an older Clang, in which these are warnings.
static const char *const lenient_arguments[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
};

static const char *const handle_arguments[] = {"-include", NULL_HANDLES_PATH};

// valgrind 3.19 cannot read Clang's DWARF 5.
static const char *const line_arguments[] = {"-dwarf-version=4", "-debugger-tuning=gdb",
                                             "-fdebug-prefix-map=" SOURCE_PATH "=" SOURCE_NAME, "-main-file-name",
                                             SOURCE_NAME};
// Ending a variable's lifetime is code of its own, which makes stepping jump back and forth.
static const char *const stepping_arguments[] = {"-disable-lifetime-markers", "-debug-info-macro"};

typedef struct Arguments {
    const char **items;
    size_t count;
} Arguments;

static void add(Arguments *arguments, const char *argument) { APPEND(arguments->items, arguments->count, argument); }

static void add_all(Arguments *arguments, const char *const *items, size_t count) {
    for (size_t i = 0; i < count; i++) add(arguments, items[i]);
}
#define ADD_TABLE(arguments, table) add_all(arguments, table, COUNT_OF(table))

// Clang defines only the macros that it knows, and some only from OpenCL C 2.0 on.
static void add_offered(Arguments *arguments, const Profile *profile, const char *const *names, size_t count,
                        bool has_macros) {
    for (size_t i = 0; i < count; i++) {
        if (!profile_offers(profile, names[i])) continue;
        add(arguments, heap_format("-cl-ext=+%s", names[i]));
        if (has_macros) add(arguments, heap_format("-D%s", names[i]));
    }
}

static void add_extensions(Arguments *arguments, const Translation *translation) {
    const Profile *profile = translation->profile;
    add_offered(arguments, profile, extensions_with_macros, COUNT_OF(extensions_with_macros), true);
    add_offered(arguments, profile, extensions_without_macros, COUNT_OF(extensions_without_macros), false);
    add_offered(arguments, profile, features, COUNT_OF(features), translation->options->standard->version >= 300);
}

// Even an ordinary build has line tables, for the backtrace of a crash or a hang. They hold neither the source nor the
// current folder, so that its binary does not give the text away, and suits any folder.
static void add_debug_arguments(Arguments *arguments, const Translation *translation) {
    bool is_full = translation->options->effects & EFFECT_DEBUG_INFORMATION;
    if (!is_full && !translation->is_thorough && translation->with_names) return;
    ADD_TABLE(arguments, line_arguments);
    add(arguments, is_full ? "-debug-info-kind=standalone" : "-debug-info-kind=line-tables-only");
    if (is_full && translation->is_stepped) ADD_TABLE(arguments, stepping_arguments);
    if (!is_full && !translation->is_thorough) add(arguments, "-gno-column-info");
    bool has_source = is_full || translation->is_under_perf;
    if (has_source) add(arguments, "-gembed-source");
    const char *folder = has_source ? getcwd(NULL, 0) : NULL;
    add(arguments, heap_format("-fdebug-compilation-dir=%s", folder ? folder : "."));
}

static Arguments make_arguments(const Translation *translation) {
    const BuildOptions *options = translation->options;
    const Standard *standard = options->standard;
    Arguments arguments = {0};
    ADD_TABLE(&arguments, fixed_arguments);
    // Clang lacks 3.1, which is 3.0 with features that are always on here. Only its macros differ.
    add(&arguments, standard->version == 310 ? "-cl-std=CL3.0" : standard->option);
    add(&arguments, heap_format("-D__OPENCL_VERSION__=%u", translation->device_version));
    add_extensions(&arguments, translation);
    if (standard->version == 310) ADD_TABLE(&arguments, macros_of_3_1);
    if (standard->version >= 200)
        add(&arguments, heap_format("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=%d", LIMIT_PROGRAM_VARIABLE));
    if (standard->version >= 200) ADD_TABLE(&arguments, handle_arguments);
    if (!(options->effects & EFFECT_STRICT_WARNINGS) && !translation->is_strict)
        ADD_TABLE(&arguments, lenient_arguments);
    add(&arguments,
        options->effects & EFFECT_FREE_CONTRACTION ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=on");
    if (standard->is_cxx)
        add(&arguments, "-fc++-static-destructors=none");
    else if (translation->is_thorough)
        add(&arguments, "-fgnu89-inline");
    add_debug_arguments(&arguments, translation);
    if (translation->keeps_unused_functions) add(&arguments, "-femit-all-decls");
    if (!translation->with_names) add(&arguments, "-discard-value-names");
    add_all(&arguments, options->clang_arguments, options->clang_argument_count);
    add(&arguments, "-I.");
    return arguments;
}

static void look_for_clock(Translation *translation, const char *text, size_t size) {
    static const char *const macros[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (size && memmem(text, size, macros[i], strlen(macros[i]))) translation->reads_clock = true;
}

static void record_file(void *context, const ClangFile *file) {
    Translation *translation = context;
    if (strncmp(file->path, IN_MEMORY, strlen(IN_MEMORY)) == 0) return;
    IncludedFile included = {.path = heap_format("%s", file->path), .exists = file->text != NULL};
    if (included.exists) {
        XXH128_hash_t hash = XXH3_128bits(file->text, file->size);
        included.hash_low = hash.low64;
        included.hash_high = hash.high64;
        look_for_clock(translation, file->text, file->size);
    }
    APPEND(translation->includes, translation->include_count, included);
}

enum { OWN_FILES = 4 };

static ClangFile *make_files(Translation *translation) {
    ClangFile *files = heap_array(OWN_FILES + translation->header_count, sizeof *files);
    files[0] = (ClangFile){BASE_HEADER_PATH, base_header, (size_t)(base_header_end - base_header)};
    files[1] = (ClangFile){AMENDMENTS_PATH, amendments, strlen(amendments)};
    files[2] = (ClangFile){NULL_HANDLES_PATH, null_handles_header, strlen(null_handles_header)};
    files[3] = (ClangFile){SOURCE_PATH, translation->source.data, translation->source.size};
    for (size_t i = 0; i < translation->header_count; i++) {
        const EmbeddedHeader *header = &translation->headers[i];
        const char *path = header->name[0] == '/' ? header->name : heap_format(EMBEDDED_FOLDER "/%s", header->name);
        files[OWN_FILES + i] = (ClangFile){path, header->text.data, header->text.size};
        look_for_clock(translation, header->text.data, header->text.size);
    }
    return files;
}

static bool is_public_and_inline(Value function) {
    if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage) return true;
    return LLVMGetLinkage(function) == LLVMExternalLinkage && !LLVMIsDeclaration(function) &&
           (get_attribute(function, "inlinehint") || get_attribute(function, "alwaysinline"));
}

static void normalise(LLVMModuleRef module) {
    LLVMSetSourceFileName(module, SOURCE_NAME, strlen(SOURCE_NAME));

    // In C, a plain `inline` function needs another definition elsewhere. Authors of kernels expect this one to be
    // enough, in any number of objects.
    FOR_EACH_FUNCTION (function, module)
        if (is_public_and_inline(function) && !is_kernel(function)) LLVMSetLinkage(function, LLVMWeakODRLinkage);

    // Lists such as llvm.used would keep alive what no kernel needs.
    FOR_EACH_LINKED (Value, variable, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
        if (LLVMGetLinkage(variable) == LLVMAppendingLinkage) LLVMDeleteGlobal(variable);
}

static LLVMModuleRef run_clang(LLVMContextRef context, Translation *translation, const char **log) {
    Arguments arguments = make_arguments(translation);
    for (size_t i = 0; i < arguments.count; i++)
        look_for_clock(translation, arguments.items[i], strlen(arguments.items[i]));
    look_for_clock(translation, translation->source.data, translation->source.size);
    ClangRun run = {
        .arguments = arguments.items,
        .argument_count = arguments.count,
        .files = make_files(translation),
        .file_count = OWN_FILES + translation->header_count,
        .source_path = SOURCE_PATH,
        .source_name = SOURCE_NAME,
        .half_needs_pragma = translation->is_strict,
        .find_builtins = translation->is_strict ? find_specified_builtins : find_extra_builtins,
        .on_file = record_file,
        .context = translation,
    };
    return clang_compile(context, &run, log);
}

LLVMModuleRef translate_source(LLVMContextRef context, Translation *translation) {
    const char *log = NULL;
    LLVMModuleRef module = run_clang(context, translation, &log);
    if (translation->log) (void)fputs(log, translation->log);
    if (!module || translation->is_strict) return module;
    if (translation->options->standard->is_cxx) gather_constructors(module);
    normalise(module);
    lower_empty_assembly(module);
    if (translation->options->standard->version >= 200) correct_blocks_and_handles(module);
    record_effects(module, translation->options->effects);
    return module;
}
