// Derives a WeftVariant from a launch. Each promise is checked here, at every enqueue, so code may rely on it.
#include "runtime/kernel/launch_variant.h"

#include "runtime/memory/memory.h"

#include <string.h>
#include <sys/param.h>

enum {
    SMALL = 1 << 30,
    MOST_COMPARED = 64,
    BUFFER_ASSUMPTIONS = WEFT_ASSUME_SMALL_BUFFERS | WEFT_ASSUME_DISJOINT_BUFFERS
};

static WeftExtent extent_of(uint64_t size) {
    if (size == 1) return WEFT_EXTENT_ONE;
    if (size < WEFT_NARROW_EXTENT) return WEFT_EXTENT_NARROW;
    return size % WEFT_MAX_WIDTH ? WEFT_EXTENT_ANY : WEFT_EXTENT_WHOLE;
}

static void describe_grid(WeftVariant *variant, const WeftLaunch *grid, bool observes_groups) {
    variant->assumptions |= WEFT_ASSUME_SMALL_IDS | WEFT_ASSUME_NO_OFFSET;
    bool fixes_groups = observes_groups;
    for (int d = 0; d < 3; d++) {
        if (grid->global_offset[d] + grid->global_size[d] > SMALL) variant->assumptions &= ~WEFT_ASSUME_SMALL_IDS;
        if (grid->global_offset[d]) variant->assumptions &= ~WEFT_ASSUME_NO_OFFSET;
        variant->extent[d] = extent_of(grid->global_size[d]);
        fixes_groups = fixes_groups && grid->global_size[d] % grid->group_size[d] == 0;
    }
    for (int d = 0; fixes_groups && d < 3; d++) variant->group_size[d] = (uint32_t)grid->group_size[d];
}

// Whatever lies in none of our allocations may be a part of anything.
static AddressRange reach_of(const Argument *argument) {
    if (argument->memory) return (AddressRange){(uintptr_t)argument->memory->bytes, argument->memory->size};
    if (!argument->pointer) return (AddressRange){0};
    AddressRange allocation = allocation_around((uintptr_t)argument->pointer).range;
    return allocation.size ? allocation : (AddressRange){0, UINTPTR_MAX};
}

static uint32_t buffer_assumptions(cl_kernel kernel, const Module *module) {
    if (kernel->indirect_accesses) return 0;
    uint32_t assumptions = BUFFER_ASSUMPTIONS;
    // A program-scope variable can keep a pointer to a buffer from one launch to the next.
    if (module->reply.variables_size) assumptions &= ~WEFT_ASSUME_DISJOINT_BUFFERS;
    AddressRange reaches[MOST_COMPARED];
    size_t count = 0;
    for (size_t i = 0; i < kernel->description->argument_count; i++) {
        AddressRange reach = reach_of(&kernel->arguments[i]);
        if (!reach.size) continue;
        if (reach.size == UINTPTR_MAX) return 0;
        if (reach.size > SMALL) assumptions &= ~WEFT_ASSUME_SMALL_BUFFERS;
        if (count == MOST_COMPARED) assumptions &= ~WEFT_ASSUME_DISJOINT_BUFFERS;
        if (!(assumptions & WEFT_ASSUME_DISJOINT_BUFFERS)) continue;
        for (size_t j = 0; j < count; j++)
            if (ranges_overlap(reach, reaches[j])) assumptions &= ~WEFT_ASSUME_DISJOINT_BUFFERS;
        reaches[count++] = reach;
    }
    return assumptions;
}

static void describe_handles(WeftVariant *variant, cl_kernel kernel) {
    const KernelDescription *description = kernel->description;
    size_t count = 0;
    for (size_t i = 0; i < description->argument_count && count < WEFT_SPECIALISED_HANDLES; i++) {
        const ArgumentDescription *argument = &description->arguments[i];
        if (argument->kind == ARGUMENT_IMAGE) variant->handles[count++] = kernel->arguments[i].memory->image.format;
        if (argument->kind != ARGUMENT_SAMPLER) continue;
        uint64_t bits;
        memcpy(&bits, kernel->argument_block + argument->offset, sizeof bits);
        variant->handles[count++] = (uint32_t)bits;
    }
}

// Kernels often work a child's local size out from their data, and each odd one would cost a compilation.
WeftVariant variant_of_child(const Variants *variants, const WeftLaunch *grid) {
    WeftVariant variant = {0};
    uint64_t items = grid->group_size[0] * grid->group_size[1] * grid->group_size[2];
    if (!variants->is_plain) describe_grid(&variant, grid, variants->description->observes_groups && powerof2(items));
    return variant;
}

WeftVariant variant_of_launch(cl_kernel kernel, const Variants *variants, const WeftLaunch *grid) {
    if (variants->is_plain) return (WeftVariant){0};
    WeftVariant variant = {.assumptions = buffer_assumptions(kernel, variants->module)};
    describe_grid(&variant, grid, variants->description->observes_groups);
    describe_handles(&variant, kernel);
    return variant;
}
