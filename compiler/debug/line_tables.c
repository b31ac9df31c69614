// On the fast path a variable is many lanes in many places, so only the lines are kept. Instructions carry theirs
// through the passes, in functions that have no description, until the last function takes the kernel's.
#include "compiler/bridge/debug_info.h"
#include "compiler/debug/debug.h"

#include <llvm-c/DebugInfo.h>

void keep_line_tables(Job *job) {
    if (has_debug_information(job)) debug_keep_only_lines(job->module);
}

void attach_subprogram(Job *job) {
    if (!job->subprogram) return;
    LLVMSetSubprogram(job->kernel, job->subprogram);
    add_attribute(job->kernel, "uwtable", UNWIND_TABLES_EVERYWHERE);
}
