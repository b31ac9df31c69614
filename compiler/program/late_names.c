#include "compiler/program/late_names.h"

#include "compiler/embed.h"
#include "compiler/ir/ir.h"

#include <string.h>

EMBED_FILE(declarations, "", LATE_BUILTINS);

static const struct {
    const char *complaint, *argument;
} rules[] = {
    {"undeclared identifier 'intel_sub_group_", "-D__weft_intel_sub_groups"},
    {"undeclared identifier 'popcnt'", "-D__weft_popcnt"},
    {"undeclared identifier 'printf'", "-cl-ext=+__cl_clang_variadic_functions"},
    {"unknown type name 'counter32_t'", "-D__weft_counters"},
    {"unknown type name 'counter64_t'", "-D__weft_counters"},
    // The other way round: a common name for a table.
    {"redefinition of 'bit_reverse' as", "-Ucl_khr_extended_bit_ops"},
};
_Static_assert(COUNT_OF(rules) <= LATE_NAME_RULES, "each rule adds an argument");

ClangFile late_names_header(const char *path) {
    return (ClangFile){path, declarations, (size_t)(declarations_end - declarations)};
}

static bool has_argument(const LateNames *names, const char *argument) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->arguments[i], argument) == 0) return true;
    return false;
}

bool late_names_add(LateNames *names, const char *log) {
    size_t before = names->count;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strstr(log, rules[i].complaint) && !has_argument(names, rules[i].argument))
            names->arguments[names->count++] = rules[i].argument;
    return names->count > before;
}
