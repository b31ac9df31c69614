// Runs Clang's front end in this process.
#include "compiler/bridge/clang.h"

#include "compiler/bridge/clang_builtins.h"
#include "compiler/bridge/clang_loops.h"
#include "compiler/bridge/clang_wrap.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace {

// Read once, so that Clang and the observer see the same bytes.
class LoadedFile final : public vfs::File {
  public:
    LoadedFile(vfs::Status facts, std::unique_ptr<MemoryBuffer> content)
        : facts(std::move(facts)), content(std::move(content)) {}
    ErrorOr<vfs::Status> status() override { return facts; }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override {
        return MemoryBuffer::getMemBufferCopy(content->getBuffer(), name);
    }
    std::error_code close() override { return {}; }

  private:
    vfs::Status facts;
    std::unique_ptr<MemoryBuffer> content;
};

class ObservedDisk final : public vfs::ProxyFileSystem {
  public:
    explicit ObservedDisk(const ClangRun &run) : ProxyFileSystem(vfs::getRealFileSystem()), run(run) {}

    ErrorOr<vfs::Status> status(const Twine &path) override {
        auto facts = ProxyFileSystem::status(path);
        if (facts && facts->isDirectory()) return facts;
        // __has_embed asks for no more than this, and its answer depends on the file too.
        auto file = openFileForRead(path);
        return file ? (*file)->status() : file.getError();
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
        auto facts = ProxyFileSystem::status(path);
        // A pipe or a device may never end.
        if (!facts || !facts->isRegularFile()) {
            tell(path, StringRef());
            if (!facts) return facts.getError();
            return std::make_error_code(facts->isDirectory() ? std::errc::is_a_directory : std::errc::not_supported);
        }
        auto content = getUnderlyingFS().getBufferForFile(path, -1, false, /*IsVolatile=*/true);
        if (!content) return content.getError();
        tell(path, (*content)->getBuffer());
        return std::make_unique<LoadedFile>(vfs::Status::copyWithNewSize(*facts, (*content)->getBufferSize()),
                                            std::move(*content));
    }

  private:
    void tell(const Twine &path, StringRef text) const {
        std::string name = path.str();
        ClangFile file = {name.c_str(), text.data(), text.size()};
        run.saw_file(run.observer, &file);
    }

    const ClangRun &run;
};

// The files in memory, over those on the disk. The source is a file and not a bare buffer, on which __has_embed would
// crash, but it goes by a name other than its path.
class Files final : public vfs::OverlayFileSystem {
  public:
    explicit Files(const ClangRun &run) : OverlayFileSystem(makeIntrusiveRefCnt<ObservedDisk>(run)), run(run) {
        auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
        pushOverlay(memory);
        for (const ClangFile &file : ArrayRef(run.files, run.file_count))
            memory->addFile(file.path, 0, MemoryBuffer::getMemBufferCopy({file.text, file.size}, file.path));
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
        auto file = OverlayFileSystem::openFileForRead(path);
        if (!file || path.str() != run.source_path) return file;
        auto facts = vfs::Status::copyWithNewName(*(*file)->status(), run.source_name);
        facts.ExposesExternalVFSPath = true;
        return std::make_unique<LoadedFile>(facts, std::move(*(*file)->getBuffer(path)));
    }

  private:
    const ClangRun &run;
};

// Before OpenCL C 1.2, a literal is a double only after the pragma, by either name.
class OldNameOfDoubles final : public clang::PPCallbacks {
  public:
    explicit OldNameOfDoubles(clang::OpenCLOptions &extensions) : extensions(extensions) {}

    void PragmaOpenCLExtension(clang::SourceLocation, const clang::IdentifierInfo *name, clang::SourceLocation,
                               unsigned is_enabled) override {
        if (name->isStr("cl_amd_fp64")) extensions.enable("cl_khr_fp64", is_enabled);
    }

  private:
    clang::OpenCLOptions &extensions;
};

// Sees each token before the parser does, for the two names whose meaning depends on the token before.
class TokenWatcher {
  public:
    TokenWatcher(clang::Sema &sema, BuiltinSource &builtins) : sema(sema), builtins(builtins) {}

    void operator()(const clang::Token &token) {
        if (token.is(clang::tok::identifier)) {
            clang::IdentifierInfo *name = token.getIdentifierInfo();
            if (previous == clang::tok::coloncolon) builtins.add_to_global_namespace(name, token.getLocation());
            // OpenCL C does not reserve `asm`, so it is a keyword only where it cannot be the program's own name.
            if (name->isStr("asm") && may_start_statement() && sema.IdResolver.decls(name).empty())
                const_cast<clang::Token &>(token).setKind(clang::tok::kw_asm);
        }
        if (!token.isAnnotation()) previous = token.getKind();
    }

  private:
    bool may_start_statement() const {
        using namespace clang::tok;
        return is_contained({semi, l_brace, r_brace, r_paren, colon, kw_else, kw_do}, previous);
    }

    clang::Sema &sema;
    BuiltinSource &builtins;
    clang::tok::TokenKind previous = clang::tok::semi;
};

class Translate final : public clang::EmitLLVMOnlyAction {
  public:
    Translate(LLVMContext *context, const ClangRun &run) : EmitLLVMOnlyAction(context), run(run) {}

  private:
    void ExecuteAction() override {
        clang::CompilerInstance &compiler = getCompilerInstance();
        compiler.createSema(getTranslationUnitKind(), nullptr);
        clang::Sema &sema = compiler.getSema();
        auto builtins = makeIntrusiveRefCnt<BuiltinSource>(sema, run);
        sema.addExternalSource(builtins);
        compiler.getPreprocessor().setTokenWatcher(TokenWatcher(sema, *builtins));

        // A pragma may name exactly the extensions that are on, even those that Clang lacks in this language version.
        clang::OpenCLOptions &extensions = sema.getOpenCLOptions();
        for (const auto &[name, is_on] : compiler.getTarget().getSupportedOpenCLOpts())
            if (name.starts_with("cl_")) extensions.acceptsPragma(name, is_on);
        compiler.getDiagnostics().setSeverity(clang::diag::warn_pragma_unsupported_extension,
                                              clang::diag::Severity::Ignored, {});
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<OldNameOfDoubles>(extensions));

        EmitLLVMOnlyAction::ExecuteAction();
        Module *module = getCodeGenerator()->GetModule();
        if (!module) return;
        builtins->mark_declarations(*module);
        hide_empty_latches(*module);
    }

    const ClangRun &run;
};

} // namespace

// Assembly is written for some other processor, so spir64 takes any name for a register or a class of registers.
WRAP_SYMBOL(_ZNK5clang10TargetInfo14isValidClobberEN4llvm9StringRefE, bool, is_valid_clobber, const clang::TargetInfo *,
            StringRef);
WRAP_SYMBOL(_ZNK5clang10TargetInfo24validateOutputConstraintERNS0_14ConstraintInfoE, bool, validate_output,
            const clang::TargetInfo *, clang::TargetInfo::ConstraintInfo &);

bool wrap_is_valid_clobber(const clang::TargetInfo *, StringRef) { return true; }

bool wrap_validate_output(const clang::TargetInfo *target, clang::TargetInfo::ConstraintInfo &constraint) {
    if (original_validate_output(target, constraint)) return true;
    constraint.setAllowsRegister();
    return original_validate_output(target, constraint);
}

// `half` needs no pragma, so no pragma takes it away either. Some sources begin with `all : disable`.
WRAP_SYMBOL(_ZNK5clang13OpenCLOptions17isAvailableOptionEN4llvm9StringRefERKNS_11LangOptionsE, bool, is_available,
            const clang::OpenCLOptions *, StringRef, const clang::LangOptions &);

bool wrap_is_available(const clang::OpenCLOptions *extensions, StringRef name, const clang::LangOptions &language) {
    return name == "cl_khr_fp16" || original_is_available(extensions, name, language);
}

LLVMModuleRef clang_compile(LLVMContextRef context, const ClangRun *run, const char **log) {
    static std::string messages;
    messages.clear();
    raw_string_ostream stream(messages);
    auto invocation = std::make_shared<clang::CompilerInvocation>();
    clang::DiagnosticOptions early_options;
    clang::TextDiagnosticPrinter early_printer(stream, early_options);
    clang::DiagnosticsEngine early(clang::DiagnosticIDs::create(), early_options, &early_printer, false);
    std::unique_ptr<Module> module;

    if (clang::CompilerInvocation::CreateFromArgs(*invocation, {run->arguments, run->argument_count}, early)) {
        invocation->getFrontendOpts().Inputs = {{run->source_path, clang::Language::OpenCL}};
        clang::CompilerInstance compiler(invocation);
        compiler.setVirtualFileSystem(makeIntrusiveRefCnt<Files>(*run));
        compiler.createDiagnostics(new clang::TextDiagnosticPrinter(stream, compiler.getDiagnosticOpts()));
        compiler.setVerboseOutputStream(stream);
        Translate action(unwrap(context), *run);
        if (compiler.ExecuteAction(action)) module = action.takeModule();
    }
    *log = messages.c_str();
    return wrap(module.release());
}
