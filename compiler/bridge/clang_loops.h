// C++: makes Clang put each loop's last back edge after its whole body. Code generation needs no call for that.
#pragma once

#include <llvm/IR/Module.h>

// Takes the source line from each latch that does nothing, so that a debugger does not stop there after `continue`.
void hide_empty_latches(llvm::Module &module);
