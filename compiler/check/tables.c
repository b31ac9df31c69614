// Builds the WeftCheckTables, by which the driver knows each site and object.
#include "compiler/check/check.h"
#include "compiler/program/portable.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define RECORD(in, ...)                                                                                                \
    LLVMConstStructInContext((in)->job->context, (Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__})), false)

static Value add_global(const Instrumenter *in, Value content, bool is_constant) {
    Value global = LLVMAddGlobal(in->job->module, LLVMTypeOf(content), "");
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, is_constant);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

// LLVM keeps one constant for equal texts.
static Value add_text(Instrumenter *in, const char *text) {
    Value content = LLVMConstStringInContext2(in->job->context, text, strlen(text), false);
    Value global = map_get(&in->texts, content);
    if (!global) map_set(&in->job->arena, &in->texts, content, global = add_global(in, content, true));
    return global;
}

static Value append(Instrumenter *in, List *table, Value record) {
    list_add(&in->job->arena, table, record);
    return constant32(in->b, table->count - 1);
}

static Value find_spot(Instrumenter *in, Value instruction) {
    const void *location = LLVMInstructionGetDebugLoc(instruction), *key = location ? location : instruction;
    Value number = map_get(&in->spot_numbers, key);
    if (number) return number;
    number = append(in, &in->spots,
                    RECORD(in, add_text(in, file_of(instruction)), add_text(in, line_text_of(in, instruction)),
                           add_text(in, source_name(function_of(instruction))),
                           constant32(in->b, LLVMGetDebugLocLine(instruction)), constant32(in->b, 0)));
    map_set(&in->job->arena, &in->spot_numbers, key, number);
    return number;
}

Value add_site(Instrumenter *in, Value instruction, WeftSite site) {
    Builder b = in->b;
    return append(in, &in->sites,
                  RECORD(in, find_spot(in, instruction), constant32(b, site.flags), constant32(b, site.alignment),
                         constant32(b, site.component_size), constant32(b, site.components)));
}

uint64_t add_object(Instrumenter *in, const char *name, WeftObjectKind kind, Value position, uint64_t size) {
    append(in, &in->objects,
           RECORD(in, add_text(in, name), position, constant64(in->b, (int64_t)size), constant64(in->b, kind)));
    return in->objects.count - 1;
}

static Value add_table(const Instrumenter *in, const List *records, bool is_constant) {
    if (!records->count) return LLVMConstNull(pointer_type(in->b, SPACE_PRIVATE));
    Value *items = (Value *)records->items;
    return add_global(in, LLVMConstArray2(LLVMTypeOf(items[0]), items, records->count), is_constant);
}

Value build_tables(Instrumenter *in) {
    Value tables = add_global(in,
                              RECORD(in, add_table(in, &in->spots, false), add_table(in, &in->sites, true),
                                     add_table(in, &in->objects, true), constant64(in->b, in->objects.count),
                                     constant64(in->b, (int64_t)in->largest_access)),
                              true);
    // Nothing refers to them until the kernel's code is exported.
    set_name(tables, "__weft_check_tables");
    LLVMSetLinkage(tables, LLVMExternalLinkage);
    return tables;
}
