// Writes the built-in library's file, in the format of contracts/library_format.h. The functions are divided among many
// small bitcode modules, called pieces, so that the compiler need parse only those that a kernel calls.
#include "builtins/pack/pack.h"

#include "compiler/bridge/value_mapping.h"
#include "contracts/library_format.h"

#include <err.h>
#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A compromise: each piece adds over a kilobyte to the file, but a larger piece takes longer to open.
enum { FUNCTIONS_PER_PIECE = 12 };

typedef struct Symbol {
    Value global;
    LibraryEntry entry;
} Symbol;

static size_t list_definitions(LLVMModuleRef library, Symbol *symbols) {
    size_t count = 0;
    FOR_EACH_FUNCTION (function, library) {
        if (LLVMIsDeclaration(function)) continue;
        if (symbols) symbols[count].global = function;
        count++;
    }
    FOR_EACH_TABLE (table, library) {
        if (symbols) symbols[count].global = table;
        count++;
    }
    return count;
}

// A table starts a new piece, because LLVM cannot read its contents lazily as it does a function's body.
static size_t piece_length(const Symbol *symbols, size_t available) {
    size_t count = 1;
    while (count < available && count < FUNCTIONS_PER_PIECE && LLVMIsAFunction(symbols[count].global)) count++;
    return count;
}

static void write_piece(FILE *file, LLVMContextRef context, Symbol *symbols, size_t count) {
    LLVMModuleRef piece = LLVMModuleCreateWithNameInContext("", context);
    for (size_t i = 0; i < count; i++)
        LLVMSetLinkage(bridge_move_definition(piece, symbols[i].global), LLVMExternalLinkage);
    LLVMMemoryBufferRef bytes = LLVMWriteBitcodeToMemoryBuffer(piece);
    for (size_t i = 0; i < count; i++) {
        symbols[i].entry.piece_offset = ftell(file);
        symbols[i].entry.piece_size = LLVMGetBufferSize(bytes);
    }
    fwrite(LLVMGetBufferStart(bytes), 1, LLVMGetBufferSize(bytes), file);
    LLVMDisposeMemoryBuffer(bytes);
    LLVMDisposeModule(piece);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(name_of(((const Symbol *)a)->global), name_of(((const Symbol *)b)->global));
}

void write_library(LLVMModuleRef library, const char *path) {
    size_t count = list_definitions(library, NULL);
    Symbol *symbols = calloc(count + 1, sizeof *symbols);
    remove(path); // a running compiler has the old file mapped
    FILE *file = fopen(path, "wb");
    if (!symbols || !file) err(EXIT_FAILURE, "%s", path);
    list_definitions(library, symbols);

    fseek(file, (long)(sizeof(LibraryIndex) + count * sizeof(LibraryEntry)), SEEK_SET);
    for (size_t done = 0, length; done < count; done += length) {
        length = piece_length(symbols + done, count - done);
        write_piece(file, LLVMGetModuleContext(library), symbols + done, length);
    }
    qsort(symbols, count, sizeof *symbols, compare_names);
    for (size_t i = 0; i < count; i++) {
        const char *name = name_of(symbols[i].global);
        symbols[i].entry.name_offset = ftell(file);
        fwrite(name, 1, strlen(name) + 1, file);
    }

    LibraryIndex index = {.file_size = ftell(file), .entry_count = count};
    fseek(file, 0, SEEK_SET);
    fwrite(&index, sizeof index, 1, file);
    for (size_t i = 0; i < count; i++) fwrite(&symbols[i].entry, sizeof(LibraryEntry), 1, file);
    if (ferror(file) || fclose(file)) err(EXIT_FAILURE, "%s", path);
    free(symbols);
}
