// Turns LLVM's list of global constructors into an ordinary kernel that calls them in order. A kernel survives linking
// and storing, and needs nothing special to be compiled and launched.
#include "compiler/program/constructors.h"

#include "compiler/base/heap.h"
#include "compiler/ir/build.h"
#include "compiler/program/portable.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The fields of an entry in the list, which Clang orders by priority.
enum { ENTRY_PRIORITY, ENTRY_FUNCTION };

void gather_constructors(LLVMModuleRef module) {
    Value list = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!list) return;
    ByteSpan bitcode = write_portable(module);
    LLVMContextRef context = LLVMGetModuleContext(module);
    // The hash keeps the kernels of different objects apart when they are linked.
    const char *name =
        heap_format(CONSTRUCTOR_KERNEL_PREFIX "%016" PRIx64, (uint64_t)XXH3_64bits(bitcode.data, bitcode.size));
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
    return strncmp(name_of(function), CONSTRUCTOR_KERNEL_PREFIX, strlen(CONSTRUCTOR_KERNEL_PREFIX)) == 0;
}
