// Moves the private arrays and structures that could not be kept in registers to the packet's frame, and interleaves
// the lanes' copies of each.
//
// Work-items tend to index their private arrays alike. If each lane had its copy in one piece, `t[k]` would be a
// gather. Interleaved, it is one contiguous access:
//
//     int t[3];  ... t[k] ...             ... frame[k * width + lane] ...
//
//     side by side, for lanes a and b     a0 a1 a2 b0 b1 b2
//     interleaved                         a0 b0 a1 b1 a2 b2
//
// Interleaving changes addresses, so it needs every access to the variable to be known. If the address escapes, the
// copies lie side by side.
//
// Requires normal form and a chosen width, and keeps that form. Guarantees that the item function has no alloca left,
// so that no array can overflow a stack.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/frame.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/ir/address.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/program/symbols.h"

// The granule is the size of the pieces that are interleaved.
static unsigned granule_of(Type type) {
    if (!is_aggregate(type)) return MAX(1, MIN(8, element_bits(type) / 8));
    if (!is_struct(type)) return granule_of(field_of(type, 0));
    unsigned largest = 1, smallest = 8;
    for (unsigned i = 0; i < count_fields(type); i++) {
        largest = MAX(largest, granule_of(field_of(type, i)));
        smallest = MIN(smallest, granule_of(field_of(type, i)));
    }
    return smallest == 8 ? largest : MIN(4, largest);
}

// A power of two that divides the access's offset in the variable. The address may show more than the access claims,
// since vloadn and vstoren claim only the alignment of one element.
static uint64_t offset_alignment(const Job *job, Value variable, Value access) {
    Address address = split_address(job->target->layout, pointer_of(access), EXACTLY);
    uint64_t bits = (uint64_t)address.constant | WEFT_ALIGNMENT;
    for (size_t i = 0; i < address.count; i++) bits |= (uint64_t)address.terms[i].scale;
    return MAX(LLVMGetAlignment(access), address.root == variable ? bits & -bits : 1);
}

static bool fits_granules(const Job *job, Value variable, Value access, unsigned granule) {
    Type type = accessed_type(access);
    uint64_t size = bytes_of(type), alignment = offset_alignment(job, variable, access);
    if (size <= granule) return alignment >= size;
    return size % granule == 0 && alignment >= granule && !is_atomic(access) && !is_pointer(element_of(type));
}

// False if the variable's address escapes.
static bool find_accesses(Job *job, Value variable, unsigned granule, List *accesses) {
    Arena *arena = &job->arena;
    List pointers = {0};
    list_add(arena, &pointers, variable);
    FOR_EACH (Value, pointer, pointers)
        FOR_EACH_USE (use, pointer) {
            Value user = LLVMGetUser(use);
            if (pointer_of(user)) {
                if (use != LLVMGetOperandUse(user, pointer_position(user)) ||
                    !fits_granules(job, variable, user, granule))
                    return false;
                list_add(arena, accesses, user);
            } else if (is_pointer(LLVMTypeOf(user)) && underlying_object(user) == variable) {
                bool is_merge = LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
                if (!is_merge || !list_has(&pointers, user)) list_add(arena, &pointers, user);
            } else if (!LLVMIsAICmpInst(user)) {
                return false;
            }
        }
    return true;
}

static Value offset_in_variable(Job *job, Value variable, Value pointer) {
    Builder b = job->builder;
    Type wide = integer_type(b, 64);
    Address address = split_address(job->target->layout, pointer, EXACTLY);
    Value offset = constant64(b, address.constant);
    if (address.root != variable) {
        Value gone =
            LLVMBuildSub(b, LLVMBuildPtrToInt(b, address.root, wide, ""), LLVMBuildPtrToInt(b, variable, wide, ""), "");
        offset = LLVMBuildAdd(b, gone, offset, "");
    }
    for (const Term *term = address.terms; term < address.terms + address.count; term++) {
        Value index = LLVMBuildSExtOrBitCast(b, term->value, wide, "");
        offset = LLVMBuildAdd(b, LLVMBuildMul(b, index, constant64(b, term->scale), ""), offset, "");
    }
    return offset;
}

static void access_by_granule(Builder b, Value access, Value pointer, unsigned granule, unsigned width) {
    Type type = accessed_type(access);
    Type piece = element_bits(type) == 8 * granule ? element_of(type) : integer_type(b, 8 * granule);
    unsigned count = bytes_of(type) / granule;
    bool is_store = LLVMIsAStoreInst(access);
    Value pieces[count],
        whole = is_store ? LLVMBuildBitCast(b, operand(access, 0), LLVMVectorType(piece, count), "") : NULL;
    for (unsigned i = 0; i < count; i++) {
        Value place = build_field(b, pointer, (int64_t)i * granule * width);
        pieces[i] = is_store ? build_store(b, LLVMBuildExtractElement(b, whole, constant32(b, i), ""), place, granule)
                             : build_load(b, piece, place, granule);
        set_metadata(pieces[i], "tbaa", get_metadata(access, "tbaa"));
    }
    if (!is_store) LLVMReplaceAllUsesWith(access, LLVMBuildBitCast(b, build_concatenation(b, pieces, count), type, ""));
    LLVMInstructionEraseFromParent(access);
}

static void interleave(Job *job, Value variable, Value access, unsigned granule) {
    Builder b = job->builder;
    unsigned width = job->packing.width, size = bytes_of(accessed_type(access));
    assert(fits_granules(job, variable, access, granule));
    position_before(b, access);
    Value offset = offset_in_variable(job, variable, pointer_of(access));
    Value within = size < granule ? LLVMBuildAnd(b, offset, constant64(b, granule - 1), "") : constant64(b, 0);
    Value row = LLVMBuildMul(b, LLVMBuildSub(b, offset, within, ""), constant64(b, width), "");
    Value pointer = build_lane_address(b, build_offset(b, build_offset(b, variable, row), within), granule);
    LLVMSetAlignment(access, MIN(LLVMGetAlignment(access), granule));
    if (size > granule)
        access_by_granule(b, access, pointer, granule, width);
    else
        LLVMSetOperand(access, pointer_position(access), pointer);
}

static void place(Job *job, Value variable) {
    Builder b = job->builder;
    Type type = LLVMGetAllocatedType(variable);
    uint64_t alignment = LLVMGetAlignment(variable), granule = granule_of(type);
    uint64_t size = round_up(alloca_size(job->target->layout, variable), MAX(alignment, granule));
    List accesses = {0};
    bool is_interleaved = job->packing.width > 1 && find_accesses(job, variable, granule, &accesses);
    if (is_interleaved)
        FOR_EACH (Value, access, accesses) interleave(job, variable, access, granule);

    position_before(b, variable);
    bool is_overaligned = alignment > WEFT_ALIGNMENT;
    // A packet's share of an element should not straddle a cache line.
    uint64_t start = reserve_in_frame(job, size + is_overaligned * alignment, MAX(8, MIN(alignment, WEFT_ALIGNMENT)));
    Value address = build_frame_address(b, start);
    if (is_overaligned)
        address = BUILD_INTRINSIC(b, "llvm.ptrmask", LLVMTypeOf(address),
                                  build_field(b, address, (int64_t)alignment - 1), constant64(b, -(int64_t)alignment));
    replace_instruction(variable, is_interleaved ? address : build_lane_address(b, address, size));
}

void place_private_variables(Job *job) {
    List variables = {0};
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (bridge_is_hint(instruction))
            LLVMInstructionEraseFromParent(instruction);
        else if (LLVMIsAAllocaInst(instruction))
            list_add(&job->arena, &variables, instruction);
    FOR_EACH (Value, variable, variables) place(job, variable);
    if (!variables.count) return;
    run_llvm_passes(job, job->kernel, "early-cse,instcombine<no-verify-fixpoint>");
    normalise_function(job, job->kernel);
    FOR_EACH_INSTRUCTION (instruction, job->kernel) assert(!LLVMIsAAllocaInst(instruction));
}
