// Finds the parts of a module's debug information.
#include "compiler/base/heap.h"
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/debug.h"

#include <llvm-c/DebugInfo.h>

typedef struct Search {
    Arena *arena;
    LLVMMetadataKind kind;
    List found;
} Search;

static void consider(void *listener, LLVMMetadataRef node) {
    Search *search = listener;
    if (LLVMGetMetadataKind(node) == search->kind) list_add(search->arena, &search->found, node);
}

List debug_nodes_of_kind(Job *job, unsigned kind) {
    Search search = {.arena = &job->arena, .kind = kind};
    if (has_debug_information(job)) debug_list_nodes(job->module, consider, &search);
    return search.found;
}

const char *debug_file_text(const char *(*get)(LLVMMetadataRef, unsigned *), LLVMMetadataRef file) {
    unsigned length = 0;
    const char *text = get(file, &length);
    return heap_text(length ? text : "", length);
}
