// The part of clang_loops.cpp that must be called after Clang has emitted a module. The rest of that file, which puts
// each loop's back edge after its whole body, runs by itself. Only the bridge's C++ includes this header.
#pragma once

#include <llvm/IR/Module.h>

// Removes the source location from each empty loop latch, so that a debugger does not stop there after `continue`.
void hide_empty_latches(llvm::Module &module);
