// Debuggers read source from disk. This writes out each file that is not there as it was compiled, from the text
// that the debug information carries, and points the debug information to the copy.
#include "compiler/base/heap.h"
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/debug.h"
#include "contracts/compiler_protocol.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// What users call a program's own text in `break FILE:LINE`.
#define PROGRAM_FILE "program.cl"

typedef struct SourceFile {
    LLVMMetadataRef node;
    const char *folder, *name;
    const char *text; // empty if only a #line directive names the file
} SourceFile;

static bool is_on_disk(const SourceFile *file) {
    const char *path = *file->name == '/' ? file->name : heap_format("%s/%s", file->folder, file->name);
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode)) return false;
    LLVMMemoryBufferRef content;
    return !*file->text || (!LLVMCreateMemoryBufferWithContentsOfFile(path, &content, &(char *){NULL}) &&
                            !strcmp(LLVMGetBufferStart(content), file->text));
}

static const char *find_text(const SourceFile *file, const SourceFile *all, size_t count) {
    const char *text = unfold_lines(file->text, file->name, file->name);
    for (size_t i = 0; !text && i < count; i++) text = unfold_lines(all[i].text, all[i].name, file->name);
    return text;
}

// Another process may be reading the same file. Without it a debugger only lacks the text, so failure is silent.
static void publish(const char *folder, const char *name, const char *text) {
    mkdir(folder, S_IRWXU);
    const char *draft = heap_format("%s/.%d", folder, getpid());
    FILE *file = fopen(draft, "we");
    if (!file) return;
    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) || !is_written || rename(draft, heap_format("%s/%s", folder, name))) unlink(draft);
}

static void place_file(const Job *job, const SourceFile *file, const char *text) {
    const char *name = strcmp(file->name, SOURCE_NAME) ? basename(file->name) : PROGRAM_FILE;
    const char *folder = heap_format("%s/%016" PRIx64, job->options.debug_folder, XXH3_64bits(text, strlen(text)));
    if (*job->options.debug_folder) publish(folder, name, text);
    debug_move_file(file->node, folder, name);
}

void save_sources(Job *job) {
    List nodes = debug_nodes_of_kind(job, LLVMDIFileMetadataKind);
    SourceFile *files = ALLOCATE(&job->arena, SourceFile, nodes.count);
    FOR_EACH (LLVMMetadataRef, node, nodes)
        files[node_index] =
            (SourceFile){node, debug_file_text(LLVMDIFileGetDirectory, node),
                         debug_file_text(LLVMDIFileGetFilename, node), debug_file_text(LLVMDIFileGetSource, node)};
    for (const SourceFile *file = files; file < files + nodes.count; file++) {
        const char *text = is_on_disk(file) ? NULL : find_text(file, files, nodes.count);
        if (text) place_file(job, file, text);
    }
}
