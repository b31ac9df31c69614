// Combines a work-item's accesses to neighbouring elements into one vector access, where the lanes' addresses are not
// contiguous anyway. Three gathers of bytes then become one load of whole pixels:
//
//     r = p[3 * x];  g = p[3 * x + 1];  b = p[3 * x + 2];          (r, g, b) = vload3(x, p);
//
// It also does the reverse for a uniform vector that is only taken apart. Each component is loaded by itself, which the
// processor can do straight into all lanes. Requires normal form and a chosen dimension.
#include "compiler/analysis/divergence.h"
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"

enum { MOST_MEMBERS = 16, WINDOW = 400 };

// The accesses found at each distance, in elements, from the first.
typedef struct Group {
    Value slots[2 * MOST_MEMBERS - 1];
    unsigned order[2 * MOST_MEMBERS - 1];
    bool is_overwritten[2 * MOST_MEMBERS - 1]; // since the first, so that a later load of it cannot move up
} Group;

enum { LEADER = MOST_MEMBERS - 1 };

static bool is_plain_access(Value access) {
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) return false;
    Type type = accessed_type(access);
    return !is_atomic(access) && !LLVMGetVolatile(access) && !is_vector(type) && element_bits(type) >= 8 &&
           space_of(pointer_of(access)) != SPACE_PRIVATE;
}

static bool conflicts(Value leader, Value other) {
    if (LLVMIsACallInst(other) && !bridge_is_hint(other))
        return bridge_may_write(other) || (LLVMIsAStoreInst(leader) && has_pointer_argument(other));
    if (!pointer_of(other)) return LLVMIsAFenceInst(other);
    return is_atomic(other) || ((LLVMIsAStoreInst(leader) || LLVMIsAStoreInst(other)) && may_alias(leader, other));
}

// In bytes. False unless the other is a load or store at a short constant distance from the address.
static bool find_distance(const Divergence *analysis, const Address *address, Precision precision, Value other,
                          int64_t *distance) {
    enum { FARTHEST = 1 << 20 };
    if (!pointer_of(other) || is_atomic(other) || !bytes_of(accessed_type(other))) return false;
    Address near = split_address(analysis->layout, pointer_of(other), precision);
    *distance = (int64_t)((uint64_t)near.constant - (uint64_t)address->constant);
    return differ_by_constant(address, &near) && *distance > -FARTHEST && *distance < FARTHEST;
}

// Notes an access to the same array that lies between the members. False if one of them would have to move across it.
static bool pass_neighbour(Group *group, int64_t distance, int64_t bytes) {
    Value leader = group->slots[LEADER];
    int64_t size = bytes_of(accessed_type(leader));
    for (int64_t slot = 0; slot < (int64_t)COUNT_OF(group->slots); slot++) {
        int64_t start = (slot - LEADER) * size;
        if (start >= distance + bytes || distance >= start + size) continue;
        if (LLVMIsAStoreInst(leader) && group->slots[slot]) return false;
        group->is_overwritten[slot] = LLVMIsALoadInst(leader);
    }
    return true;
}

static void find_group(const Divergence *analysis, Value leader, Group *group) {
    Precision precision = points_into_small_object(leader) ? MODULO_32_BITS : EXACTLY;
    Address address = split_address(analysis->layout, pointer_of(leader), precision);
    int64_t size = bytes_of(accessed_type(leader));
    group->slots[LEADER] = leader;
    Value other = LLVMGetNextInstruction(leader);
    for (unsigned step = 1; other && step < WINDOW; other = LLVMGetNextInstruction(other), step++) {
        bool is_alike = opcode_of(other) == opcode_of(leader) && is_plain_access(other) &&
                        accessed_type(other) == accessed_type(leader);
        bool is_in_the_way = conflicts(leader, other);
        int64_t distance;
        if ((!is_alike && !is_in_the_way) || !find_distance(analysis, &address, precision, other, &distance)) {
            if (is_in_the_way) return;
            continue;
        }
        int64_t slot = LEADER + distance / size;
        if (is_alike && distance % size == 0 && slot >= 0 && slot < (int64_t)COUNT_OF(group->slots) &&
            !group->slots[slot] && !group->is_overwritten[slot]) {
            group->slots[slot] = other;
            group->order[slot] = step;
        } else if (is_in_the_way && !pass_neighbour(group, distance, bytes_of(accessed_type(other)))) {
            return;
        }
    }
}

// Loads move up to the first of them, and stores down to the last.
static void combine(Builder b, const Group *group, unsigned first, unsigned count, List *replaced, Arena *arena) {
    Value leader = group->slots[LEADER], parts[MOST_MEMBERS], whole;
    Type type = accessed_type(leader);
    unsigned last = LEADER, alignment = MIN(LLVMGetAlignment(group->slots[first]), bytes_of(type));
    for (unsigned i = first; LLVMIsAStoreInst(leader) && i < first + count; i++) {
        parts[i - first] = operand(group->slots[i], 0);
        if (group->order[i] > group->order[last]) last = i;
    }
    position_before(b, group->slots[last]);
    Value pointer = build_field(b, pointer_of(leader), ((int64_t)first - LEADER) * bytes_of(type));
    if (LLVMIsAStoreInst(leader))
        whole = build_store(b, build_concatenation(b, parts, count), pointer, alignment);
    else
        whole = build_load(b, LLVMVectorType(type, count), pointer, alignment);
    set_metadata(whole, "tbaa", get_metadata(leader, "tbaa"));
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsALoadInst(leader))
            LLVMReplaceAllUsesWith(group->slots[first + i], LLVMBuildExtractElement(b, whole, constant32(b, i), ""));
        // Marked so that no other group takes it, as erasing it now would upset the caller's loop.
        LLVMSetVolatile(group->slots[first + i], true);
        list_add(arena, replaced, group->slots[first + i]);
    }
}

static void combine_neighbours(Job *job, const Divergence *analysis, Value leader, List *replaced) {
    Shape shape = shape_of(analysis, pointer_of(leader));
    uint64_t room = job->target->vector_bits / 8;
    if (is_linear(shape)) room = MIN(room, shape.stride < 0 ? -(uint64_t)shape.stride : (uint64_t)shape.stride);
    unsigned most = (unsigned)MIN(MOST_MEMBERS, room / bytes_of(accessed_type(leader))), first = LEADER, count = 1;
    if (most < 2) return;
    Group group = {0};
    find_group(analysis, leader, &group);
    while (count < most && group.slots[first - 1]) first--, count++;
    while (count < most && group.slots[first + count]) count++;
    if (count > 1) combine(job->builder, &group, first, count, replaced, &job->arena);
}

static void load_by_component(Job *job, Value load, List *replaced) {
    Builder b = job->builder;
    Type element = element_of(LLVMTypeOf(load));
    int64_t index;
    FOR_EACH_USE (use, load)
        if (!LLVMIsAExtractElementInst(LLVMGetUser(use)) || !is_constant_integer(operand(LLVMGetUser(use), 1), &index))
            return;
    position_before(b, load);
    FOR_EACH_USE (use, load) {
        Value user = LLVMGetUser(use);
        uint64_t offset = LLVMConstIntGetZExtValue(operand(user, 1)) * bytes_of(element);
        Value part = build_load(b, element, build_field(b, pointer_of(load), (int64_t)offset),
                                alignment_at(LLVMGetAlignment(load), offset));
        set_metadata(part, "tbaa", get_metadata(load, "tbaa"));
        LLVMReplaceAllUsesWith(user, part);
        list_add(&job->arena, replaced, user);
    }
    list_add(&job->arena, replaced, load);
}

void combine_accesses(Job *job) {
    if (requested_width(job) == 1) return;
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET);
    List replaced = {0}, uniform_vectors = {0};
    FOR_EACH_INSTRUCTION (access, job->kernel)
        if (LLVMIsALoadInst(access) && is_vector(LLVMTypeOf(access)) && is_uniform(shape_of(analysis, access)) &&
            !LLVMGetVolatile(access))
            list_add(&job->arena, &uniform_vectors, access);
    FOR_EACH_INSTRUCTION (access, job->kernel)
        if (is_plain_access(access)) combine_neighbours(job, analysis, access, &replaced);
    FOR_EACH (Value, load, uniform_vectors) load_by_component(job, load, &replaced);
    FOR_EACH (Value, instruction, replaced) LLVMInstructionEraseFromParent(instruction);
}
