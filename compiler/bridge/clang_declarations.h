// Describes built-in functions and types as plain data, so that the compiler's C can declare them to Clang.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum ClangElement {
    CLANG_VOID,
    CLANG_CHAR,
    CLANG_UCHAR,
    CLANG_SHORT,
    CLANG_USHORT,
    CLANG_INT,
    CLANG_UINT,
    CLANG_LONG,
    CLANG_ULONG,
    CLANG_HALF,
    CLANG_FLOAT,
    CLANG_DOUBLE,
    CLANG_READ_ONLY_IMAGE2D,
    CLANG_WRITE_ONLY_IMAGE2D,
    CLANG_READ_WRITE_IMAGE2D,
} ClangElement;

typedef enum ClangPointer { CLANG_NO_POINTER, CLANG_TO_GLOBAL, CLANG_TO_LOCAL, CLANG_TO_CONSTANT } ClangPointer;

typedef struct ClangType {
    ClangElement element;
    unsigned length; // of a vector; 0 or 1 for a scalar
    ClangPointer pointer;
    bool is_const, is_volatile; // these qualify what a pointer points to
} ClangType;

typedef enum ClangKind {
    CLANG_FUNCTION,
    CLANG_CONST_FUNCTION,  // its result depends on its arguments alone
    CLANG_PRINTF_FUNCTION, // a format, and then any arguments
    CLANG_TYPEDEF,
} ClangKind;

// One overload of a built-in function, or a built-in type.
typedef struct ClangDeclaration {
    ClangKind kind;
    ClangType type;          // of a function's result
    ClangType parameters[3]; // unused entries are CLANG_VOID
} ClangDeclaration;

typedef struct ClangDeclarations {
    ClangDeclaration *items;
    size_t count;
} ClangDeclarations;

// Everything that one run of Clang needs.
