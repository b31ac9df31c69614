// Lowers the alignment that accesses claim to 8 bytes. A buffer that was made from the host's own memory need not be
// aligned as OpenCL's vector types are, and an aligned vector instruction would fault on it.
#include "compiler/plain/plain.h"

#include <string.h>

void relax_alignment(Job *job) {
    unsigned align = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (pointer_of(instruction) && !is_atomic(instruction))
                LLVMSetAlignment(instruction, MIN(LLVMGetAlignment(instruction), 8));
            for (unsigned i = 1; i <= 2 && LLVMIsAMemIntrinsic(instruction); i++)
                LLVMRemoveCallSiteEnumAttribute(instruction, i, align);
        }
}
