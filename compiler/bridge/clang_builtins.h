// C++: supplies Clang with the declarations of built-ins, in such a way that a program may reuse their names.
#pragma once

#include "compiler/bridge/clang.h"

#include <clang/Sema/ExternalSemaSource.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

// Clang asks this source about each name that it cannot find. Built-ins are in no scope, so they never conflict with
// what the program declares.
class BuiltinSource final : public clang::ExternalSemaSource {
  public:
    BuiltinSource(clang::Sema &sema, const ClangRun &run);

    bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override;

    // Empty unless the name is a built-in's. The array lasts until the next call.
    llvm::ArrayRef<clang::NamedDecl *> declarations(clang::IdentifierInfo *name, clang::SourceLocation place);

    // C++ finds `::name` only among the members of the translation unit, so this puts the built-ins there.
    void add_to_global_namespace(clang::IdentifierInfo *name, clang::SourceLocation place);

    // Of each such function that is never defined, the module's declaration gets ANNOTATION_SAME_AS_BUILTIN.
    void note_same_type(const clang::FunctionDecl *own, const clang::NamedDecl *builtin) { same_types[own] = builtin; }
    void mark_declarations(llvm::Module &module) const;

  private:
    clang::Sema &sema;
    const ClangRun &run;
    llvm::DenseMap<clang::IdentifierInfo *, llvm::SmallVector<clang::NamedDecl *, 0>> known;
    llvm::DenseMap<clang::IdentifierInfo *, unsigned> intrinsic_ids; // of those that Clang implements, like read_pipe
    llvm::DenseMap<const clang::FunctionDecl *, const clang::NamedDecl *> same_types;
};
