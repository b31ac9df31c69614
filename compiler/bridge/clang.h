// Runs Clang's front end in this process.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ClangFile {
    const char *path;
    const char *text;
    size_t size;
} ClangFile;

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
    bool is_const, is_volatile; // said of what a pointer points to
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
    ClangType parameters[3]; // those that it lacks are void
} ClangDeclaration;

typedef struct ClangDeclarations {
    ClangDeclaration *items;
    size_t count;
} ClangDeclarations;

typedef struct ClangRun {
    const char *const *arguments; // as for `clang -cc1`
    size_t argument_count;
    const ClangFile *files; // these hide any on the disk; of two with one path, the first counts
    size_t file_count;
    const char *source_path; // one of those files
    const char *source_name; // what messages and __FILE__ call it

    // The built-ins of this name that Clang does not know. It is asked once for each name that the source needs.
    ClangDeclarations (*find_builtins)(const char *name);

    // Hears of each file read from the disk, and with a null text of each path that led to no file.
    void (*saw_file)(void *observer, const ClangFile *file);
    void *observer;
} ClangRun;

// Null if there were errors. The log lasts until the next call.
LLVMModuleRef clang_compile(LLVMContextRef context, const ClangRun *run, const char **log);

#ifdef __cplusplus
}
#endif
