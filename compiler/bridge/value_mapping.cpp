// Replaces types throughout a module, and moves definitions between modules. LLVM's ValueMapper does the rewriting for
// both. A global cannot change its type or its module, so each gets a new declaration, to which its body is moved.
#include "compiler/bridge/value_mapping.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace {

const RemapFlags in_place = RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs;

class Retyper final : public ValueMapTypeRemapper {
  public:
    explicit Retyper(LLVMTypeRef (*replace)(LLVMTypeRef)) : replace(replace) {}

    Type *remapType(Type *type) override {
        if (Type *known = replacements.lookup(type)) return known;
        Type *replacement = unwrap(replace(wrap(type)));
        if (replacement == type) replacement = with_parts_replaced(type);
        return replacements[type] = replacement;
    }

  private:
    Type *with_parts_replaced(Type *type) {
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes()) parts.push_back(remapType(part));
        if (equal(parts, type->subtypes())) return type;
        if (auto *array = dyn_cast<ArrayType>(type)) return ArrayType::get(parts[0], array->getNumElements());
        if (auto *vector = dyn_cast<VectorType>(type)) return VectorType::get(parts[0], vector->getElementCount());
        if (auto *signature = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), signature->isVarArg());
        if (auto *structure = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, structure->isPacked());
        return type;
    }

    LLVMTypeRef (*replace)(LLVMTypeRef);
    DenseMap<Type *, Type *> replacements;
};

GlobalObject *declare_like(Module &module, const GlobalObject &model, Type *value_type, unsigned space) {
    if (const auto *function = dyn_cast<Function>(&model)) {
        Function *copy = Function::Create(cast<FunctionType>(value_type), GlobalValue::ExternalLinkage, space,
                                          model.getName(), &module);
        copy->copyAttributesFrom(function);
        return copy;
    }
    const auto &variable = cast<GlobalVariable>(model);
    auto *copy = new GlobalVariable(module, value_type, variable.isConstant(), GlobalValue::ExternalLinkage, nullptr,
                                    model.getName(), nullptr, GlobalValue::NotThreadLocal, space);
    copy->copyAttributesFrom(&variable);
    return copy;
}

// Replaces a declaration of the wrong type, in its place among the module's functions.
Function *redeclare(Function &wrong, const Function &model) {
    Function *right = Function::Create(model.getFunctionType(), GlobalValue::ExternalLinkage);
    wrong.getParent()->getFunctionList().insert(wrong.getIterator(), right);
    right->takeName(&wrong);
    wrong.replaceAllUsesWith(right);
    wrong.eraseFromParent();
    return right;
}

void move_definition(GlobalObject &from, GlobalObject &to) {
    to.setLinkage(from.getLinkage());
    if (auto *variable = dyn_cast<GlobalVariable>(&from)) {
        if (variable->hasInitializer()) cast<GlobalVariable>(to).replaceInitializer(variable->getInitializer());
        variable->setInitializer(nullptr);
        return;
    }
    auto &source = cast<Function>(from);
    auto &target = cast<Function>(to);
    target.setAttributes(source.getAttributes());
    target.stealArgumentListFrom(source);
    target.splice(target.end(), &source);
}

void remap(GlobalObject &global, ValueMapper &mapper) {
    if (auto *function = dyn_cast<Function>(&global)) {
        mapper.remapFunction(*function);
    } else if (auto &variable = cast<GlobalVariable>(global); variable.hasInitializer()) {
        variable.replaceInitializer(mapper.mapConstant(*variable.getInitializer()));
    }
}

// Maps each global to the one of the same name in another module, and declares it there if it is missing.
class Declarer final : public ValueMaterializer {
  public:
    explicit Declarer(Module &module) : module(module) {}

    Value *materialize(Value *value) override {
        auto *global = dyn_cast<GlobalObject>(value);
        if (!global) return nullptr;
        if (GlobalValue *existing = module.getNamedValue(global->getName())) return existing;
        return declare_like(module, *global, global->getValueType(), global->getAddressSpace());
    }

  private:
    Module &module;
};

} // namespace

void bridge_retype(LLVMModuleRef module_ref, LLVMTypeRef (*replace)(LLVMTypeRef type)) {
    Module &module = *unwrap(module_ref);
    Retyper types(replace);
    SmallVector<GlobalObject *> outdated;
    for (GlobalObject &global : module.global_objects())
        if (types.remapType(global.getValueType()) != global.getValueType() ||
            types.remapType(global.getType()) != global.getType())
            outdated.push_back(&global);

    ValueToValueMapTy values;
    for (GlobalObject *old : outdated) {
        GlobalObject *fresh = declare_like(module, *old, types.remapType(old->getValueType()),
                                           types.remapType(old->getType())->getPointerAddressSpace());
        fresh->takeName(old);
        fresh->copyMetadata(old, 0);
        move_definition(*old, *fresh);
        values[old] = fresh;
    }
    ValueMapper mapper(values, in_place, &types);
    for (GlobalObject &global : module.global_objects())
        if (!is_contained(outdated, &global)) remap(global, mapper);
    values.clear();
    for (GlobalObject *old : outdated) {
        old->removeDeadConstantUsers();
        old->eraseFromParent();
    }
}

LLVMValueRef bridge_move_definition(LLVMModuleRef destination, LLVMValueRef source_ref) {
    auto &source = *unwrap<GlobalObject>(source_ref);
    if (errorToBool(source.materialize())) return nullptr;
    Declarer declarer(*unwrap(destination));
    auto *target = cast<GlobalObject>(declarer.materialize(&source));
    if (isa<Function>(source) && target->getValueType() != source.getValueType())
        target = redeclare(cast<Function>(*target), cast<Function>(source));
    move_definition(source, *target);
    ValueToValueMapTy values;
    ValueMapper mapper(values, in_place, nullptr, &declarer);
    remap(*target, mapper);
    return wrap(target);
}
