// Functions that LLVM refers to, defined here so that the linker does not take them from a costly place.
#include <llvm/Plugins/PassPlugin.h>

#include <cstdint>
#include <sys/random.h>

// Polly is 2 MB of code that never runs, with options that are registered at every start.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "none", "", [](llvm::PassBuilder &) {}};
}

// The one function that would need glibc 2.36. Ubuntu 22.04 has 2.35.
extern "C" uint32_t arc4random() noexcept {
    uint32_t bits = 0;
    return getrandom(&bits, sizeof bits, 0) == sizeof bits ? bits : 0;
}
