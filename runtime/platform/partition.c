// Divides a device into sub-devices. Each partition scheme fills in a plan that assigns cores to parts, and common code
// then makes a sub-device of each part.
#include "runtime/platform/partition.h"

#include "device/machine/topology.h"
#include "runtime/object/error.h"
#include "support/allocate.h"

#include <sys/param.h>

typedef struct Plan {
    bool is_fission;
    cl_uint part_count;
    uint16_t part_of[MAX_CORES]; // counted from 1; 0 for a core that is left out
    const cl_device_partition_property *properties;
    size_t property_length;
    cl_device_partition_property by_domain[3]; // the properties to report, with "next partitionable" resolved
} Plan;

static cl_device_affinity_domain domain_bit(Domain domain) {
    return (cl_device_affinity_domain)CL_DEVICE_AFFINITY_DOMAIN_NUMA << domain;
}

static cl_int nothing_to_divide(const Plan *plan) {
    return plan->is_fission ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_VALUE;
}

// Makes a part of the next `size` free cores, so that its cores are neighbours.
static void add_part(Plan *plan, cl_device_id device, size_t size) {
    plan->part_count++;
    for (const uint16_t *core = device_topology()->order; size; core++) {
        if (!cores_have(&device->cores, *core) || plan->part_of[*core]) continue;
        plan->part_of[*core] = plan->part_count;
        size--;
    }
}

static cl_int plan_equally(Plan *plan, cl_device_id device) {
    cl_device_partition_property size = plan->properties[1];
    REQUIRE(size > 0, NULL, plan->is_fission ? CL_INVALID_DEVICE_PARTITION_COUNT : CL_INVALID_VALUE,
            "a sub-device cannot have %td compute units", size);
    REQUIRE(size <= device->compute_units, NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
            "parts of %td compute units do not fit in a device of %u", size, device->compute_units);
    REQUIRE(size < device->compute_units, NULL, CL_DEVICE_PARTITION_FAILED, "the one part would be the whole device");
    for (cl_uint left = device->compute_units; left >= size; left -= size) add_part(plan, device, size);
    plan->property_length = 3;
    return CL_SUCCESS;
}

static cl_int plan_by_counts(Plan *plan, cl_device_id device) {
    const cl_device_partition_property *size = plan->properties + 1;
    for (cl_uint left = device->compute_units; *size != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; left -= *size++) {
        REQUIRE(*size > 0 && *size <= left, NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                "a part of %td compute units was asked for, with %u left", *size, left);
        add_part(plan, device, *size);
    }
    REQUIRE(plan->part_count, NULL, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
    plan->property_length = plan->part_count + 3;
    return CL_SUCCESS;
}

// A compute unit's name is its place among the device's cores, in the order that puts neighbours side by side.
static unsigned core_named(cl_device_id device, size_t name) {
    const uint16_t *core = device_topology()->order;
    while (!cores_have(&device->cores, *core) || name--) core++;
    return *core;
}

static cl_int plan_by_names(Plan *plan, cl_device_id device) {
    cl_int bad_name = plan->is_fission ? CL_INVALID_PARTITION_NAME_EXT : CL_DEVICE_PARTITION_FAILED;
    const cl_device_partition_property *name = plan->properties + 1;
    for (; (cl_device_partition_property_ext)*name != CL_PARTITION_BY_NAMES_LIST_END_EXT; name++) {
        REQUIRE(*name >= 0 && *name < device->compute_units, NULL, bad_name, "there is no compute unit %td among %u",
                *name, device->compute_units);
        uint16_t *part = &plan->part_of[core_named(device, *name)];
        REQUIRE(!*part, NULL, bad_name, "compute unit %td is named twice", *name);
        *part = plan->part_count = 1;
    }
    REQUIRE(plan->part_count, NULL, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of names is empty");
    plan->property_length = name - plan->properties + 2;
    return CL_SUCCESS;
}

static void split_along(Plan *plan, cl_device_id device, Domain domain) {
    const uint16_t *group = device_topology()->group[domain];
    uint16_t part_of_group[MAX_CORES] = {0};
    for (unsigned core = 0; core < MAX_CORES; core++) {
        if (!cores_have(&device->cores, core)) continue;
        uint16_t *part = &part_of_group[group[core]];
        // Under a CPU quota there can be more groups than compute units.
        if (!*part && plan->part_count < device->compute_units) *part = ++plan->part_count;
        plan->part_of[core] = *part;
    }
}

cl_device_affinity_domain partition_domains(cl_device_id device) {
    cl_device_affinity_domain domains = 0;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        Plan plan = {0};
        split_along(&plan, device, domain);
        if (plan.part_count > 1) domains |= domain_bit(domain) | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }
    return domains;
}

static cl_int plan_by_domain(Plan *plan, cl_device_id device) {
    cl_device_affinity_domain wanted = plan->properties[1], offered = partition_domains(device);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        cl_device_affinity_domain bit = domain_bit(domain);
        if (!(offered & bit) || (wanted != bit && wanted != CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)) continue;
        split_along(plan, device, domain);
        plan->by_domain[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
        plan->by_domain[1] = (cl_device_partition_property)bit;
        plan->by_domain[2] = plan->properties[2];
        plan->properties = plan->by_domain;
        plan->property_length = COUNT_OF(plan->by_domain);
        return CL_SUCCESS;
    }
    return FAIL(NULL, nothing_to_divide(plan), "affinity domain 0x%lx does not divide this device", wanted);
}

static cl_int make_plan(Plan *plan, cl_device_id device) {
    REQUIRE(plan->properties, NULL, CL_INVALID_VALUE, "the partition's properties are NULL");
    REQUIRE(device->compute_units > 1, NULL, nothing_to_divide(plan),
            "a device of one compute unit cannot be partitioned");
    switch (plan->properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return plan_equally(plan, device);
    case CL_DEVICE_PARTITION_BY_COUNTS: return plan_by_counts(plan, device);
    case CL_DEVICE_PARTITION_BY_NAMES_EXT: return plan_by_names(plan, device); // also BY_NAMES_INTEL
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return plan_by_domain(plan, device);
    default: return FAIL(NULL, CL_INVALID_VALUE, "there is no partition scheme 0x%tx", plan->properties[0]);
    }
}

static void destroy_sub_device(void *object) {
    cl_device_id device = object;
    deallocate(device->partition);
    object_drop(device->parent);
}

static cl_device_id create_sub_device(const Plan *plan, cl_device_id parent, cl_uint part) {
    cl_device_id device = object_create(sizeof *device, OBJECT_DEVICE, NULL, destroy_sub_device);
    if (!device) return NULL;
    device->parent = object_hold(parent);
    device->is_from_fission = plan->is_fission;
    for (unsigned core = 0; core < MAX_CORES; core++)
        if (plan->part_of[core] == part) cores_add(&device->cores, core);
    device->compute_units = cores_count(&device->cores);
    if (parent->compute_units < cores_count(&parent->cores) && plan->properties == plan->by_domain)
        device->compute_units = MIN(device->compute_units, parent->compute_units / plan->part_count);
    device->partition = duplicate(plan->properties, plan->property_length * sizeof *plan->properties);
    device->partition_length = plan->property_length;
    if (device->partition) return device;
    object_drop(device);
    return NULL;
}

cl_int partition_device(cl_device_id device, const cl_device_partition_property *properties, bool is_fission,
                        cl_uint capacity, cl_device_id *sub_devices, cl_uint *count) {
    Plan plan = {is_fission, .properties = properties};
    TRY(make_plan(&plan, device));
    REQUIRE(!plan.properties[plan.property_length - 1], NULL, CL_INVALID_VALUE,
            "the properties must end after one partition scheme");
    REQUIRE(!sub_devices || is_fission || capacity >= plan.part_count, NULL, CL_INVALID_VALUE,
            "the partition has %u sub-devices, but num_devices is %u", plan.part_count, capacity);
    for (cl_uint i = 0; sub_devices && i < MIN(plan.part_count, capacity); i++) {
        sub_devices[i] = create_sub_device(&plan, device, i + 1);
        if (sub_devices[i]) continue;
        while (i--) object_drop(sub_devices[i]);
        return OUT_OF_MEMORY(NULL);
    }
    if (count) *count = plan.part_count;
    return CL_SUCCESS;
}
