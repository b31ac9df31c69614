// Supplies Clang with the declarations of OpenCL's built-ins on demand, in such a way that a program may use their
// names for its own functions and variables. Only the bridge's C++ includes this header.
#pragma once

#include "compiler/bridge/clang_declarations.h"

#include <clang/Sema/ExternalSemaSource.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

// Clang asks this source about each name that it cannot find. Built-ins are in no scope, so they never conflict with
// what the program declares.
class BuiltinSource final : public clang::ExternalSemaSource {
  public:
    using Finder = ClangDeclarations (*)(const char *name);
    BuiltinSource(clang::Sema &sema, Finder find_builtins);

    bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override;

    // Gives the built-in declarations of this name, if there are any. The array is valid until the next call.
    llvm::ArrayRef<clang::NamedDecl *> declarations(clang::IdentifierInfo *name, clang::SourceLocation place);

    // C++ finds `::name` only among the members of the translation unit, so this puts the built-ins there.
    void add_to_global_namespace(clang::IdentifierInfo *name, clang::SourceLocation place);

    // Records that the program has declared a function with a built-in's name and type. If it never defines that
    // function, mark_declarations gives the module's declaration ANNOTATION_SAME_AS_BUILTIN.
    void note_same_type(const clang::FunctionDecl *own, const clang::NamedDecl *builtin) { same_types[own] = builtin; }
    void mark_declarations(llvm::Module &module) const;

  private:
    clang::Sema &sema;
    Finder find_builtins;
    llvm::DenseMap<clang::IdentifierInfo *, llvm::SmallVector<clang::NamedDecl *, 0>> known;
    llvm::DenseMap<clang::IdentifierInfo *, unsigned>
        intrinsic_ids; // of the built-ins that Clang expands, like read_pipe
    llvm::DenseMap<const clang::FunctionDecl *, const clang::NamedDecl *> same_types;
};
