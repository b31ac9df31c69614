// Runs Clang's front end in this process.
#pragma once

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ClangFile {
    const char *path;
    const char *text;
    size_t size;
} ClangFile;

typedef struct ClangRun {
    const char *const *arguments; // as for `clang -cc1`
    size_t argument_count;
    ClangFile source;
    const ClangFile *files; // these hide any on the disk; of two with one path, the first counts
    size_t file_count;

    // Hears of each file read from the disk, and with a null text of each path that led to no file.
    void (*saw_file)(void *observer, const ClangFile *file);
    void *observer;
} ClangRun;

// Null if there were errors. The log lasts until the next call.
LLVMModuleRef clang_compile(LLVMContextRef context, const ClangRun *run, const char **log);

#ifdef __cplusplus
}
#endif
