// Stand-ins for two functions that LLVM's libraries refer to. Defining them here keeps Polly out of weftcl-compiler,
// and lets it run with an older glibc.
#include <llvm/Plugins/PassPlugin.h>

#include <cstdint>
#include <sys/random.h>

// Polly would add 2 MB of code that never runs, and options that are registered at every start.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "none", "", [](llvm::PassBuilder &) {}};
}

// This is the only function for which the program would need glibc 2.36. Ubuntu 22.04 has 2.35.
extern "C" uint32_t arc4random() noexcept {
    uint32_t bits = 0;
    return getrandom(&bits, sizeof bits, 0) == sizeof bits ? bits : 0;
}
