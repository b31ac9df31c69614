// The C interface to Clang's front end, which runs in this process. The caller supplies the arguments, the files that
// exist only in memory, and the declarations of any built-ins that Clang lacks, and gets back an LLVM module.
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

// The types below describe a built-in's declaration in C, without Clang's headers.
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
typedef struct ClangRun {
    const char *const *arguments; // as for `clang -cc1`
    size_t argument_count;
    const ClangFile *files; // these hide any on the disk; of two with one path, the first counts
    size_t file_count;
    const char *source_path; // one of those files
    const char *source_name; // what messages and __FILE__ call it

    // Gives the built-ins of this name that Clang does not know. It is called once for each name that the source uses
    // and does not declare.
    ClangDeclarations (*find_builtins)(const char *name);

    // Called for each file that is read from the disk. It is also called, with a null text, for each path that was
    // tried and led to no file.
    void (*on_file)(void *context, const ClangFile *file);
    void *context;
} ClangRun;

// Returns null if the source has errors. `*log` receives Clang's diagnostics, and is valid until the next call.
LLVMModuleRef clang_compile(LLVMContextRef context, const ClangRun *run, const char **log);

#ifdef __cplusplus
}
#endif
