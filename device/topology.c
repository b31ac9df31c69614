// Asks hwloc for the topology. The library is opened only then, because loading it would double the driver's start-up.
#include "device/topology.h"

#include "device/limits.h"

#include <dlfcn.h>
#include <hwloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define HWLOC_LIBRARY "libhwloc.so.15"
#define HWLOC_FUNCTIONS(X)                                                                                             \
    X(topology_init)                                                                                                   \
    X(topology_set_flags)                                                                                              \
    X(topology_load)                                                                                                   \
    X(topology_destroy)                                                                                                \
    X(get_type_depth)                                                                                                  \
    X(get_obj_by_depth)                                                                                                \
    X(bitmap_next)

static struct {
#define DECLARE(name) __typeof__(hwloc_##name) *(name);
    HWLOC_FUNCTIONS(DECLARE)
#undef DECLARE
} hwloc;

static Topology topology;

static bool open_hwloc(void) {
    void *library = dlopen(HWLOC_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool whole = library;
#define FIND(name) whole = whole && (hwloc.name = dlsym(library, "hwloc_" #name));
    HWLOC_FUNCTIONS(FIND)
#undef FIND
    return whole;
}

static hwloc_obj_t first_of(hwloc_topology_t machine, hwloc_obj_type_t type) {
    return hwloc.get_obj_by_depth(machine, hwloc.get_type_depth(machine, type), 0);
}

static void read_domain(hwloc_topology_t machine, Domain domain) {
    static const hwloc_obj_type_t types[DOMAIN_COUNT] = {HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE,
                                                         HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};
    for (hwloc_obj_t part = first_of(machine, types[domain]); part; part = part->next_cousin) {
        for (int core = -1; (core = hwloc.bitmap_next(part->cpuset, core)) >= 0 && core < CPU_SETSIZE;) {
            topology.group[domain][core] = part->logical_index;
            if (domain == DOMAIN_NUMA || topology.cache_size || !CPU_ISSET(core, &device_limits()->cores)) continue;
            topology.cache_size = part->attr->cache.size;
            topology.cache_line_size = part->attr->cache.linesize;
        }
    }
}

// Lists the cores that hwloc knows, and returns how many.
static unsigned read_machine(cpu_set_t *listed) {
    hwloc_topology_t machine;
    if (!open_hwloc() || hwloc.topology_init(&machine)) return 0;
    unsigned count = 0;
    // I/O discovery is off by default and must stay so: its OpenCL plug-in would call back into the loader.
    hwloc.topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (!hwloc.topology_load(machine)) {
        for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) read_domain(machine, domain);
        for (hwloc_obj_t core = first_of(machine, HWLOC_OBJ_PU); core; core = core->next_cousin) {
            if (core->os_index >= CPU_SETSIZE) continue;
            topology.order[count++] = core->os_index;
            CPU_SET(core->os_index, listed);
        }
    }
    hwloc.topology_destroy(machine);
    return count;
}

// The number that follows `label` at the start of a line, or 0.
static unsigned long labelled_number(const char *path, const char *label) {
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    unsigned long number = 0;
    for (char line[256]; !number && fgets(line, sizeof line, file);)
        if (!strncmp(line, label, strlen(label))) number = strtoul(line + strcspn(line, "0123456789"), NULL, 10);
    (void)fclose(file);
    return number;
}

static void discover(void) {
    cpu_set_t listed = {0};
    unsigned count = read_machine(&listed);
    for (unsigned core = 0; core < CPU_SETSIZE; core++)
        if (!CPU_ISSET(core, &listed)) topology.order[count++] = core;

    // Virtual machines have no cpufreq.
    topology.megahertz = labelled_number("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "") / 1000;
    if (!topology.megahertz) topology.megahertz = labelled_number("/proc/cpuinfo", "cpu MHz");
}

const Topology *device_topology(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
    return &topology;
}
