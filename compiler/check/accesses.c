// Adds check mode's call before each load, store, atomic operation, block copy and write to an image. The driver looks
// for overruns, misalignment and races. It returns the address that the access is to use, so that it can divert a
// faulty one and let the kernel go on:
//
//     x = *p;    ->    x = *access(site, provenance of p, p, sizeof x, NULL);
//
// An access at a constant offset within a private variable cannot be faulty, and gets no call.
#include "compiler/analysis/waits.h"
#include "compiler/check/check.h"
#include "compiler/ir/address.h"

#include <string.h>

// The bytes of a long16.
enum { LARGEST_VALUE = 128 };

// One pointer operand of an instruction.
typedef struct Operand {
    Value instruction;
    unsigned position;
    WeftSite site;
    Value size;
    Value value; // points to what will be stored, or is null
} Operand;

static bool needs_no_check(const Instrumenter *in, const Operand *use) {
    Value pointer = operand(use->instruction, use->position), object = underlying_object(pointer);
    // A pointer that comes from a primitive points into the driver's own records, which built-ins use.
    if (object && call_suffix(object, PRIMITIVE_PREFIX)) return true;
    Address address = split_address(in->job->target->layout, pointer, EXACTLY);
    int64_t size, room = (int64_t)private_size_of(in, address.root);
    return !address.count && is_constant_integer(use->size, &size) && size >= 0 && address.constant >= 0 &&
           address.constant <= room - size && address.constant % use->site.alignment == 0;
}

// Adds the check for one operand. Returns the address that the driver gives back, or null if no check is needed.
static Value check_operand(Instrumenter *in, const Operand *use) {
    if (needs_no_check(in, use)) return NULL;
    Builder b = in->b;
    Type plain = pointer_type(b, SPACE_PRIVATE);
    Value pointer = operand(use->instruction, use->position), provenance = provenance_of(in, pointer);
    int64_t size;
    if (!(use->site.flags & WEFT_SITE_COPIES) && is_constant_integer(use->size, &size))
        in->largest_access = MAX(in->largest_access, (uint64_t)size);
    position_before(b, use->instruction);
    Value address = CHECK_SERVICE(b, access, plain, add_site(in, use->instruction, use->site), provenance,
                                  LLVMBuildPointerCast(b, pointer, plain, ""), use->size,
                                  use->value ? LLVMBuildPointerCast(b, use->value, plain, "") : LLVMConstNull(plain));
    allow_stop_after(in, address);
    LLVMSetOperand(use->instruction, use->position, LLVMBuildPointerCast(b, address, LLVMTypeOf(pointer), ""));
    return address;
}

static uint64_t size_of(const Instrumenter *in, Type type) {
    return LLVMStoreSizeOfType(in->job->target->layout, type);
}

// Stores a value where the driver can see it, and returns that address. The driver needs it only to judge races, so
// this returns null for private memory.
static Value spill_value(Instrumenter *in, Value instruction, Value pointer, Value value) {
    if (space_of(pointer) == SPACE_PRIVATE || size_of(in, LLVMTypeOf(value)) > LARGEST_VALUE) return NULL;
    position_before(in->b, instruction);
    Value buffer = map_get(&in->value_buffers, function_of(instruction));
    if (!buffer) {
        buffer = build_variable(in->b, LLVMArrayType2(integer_type(in->b, 8), LARGEST_VALUE));
        map_set(&in->job->arena, &in->value_buffers, function_of(instruction), buffer);
    }
    build_store(in->b, value, buffer, 1);
    return buffer;
}

static uint32_t flags_of(Value access) {
    LLVMOpcode opcode = opcode_of(access);
    bool overwrites = opcode == LLVMStore || (opcode == LLVMAtomicRMW && !is_used(access) &&
                                              LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg);
    uint32_t flags = (overwrites ? 0 : WEFT_SITE_READS) | (opcode == LLVMLoad ? 0 : WEFT_SITE_WRITES);
    if (!is_atomic(access)) return flags | (LLVMGetVolatile(access) ? WEFT_SITE_VOLATILE : 0);
    LLVMAtomicOrdering order =
        opcode == LLVMAtomicCmpXchg ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access);
    return flags | WEFT_SITE_ATOMIC | (order >= LLVMAtomicOrderingRelease ? WEFT_SITE_RELEASES : 0);
}

static void check_value_access(Instrumenter *in, Value access) {
    Type type = accessed_type(access);
    Operand use = {access,
                   pointer_position(access),
                   {.flags = flags_of(access), .alignment = LLVMGetAlignment(access)},
                   .size = constant64(in->b, (int64_t)size_of(in, type))};
    if (has_annotation(access, ANNOTATION_TRACED)) use.site.flags |= WEFT_SITE_TRACED;
    if (has_annotation(access, ANNOTATION_COMPONENTS)) {
        use.site.component_size = element_bits(type) / 8;
        use.site.components = (uint32_t)get_annotation(access, ANNOTATION_COMPONENTS);
    }
    if (LLVMIsAStoreInst(access) && !is_atomic(access))
        use.value = spill_value(in, access, pointer_of(access), operand(access, 0));
    check_operand(in, &use);
}

static LLVMAttributeRef argument_attribute(Value call, unsigned position, const char *name) {
    return LLVMGetCallSiteEnumAttribute(call, position + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static uint32_t argument_alignment(Value call, unsigned position) {
    LLVMAttributeRef alignment = argument_attribute(call, position, "align");
    return alignment ? (uint32_t)LLVMGetEnumAttributeValue(alignment) : 1;
}

// Checks one pointer of a memcpy, memmove or memset. If the driver returns null, the length becomes zero.
static void check_block(Instrumenter *in, Value call, unsigned position, uint32_t flags, Value value) {
    Builder b = in->b;
    Value length = operand(call, 2), none = LLVMConstNull(LLVMTypeOf(length));
    flags |= WEFT_SITE_COPIES | (has_annotation(call, ANNOTATION_STRUCTURE) ? WEFT_SITE_STRUCTURE : 0);
    position_before(b, call);
    Value address = check_operand(in, &(Operand){call,
                                                 position,
                                                 {.flags = flags, .alignment = argument_alignment(call, position)},
                                                 LLVMBuildZExt(b, length, in->word, ""),
                                                 value});
    if (address) LLVMSetOperand(call, 2, LLVMBuildSelect(b, LLVMBuildIsNull(b, address, ""), none, length, ""));
}

static void check_memory_call(Instrumenter *in, Value call) {
    if (LLVMIsAMemSetInst(call)) {
        Value byte = spill_value(in, call, operand(call, 0), operand(call, 1));
        check_block(in, call, 0, WEFT_SITE_WRITES | WEFT_SITE_FILLS, byte);
        return;
    }
    check_block(in, call, 1, WEFT_SITE_READS, NULL);
    check_block(in, call, 0, WEFT_SITE_WRITES, operand(call, 1));
}

static void check_copied_arguments(Instrumenter *in, Value call) {
    for (unsigned i = 0; i < count_operands(call); i++) {
        LLVMAttributeRef copied = argument_attribute(call, i, "byval");
        if (!copied) continue;
        WeftSite site = {.flags = WEFT_SITE_READS | WEFT_SITE_STRUCTURE, .alignment = argument_alignment(call, i)};
        Value size = constant64(in->b, (int64_t)size_of(in, LLVMGetTypeAttributeValue(copied)));
        check_operand(in, &(Operand){call, i, site, size, NULL});
    }
}

// The positions of the arguments follow builtins/images/write.cl.
static void check_image_write(Instrumenter *in, Value call) {
    enum { IMAGE = 0, X = 3, Y, Z, LEVEL };
    Value level = call_suffix(call, IMAGE_WRITE_LEVEL_PREFIX) ? operand(call, LEVEL) : constant32(in->b, 0);
    position_before(in->b, call);
    allow_stop_after(in,
                     CHECK_SERVICE(in->b, write_image, in->void_type, add_site(in, call, (WeftSite){0}),
                                   operand(call, IMAGE), operand(call, X), operand(call, Y), operand(call, Z), level));
}

void check_accesses(Instrumenter *in, Value instruction) {
    if (pointer_of(instruction))
        check_value_access(in, instruction);
    else if (LLVMIsAMemIntrinsic(instruction))
        check_memory_call(in, instruction);
    else if (call_suffix(instruction, IMAGE_WRITE_PREFIX))
        check_image_write(in, instruction);
    else if (callee_of(instruction))
        check_copied_arguments(in, instruction);
}
