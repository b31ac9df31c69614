// The command line of weftcl-pack, which the build runs to make the built-in library.
//   weftcl-pack prepare UNIT BITCODE          simplifies what Clang compiled from one source file
//   weftcl-pack pack LIBRARY LIBCLC UNIT...   joins those units and libclc into the library
#include "builtins/pack/pack.h"

#include <err.h>
#include <llvm-c/BitWriter.h>
#include <stdlib.h>
#include <string.h>

static void prepare(LLVMContextRef context, const char *output, const char *input) {
    LLVMModuleRef unit = read_module(context, input);
    prepare_unit(unit);
    if (LLVMWriteBitcodeToFile(unit, output)) errx(EXIT_FAILURE, "cannot write %s", output);
}

static void pack(LLVMContextRef context, const char *output, const char *libclc_path, char **units, unsigned count) {
    LLVMModuleRef library = LLVMModuleCreateWithNameInContext("library", context);
    for (unsigned i = 0; i < count; i++) merge_unit(library, read_module(context, units[i]), i);
    LLVMModuleRef libclc = read_module(context, libclc_path);
    convert_libclc(libclc, library);
    merge_unit(library, libclc, count);
    finish_library(library);
    write_library(library, output);
}

int main(int argc, char **argv) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    if (argc == 4 && strcmp(argv[1], "prepare") == 0)
        prepare(context, argv[2], argv[3]);
    else if (argc >= 4 && strcmp(argv[1], "pack") == 0)
        pack(context, argv[2], argv[3], argv + 4, argc - 4);
    else
        errx(EXIT_FAILURE, "usage: prepare UNIT BITCODE | pack LIBRARY LIBCLC UNIT...");
    return EXIT_SUCCESS;
}
