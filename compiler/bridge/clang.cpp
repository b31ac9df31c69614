// Runs Clang's front end in this process.
#include "compiler/bridge/clang.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace {

std::unique_ptr<MemoryBuffer> copy_of(const ClangFile &file) {
    return MemoryBuffer::getMemBufferCopy(StringRef(file.text, file.size), file.path);
}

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
        if (!facts) tell(path, StringRef());
        return facts;
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
        auto facts = status(path);
        if (!facts) return facts.getError();
        // A pipe or a device may never end.
        if (!facts->isRegularFile()) {
            tell(path, StringRef());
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

IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(const ClangRun &run) {
    auto overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(makeIntrusiveRefCnt<ObservedDisk>(run));
    auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    overlay->pushOverlay(memory);
    for (const ClangFile &file : ArrayRef(run.files, run.file_count)) memory->addFile(file.path, 0, copy_of(file));
    return overlay;
}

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

// A pragma may name exactly the extensions that are on, whether or not Clang knows them in this language version.
class Translate final : public clang::EmitLLVMOnlyAction {
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

    void ExecuteAction() override {
        clang::CompilerInstance &compiler = getCompilerInstance();
        compiler.createSema(getTranslationUnitKind(), nullptr);
        clang::OpenCLOptions &extensions = compiler.getSema().getOpenCLOptions();
        for (const auto &[name, is_on] : compiler.getTarget().getSupportedOpenCLOpts())
            if (name.starts_with("cl_")) extensions.acceptsPragma(name, is_on);
        compiler.getDiagnostics().setSeverity(clang::diag::warn_pragma_unsupported_extension,
                                              clang::diag::Severity::Ignored, {});
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<OldNameOfDoubles>(extensions));
        EmitLLVMOnlyAction::ExecuteAction();
    }
};

} // namespace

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
        auto source = copy_of(run->source);
        invocation->getFrontendOpts().Inputs = {{source->getMemBufferRef(), clang::Language::OpenCL}};
        clang::CompilerInstance compiler(invocation);
        compiler.setVirtualFileSystem(make_file_system(*run));
        compiler.createDiagnostics(new clang::TextDiagnosticPrinter(stream, compiler.getDiagnosticOpts()));
        compiler.setVerboseOutputStream(stream);
        Translate action(unwrap(context));
        if (compiler.ExecuteAction(action)) module = action.takeModule();
    }
    *log = messages.c_str();
    return wrap(module.release());
}
