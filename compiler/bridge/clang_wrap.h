// C++: steps in where Clang has no hook. With the linker's option --wrap, Clang's calls of one of its own functions go
// to our wrapper, which can call the original. compiler/CMakeLists.txt finds the symbols by this macro's name.
#pragma once

// Declares original_NAME and wrap_NAME. A method's first parameter is its object.
#define WRAP_SYMBOL(symbol, Result, name, ...)                                                                         \
    Result original_##name(__VA_ARGS__) __asm__("__real_" #symbol);                                                    \
    Result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #symbol)
