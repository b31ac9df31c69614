// Finds races, and reads of local memory that nothing has written. Two accesses race unless a barrier or an atomic
// operation orders them, whatever order they ran in here. One clock stands in for a vector clock of millions of
// work-items; where that blurs the answer, the accesses count as ordered.
#include "device/check/races.h"

#include "device/check/barriers.h"
#include "device/check/report.h"
#include "device/check/uninitialised.h"

#include <string.h>
#include <sys/param.h>

typedef struct Watch {
    Checker *checker;
    const Access *access;
    ItemState *state;
    Stamp stamp;
    Space space;
    // What the cells have shown.
    Stamp rival;
    bool rival_writes, saw_written, saw_unwritten;
    WeftTaint taint;
    uint32_t seen_atomic; // the time of the latest atomic write
} Watch;

static bool is_handed_over(const Watch *watch, const Stamp *earlier) {
    const Checker *checker = watch->checker;
    const GroupState *group = &checker->group_state;
    bool is_acquired = earlier->time <= watch->state->acquired;
    if (earlier->time < group->start)
        return is_acquired && earlier->time <= checker->published[earlier->item / checker->group_capacity];
    const ItemState *giver = &checker->item_states[earlier->item - group->first_item];
    if (watch->space == SPACE_GLOBAL && earlier->time <= giver->shown) return true;
    return is_acquired && earlier->time <= MAX(giver->released, MIN(giver->met[watch->space], group->released));
}

static inline bool is_ordered(const Watch *watch, const Stamp *earlier) {
    const GroupState *group = &watch->checker->group_state;
    if (earlier->time < group->start)
        return !earlier->time || watch->space == SPACE_LOCAL || is_handed_over(watch, earlier);
    if (earlier->time <= group->opened[watch->space] || earlier->item == watch->stamp.item) return true;
    const WeftItem *other = &watch->checker->group->items[earlier->item - group->first_item];
    if (earlier->time <= watch->state->met[watch->space] && other->sub_group_id == watch->access->item->sub_group_id)
        return true;
    return is_handed_over(watch, earlier);
}

static uint32_t flags_of(const Watch *watch, const Stamp *stamp) { return watch->checker->sites[stamp->site].flags; }

// OpenCL C 1 has no atomic load, and programs use a volatile one in its point.
static bool are_both_atomic(uint32_t writer, uint32_t other) {
    bool is_volatile_read = other & WEFT_SITE_VOLATILE && !(other & WEFT_SITE_WRITES);
    return writer & WEFT_SITE_ATOMIC && (other & WEFT_SITE_ATOMIC || is_volatile_read);
}

static bool stores_same_value(const Watch *watch, const Cell *cell, uintptr_t address, size_t size) {
    const Access *access = watch->access;
    if (!access->value || flags_of(watch, &cell->write) & WEFT_SITE_ATOMIC) return false;
    for (size_t i = 0; i < size; i++) {
        size_t offset = access->flags & WEFT_SITE_FILLS ? 0 : address + i - access->address;
        if (((const unsigned char *)address)[i] != access->value[offset]) return false;
    }
    return true;
}

static void note_rival(Watch *watch, const Stamp *rival, bool writes) {
    if (watch->rival.time) return;
    watch->rival = *rival;
    watch->rival_writes = writes;
}

static void watch_cell(Watch *watch, Cell *cell, uintptr_t address, size_t size) {
    uint32_t flags = watch->access->flags;
    if (watch->space == SPACE_LOCAL ? cell->write.time >= watch->checker->group_state.start : cell->write.time) {
        uint32_t writer = flags_of(watch, &cell->write);
        watch->saw_written = true;
        if (are_both_atomic(writer, flags))
            watch->seen_atomic = MAX(watch->seen_atomic, cell->write.time);
        else if (!is_ordered(watch, &cell->write) && !stores_same_value(watch, cell, address, size))
            note_rival(watch, &cell->write, true);
    } else {
        watch->saw_unwritten = true;
    }
    if (!(flags & WEFT_SITE_WRITES)) {
        cell->reads[!is_ordered(watch, &cell->reads[0])] = watch->stamp;
        return;
    }
    for (const Stamp *read = cell->reads; read < cell->reads + 2; read++)
        if (!is_ordered(watch, read) && !are_both_atomic(flags, flags_of(watch, read))) note_rival(watch, read, false);
    cell->write = watch->stamp;
}

static void watch_bytes(Watch *watch, uintptr_t address, uint64_t size) {
    uintptr_t end = address + size;
    bool needs_bytes = (address | size) % (1 << SHADOW_WORD_SHIFT);
    if (watch->space == SPACE_LOCAL && watch->checker->group_state.has_blames) {
        WeftTaint taint = access_taint(watch->checker, address, size, watch->access->flags & WEFT_SITE_WRITES);
        if (taint) watch->taint = taint;
    }
    while (address < end) {
        uintptr_t stop = MIN(end, (address | (SHADOW_PAGE - 1)) + 1);
        const ShadowPage *page = shadow_page(&watch->checker->shadow, address, needs_bytes);
        for (; page && address < stop; address += (size_t)1 << page->shift)
            watch_cell(watch, &page->cells[address % SHADOW_PAGE >> page->shift], address, (size_t)1 << page->shift);
        address = stop;
    }
}

// Any atomic read acquires, since OpenCL C 1 has no other kind and its programs often fence the writer alone.
static void synchronise(const Watch *watch) {
    Checker *checker = watch->checker;
    GroupState *group = &checker->group_state;
    ItemState *state = watch->state;
    uint32_t flags = watch->access->flags;
    if (flags & WEFT_SITE_READS) state->acquired = MAX(state->acquired, watch->seen_atomic);
    group->acquired = MAX(group->acquired, state->acquired);
    if (!(flags & WEFT_SITE_ATOMIC && flags & WEFT_SITE_WRITES)) return;
    if (flags & WEFT_SITE_RELEASES) note_fence(watch->access->item, watch->space == SPACE_GLOBAL);
    state->released = state->fenced;
    group->released = MAX(group->released, state->released);
    uint32_t *published = &checker->published[group->first_item / checker->group_capacity];
    if (watch->space == SPACE_GLOBAL) *published = MAX(*published, state->fenced_widely);
}

// Only a traced read can pass its taint on. For any other, reading is already a use.
static void judge_local_read(const Watch *watch) {
    const Access *access = watch->access;
    bool is_traced = access->flags & WEFT_SITE_TRACED, is_structure = access->flags & WEFT_SITE_STRUCTURE;
    if (is_traced)
        access->item->taint = watch->taint;
    else if (!is_structure)
        note_use(access->item, access->site, watch->taint, 0, 0);
    if (watch->checker->grid->safeguards & WEFT_ZERO_LOCAL) return;
    // Without all of its cells, the shadow may have missed the write.
    if (!watch->saw_unwritten || (is_structure && watch->saw_written) || watch->checker->shadow.is_full) return;
    if (is_traced) access->item->taint = taint_for_read(watch->checker, access);
    if (!access->item->taint) report_access(watch->checker, FAULT_UNINITIALISED, access);
}

// Flattened, so that the Watch lives in registers.
__attribute__((flatten)) void check_history(Checker *checker, const Access *access) {
    Watch watch = {.checker = checker,
                   .access = access,
                   .state = state_of(checker, access->item),
                   .stamp = {checker->now, number_of(checker, access->item), access->site},
                   .space = access->object->space};
    const WeftSite *site = &checker->sites[access->site];
    if (!site->component_size) watch_bytes(&watch, access->address, access->size);
    for (uint32_t rest = site->components; rest; rest &= rest - 1)
        watch_bytes(&watch, access->address + (uint64_t)__builtin_ctz(rest) * site->component_size,
                    site->component_size);
    if (access->flags & (WEFT_SITE_ATOMIC | WEFT_SITE_VOLATILE)) synchronise(&watch);
    if (watch.rival.time) report_race(checker, access, watch.rival, watch.rival_writes);
    if (watch.space == SPACE_LOCAL && access->flags & WEFT_SITE_READS) judge_local_read(&watch);
}
