// Follows values that were read from unwritten local memory, until the kernel does something that depends on one.
#include "device/check/uninitialised.h"

#include "device/check/objects.h"
#include "device/check/report.h"
#include "device/machine/limits.h"
#include "support/allocate.h"

#include <string.h>

// What a WeftTaint holds: the read that is to taint, which was in the running group.
typedef union Culprit {
    WeftTaint taint;
    struct {
        uint64_t offset : 22; // in local memory
        uint64_t size : 8;    // never zero
        uint64_t item : 13;
        uint64_t site : 21;
    };
} Culprit;

static AddressRange local_memory(const Checker *checker) {
    return (AddressRange){(uintptr_t)checker->group->worker.local_memory, checker->group->worker.local_size};
}

static WeftTaint *blames_at(const Checker *checker, uintptr_t address) {
    return checker->blames + (address - local_memory(checker).start);
}

WeftTaint taint_for_read(const Checker *checker, const Access *access) {
    uint64_t offset = access->address - local_memory(checker).start;
    Culprit culprit = {
        .offset = offset, .size = access->size, .item = index_in_group(access->item), .site = access->site};
    bool fits = culprit.offset == offset && culprit.size == access->size && culprit.site == access->site;
    return fits ? culprit.taint : 0;
}
_Static_assert(LIMIT_GROUP_SIZE <= 1 << 13, "a Culprit must hold any work-item of a group");

WeftTaint access_taint(Checker *checker, uintptr_t address, uint64_t size, bool writes) {
    WeftTaint *blames = blames_at(checker, address), found = 0;
    for (uint64_t i = 0; i < size && !found; i++) found = blames[i];
    if (writes) memset(blames, 0, size * sizeof *blames);
    return found;
}

// Without memory for it, the taint is dropped.
static void store_blame(Checker *checker, WeftTaint taint, uintptr_t address, uint64_t size) {
    if (!checker->group_state.has_blames) {
        deallocate(checker->blames);
        checker->blames = allocate_array(local_memory(checker).size, sizeof(WeftTaint));
        checker->group_state.has_blames = checker->blames != NULL;
    }
    for (uint64_t i = 0; checker->blames && i < size; i++) blames_at(checker, address)[i] = taint;
}

void note_use(WeftItem *item, uint32_t site, WeftTaint taint, uint64_t address, uint64_t size) {
    if (!taint) return;
    Checker *checker = item->group->checker;
    if (range_holds(local_memory(checker), address, size)) {
        store_blame(checker, taint, address, size);
        return;
    }
    Culprit culprit = {taint};
    uintptr_t read_address = local_memory(checker).start + culprit.offset;
    Access read = {.item = &item->group->items[culprit.item],
                   .site = culprit.site,
                   .flags = WEFT_SITE_READS,
                   .object = find_object(checker, read_address, 0),
                   .address = read_address,
                   .size = culprit.size};
    report_use(checker, &read, item, site);
}
