// Turns a module into machine code, without the parts of LLVM's back end that the caller names.
#include "compiler/bridge/back_end.h"

#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

class PassesWithout : public legacy::PassManager {
    const PassInfo *omitted;

  public:
    explicit PassesWithout(const char *name) : omitted(name ? Pass::lookupPassInfo(StringRef(name)) : nullptr) {}

    void add(Pass *pass) override {
        if (omitted && omitted->isPassID(pass->getPassID()))
            delete pass;
        else
            PassManager::add(pass);
    }
};

// Only a subclass may name this method.
struct OpenLowering : TargetLoweringBase {
    using TargetLoweringBase::setTruncStoreAction;
};

void forbid_truncating_stores(const TargetSubtargetInfo &processor) {
    TargetLoweringBase &lowering = *const_cast<TargetLowering *>(processor.getTargetLowering());
    for (MVT value : MVT::integer_fixedlen_vector_valuetypes())
        for (MVT element : {MVT::i8, MVT::i16, MVT::i32})
            if (MVT stored = MVT::getVectorVT(element, value.getVectorNumElements()); stored.isValid())
                (lowering.*&OpenLowering::setTruncStoreAction)(value, stored, TargetLoweringBase::Expand);
}

} // namespace

LLVMMemoryBufferRef bridge_generate_code(LLVMTargetMachineRef machine_handle, LLVMModuleRef module_handle,
                                         LLVMCodeGenFileType type, BackEndOmissions omissions) {
    auto &machine = *reinterpret_cast<TargetMachine *>(machine_handle);
    Module &module = *unwrap(module_handle);
    module.setDataLayout(machine.createDataLayout());
    if (omissions.truncating_stores)
        for (const Function &function : module)
            if (!function.isDeclaration()) forbid_truncating_stores(*machine.getSubtargetImpl(function));

    SmallString<0> code;
    raw_svector_ostream stream(code);
    PassesWithout passes(omissions.pass);
    auto file_type = type == LLVMAssemblyFile ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, file_type)) return nullptr;
    passes.run(module);
    return wrap(MemoryBuffer::getMemBufferCopy(code).release());
}
