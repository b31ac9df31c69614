// Turns LLVM's list of constructors into a kernel, which survives linking and needs nothing special to be compiled.
#include "compiler/program/constructors.h"

#include "compiler/base/heap.h"
#include "compiler/ir/build.h"
#include "compiler/program/portable.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Stored binaries hold this name, which no source can spell. A hash follows, so that each object's is its own.
#define KERNEL_PREFIX "weft.construct."

// The fields of an entry in the list, which Clang orders by priority.
enum { ENTRY_PRIORITY, ENTRY_FUNCTION };

void gather_constructors(LLVMModuleRef module) {
    Value list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!list) return;
    ByteSpan bitcode = write_portable(module);
    LLVMContextRef context = LLVMGetModuleContext(module);
    const char *name = heap_format(KERNEL_PREFIX "%016" PRIx64, (uint64_t)XXH3_64bits(bitcode.data, bitcode.size));
    Value kernel = LLVMAddFunction(module, name, LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);

    Builder b = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(context, kernel, ""));
    Value entries = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(entries); i++) {
        Value constructor = LLVMIsAFunction(operand(operand(entries, i), ENTRY_FUNCTION));
        if (!constructor || LLVMCountParams(constructor)) continue;
        LLVMSetFunctionCallConv(constructor, LLVMSPIRFUNCCallConv);
        build_call(b, constructor, NULL);
    }
    LLVMBuildRetVoid(b);
    LLVMDisposeBuilder(b);
}

bool is_constructor_kernel(Value function) {
    return strncmp(name_of(function), KERNEL_PREFIX, strlen(KERNEL_PREFIX)) == 0;
}
