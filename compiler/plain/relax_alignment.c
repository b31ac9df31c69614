// Keeps the plain executor from faulting on a buffer that uses the host program's own memory. Such memory need not be
// aligned as OpenCL's vector types are, and an aligned vector instruction would fault on it.
//
// Requires: check mode's pass has run, since it records the alignment that the source claims.
// Guarantees: no access but an atomic one claims an alignment above 8 bytes, and no block copy or fill claims any.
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
