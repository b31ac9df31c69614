// Puts a file's bytes into the program, so that it needs nothing from the disk.
#pragma once

// Declares the arrays NAME and NAME_end. The bytes of the string `prefix`, as the assembler reads it, come first.
#define EMBED_FILE(name, prefix, path)                                                                                 \
    __asm__(".pushsection .rodata\n"                                                                                   \
            ".balign 8\n" #name ":\n"                                                                                  \
            ".ascii \"" prefix "\"\n"                                                                                  \
            ".incbin \"" path "\"\n" #name "_end:\n"                                                                   \
            ".popsection\n");                                                                                          \
    extern const char name[], name##_end[]
