// A table of the built-ins that Clang does not declare, with a pattern for their names and a function that lists their
// overloads. Clang asks for a name only when a source uses it, so the others cost no time.
#include "compiler/front/source/extra_builtins.h"

#include "compiler/program/portable.h"

#include "compiler/base/heap.h"
#include "compiler/ir/ir.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(list, ...) APPEND((list)->items, (list)->count, (ClangDeclaration){__VA_ARGS__})

static const ClangType uint_type = {.element = CLANG_UINT};
static const ClangType first_type = {.element = CLANG_CHAR, .length = 1};

// Steps through char, char2, char3, char4, char8, char16, uchar and so on.
static ClangType next_type(ClangType type) {
    if (type.length == 16) return (ClangType){.element = type.element + 1, .length = 1};
    return (ClangType){.element = type.element, .length = type.length < 4 ? type.length + 1 : 2 * type.length};
}

static void declare_printf(ClangDeclarations *list, const char *name) {
    (void)name;
    ClangType format = {.element = CLANG_CHAR, .pointer = CLANG_TO_CONSTANT, .is_const = true};
    DECLARE(list, CLANG_PRINTF_FUNCTION, {.element = CLANG_INT}, {format});
}

static void declare_popcnt(ClangDeclarations *list, const char *name) {
    (void)name;
    for (ClangType type = first_type; type.element <= CLANG_ULONG; type = next_type(type))
        DECLARE(list, CLANG_CONST_FUNCTION, type, {type});
}

static ClangType atomic_target(ClangElement element, ClangPointer space) {
    return (ClangType){.element = element, .pointer = space, .is_volatile = true};
}

static void declare_counter(ClangDeclarations *list, const char *name) {
    ClangElement element = strstr(name, "64") ? CLANG_ULONG : CLANG_UINT;
    DECLARE(list, .kind = CLANG_TYPEDEF, .type = atomic_target(element, CLANG_TO_GLOBAL));
}

// The specification calls these atom_* when they have 64 bits, but programs use both names, as counter64_t does.
static void declare_wide_atomics(ClangDeclarations *list, const char *name) {
    for (ClangPointer space = CLANG_TO_GLOBAL; space <= CLANG_TO_LOCAL; space++)
        for (ClangType type = {.element = CLANG_LONG}; type.element <= CLANG_ULONG; type.element++) {
            ClangType target = atomic_target(type.element, space);
            if (strstr(name, "inc") || strstr(name, "dec"))
                DECLARE(list, CLANG_FUNCTION, type, {target});
            else if (strstr(name, "cmpxchg"))
                DECLARE(list, CLANG_FUNCTION, type, {target, type, type});
            else
                DECLARE(list, CLANG_FUNCTION, type, {target, type});
        }
}

// The extension lists no vectors of halves or doubles, but programs shuffle them too.
static void declare_shuffles(ClangDeclarations *list, const char *name) {
    bool takes_two_values = strstr(name, "_up") || strstr(name, "_down");
    for (ClangType type = first_type; type.element <= CLANG_DOUBLE; type = next_type(type)) {
        if (takes_two_values)
            DECLARE(list, CLANG_FUNCTION, type, {type, type, uint_type});
        else
            DECLARE(list, CLANG_FUNCTION, type, {type, uint_type});
    }
}

static void declare_broadcasts(ClangDeclarations *list, const char *name) {
    (void)name;
    for (ClangType type = first_type; type.element <= CLANG_USHORT; type = next_type(type))
        DECLARE(list, CLANG_FUNCTION, type, {type, uint_type});
}

static void declare_collectives(ClangDeclarations *list, const char *name) {
    (void)name;
    for (ClangType type = first_type; type.element <= CLANG_USHORT; type.element++)
        DECLARE(list, CLANG_FUNCTION, type, {type});
}

static void declare_group_arithmetic(ClangDeclarations *list, const char *name) {
    ClangElement last = strstr(name, "logical") ? CLANG_INT : strstr(name, "mul") ? CLANG_DOUBLE : CLANG_ULONG;
    for (ClangType type = {.element = CLANG_INT, .length = 1}; type.element <= last; type.element++)
        DECLARE(list, CLANG_FUNCTION, type, {type});
}

// The end of the name gives the type: intel_sub_group_block_read_us4 reads a ushort4.
static ClangType block_type(const char *name) {
    ClangElement element = strstr(name, "_uc")   ? CLANG_UCHAR
                           : strstr(name, "_us") ? CLANG_USHORT
                           : strstr(name, "_ul") ? CLANG_ULONG
                                                 : CLANG_UINT;
    return (ClangType){.element = element, .length = (unsigned)strtoul(name + strcspn(name, "1248"), NULL, 10)};
}

static const ClangType coordinates = {.element = CLANG_INT, .length = 2};

static void declare_block_reads(ClangDeclarations *list, const char *name) {
    ClangType block = block_type(name);
    for (ClangPointer space = CLANG_TO_GLOBAL; space <= CLANG_TO_LOCAL; space++)
        DECLARE(list, CLANG_FUNCTION, block, {{.element = block.element, .pointer = space, .is_const = true}});
    DECLARE(list, CLANG_FUNCTION, block, {{.element = CLANG_READ_ONLY_IMAGE2D}, coordinates});
    DECLARE(list, CLANG_FUNCTION, block, {{.element = CLANG_READ_WRITE_IMAGE2D}, coordinates});
}

static void declare_block_writes(ClangDeclarations *list, const char *name) {
    ClangType block = block_type(name);
    for (ClangPointer space = CLANG_TO_GLOBAL; space <= CLANG_TO_LOCAL; space++)
        DECLARE(list, .parameters = {{.element = block.element, .pointer = space}, block});
    DECLARE(list, .parameters = {{.element = CLANG_WRITE_ONLY_IMAGE2D}, coordinates, block});
    DECLARE(list, .parameters = {{.element = CLANG_READ_WRITE_IMAGE2D}, coordinates, block});
}

static const struct {
    const char *pattern; // for fnmatch, with its extensions
    void (*declare)(ClangDeclarations *list, const char *name);
} builtin_patterns[] = {
    {"printf", declare_printf},
    {"popcnt", declare_popcnt},
    {"counter@(32|64)_t", declare_counter},
    {"atomic_@(inc|dec)", declare_wide_atomics},
    {"work_group_@(reduce|scan_exclusive|scan_inclusive)_@(mul|?(logical_)@(and|or|xor))", declare_group_arithmetic},
    {"intel_sub_group_shuffle?(_xor|_up|_down)", declare_shuffles},
    {"intel_sub_group_broadcast", declare_broadcasts},
    {"intel_sub_group_@(reduce|scan_exclusive|scan_inclusive)_@(add|min|max)", declare_collectives},
    {"intel_sub_group_block_read?(_u[csil])?(2|4|8|16)", declare_block_reads},
    {"intel_sub_group_block_write?(_u[csil])?(2|4|8|16)", declare_block_writes},
};

static bool matches(const char *pattern, const char *name) { return fnmatch(pattern, name, FNM_EXTMATCH) == 0; }

ClangDeclarations find_specified_builtins(const char *name) {
    ClangDeclarations list = {0};
    for (size_t i = 0; i < COUNT_OF(builtin_patterns); i++)
        if (matches(builtin_patterns[i].pattern, name)) builtin_patterns[i].declare(&list, name);
    return list;
}

ClangDeclarations find_extra_builtins(const char *name) {
    ClangDeclarations list = find_specified_builtins(name);
    if (matches("atomic_@(add|sub|min|max|and|or|xor|xchg|cmpxchg)", name)) declare_wide_atomics(&list, name);
    return list;
}
