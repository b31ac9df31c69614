// Implements cl_ext_device_fission, the forerunner of OpenCL 1.2's sub-devices, by translating its property lists and
// error codes to and from the core's. The lists differ only in their first two words.
#include "icd/platform/device_fission.h"

#include "runtime/platform/partition.h"
#include "support/allocate.h"

#include <string.h>

typedef cl_device_partition_property_ext Word;
typedef enum Api { FISSION, CORE } Api;
typedef Word ValuePair[2];

static const ValuePair schemes[] = {
    {CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_EQUALLY},
    {CL_DEVICE_PARTITION_BY_COUNTS_EXT, CL_DEVICE_PARTITION_BY_COUNTS},
    {CL_DEVICE_PARTITION_BY_NAMES_EXT, CL_DEVICE_PARTITION_BY_NAMES_EXT},
    {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN},
    {0},
};

static const ValuePair domains[] = {
    {CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE},
    {CL_AFFINITY_DOMAIN_NUMA_EXT, CL_DEVICE_AFFINITY_DOMAIN_NUMA},
    {CL_AFFINITY_DOMAIN_L4_CACHE_EXT, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
    {CL_AFFINITY_DOMAIN_L3_CACHE_EXT, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
    {CL_AFFINITY_DOMAIN_L2_CACHE_EXT, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {CL_AFFINITY_DOMAIN_L1_CACHE_EXT, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE},
    {0},
};

// Replaces a value of one API by that of the other. False if it is not in the table.
static bool translate(Word *word, const ValuePair *table, Api from) {
    while ((*table)[from] && (*table)[from] != *word) table++;
    *word = (*table)[!from];
    return *word;
}

static bool translate_list(Word *list, Api from) {
    bool has_domain =
        list[0] == (from == CORE ? CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN : CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT);
    return translate(list, schemes, from) && (!has_domain || translate(list + 1, domains, from));
}

// The length of a list, including the word that should end it. Nothing is read past an entry that is bound to be
// refused.
static size_t list_length(const Word *list, cl_uint compute_units) {
    bool has_names = list[0] == CL_DEVICE_PARTITION_BY_NAMES_EXT;
    if (!has_names && list[0] != CL_DEVICE_PARTITION_BY_COUNTS_EXT) return 3;
    Word end = has_names ? CL_PARTITION_BY_NAMES_LIST_END_EXT : CL_PARTITION_BY_COUNTS_LIST_END_EXT;
    size_t last = 1;
    while (list[last] != end && last <= compute_units) last++;
    return last + 1 + (list[last] == end);
}

static cl_int fission_code(cl_int code) {
    if (code == CL_DEVICE_PARTITION_FAILED) return CL_DEVICE_PARTITION_FAILED_EXT;
    return code == CL_INVALID_DEVICE_PARTITION_COUNT ? CL_INVALID_PARTITION_COUNT_EXT : code;
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device, const Word *properties, cl_uint num_entries,
                             cl_device_id *out_devices, cl_uint *num_devices) {
    ENTER();
    REQUIRE_HANDLE(in_device, OBJECT_DEVICE);
    REQUIRE(out_devices ? num_entries > 0 : num_devices != NULL, NULL, CL_INVALID_VALUE,
            "there is no room for the answer");
    REQUIRE(properties && translate(&(Word){*properties}, schemes, FISSION), NULL, CL_INVALID_VALUE,
            "the properties name no partition scheme");
    Word *list = duplicate(properties, list_length(properties, in_device->compute_units) * sizeof *list);
    if (!list) return OUT_OF_MEMORY(NULL);
    cl_int code = translate_list(list, FISSION)
                      ? partition_device(in_device, (const cl_device_partition_property *)list, true, num_entries,
                                         out_devices, num_devices)
                      : FAIL(NULL, CL_INVALID_VALUE, "%#lx is no affinity domain", properties[1]);
    deallocate(list);
    return fission_code(code);
}

cl_int clRetainDeviceEXT(cl_device_id device) { return clRetainDevice(device); }

cl_int clReleaseDeviceEXT(cl_device_id device) { return clReleaseDevice(device); }

static cl_int answer_words(const InfoSink *sink, const ValuePair *table, cl_bitfield offered) {
    Word words[COUNT_OF(domains)];
    size_t count = 0;
    for (; (*table)[FISSION]; table++)
        if ((*table)[CORE] & offered) words[count++] = (*table)[FISSION];
    return info_bytes(sink, words, count * sizeof *words);
}

static cl_int answer_style(const InfoSink *sink, cl_device_id device) {
    if (!device->parent) return info_ulong(sink, CL_PROPERTIES_LIST_END_EXT);
    TRY(info_bytes(sink, device->partition, device->partition_length * sizeof(Word)));
    Word start[2];
    memcpy(start, device->partition, sizeof start);
    translate_list(start, CORE);
    if (sink->value) memcpy(sink->value, start, sizeof start);
    return CL_SUCCESS;
}

cl_int answer_fission_query(const InfoSink *sink, cl_device_id device, cl_device_info query) {
    if (query == CL_DEVICE_PARTITION_STYLE_EXT) return answer_style(sink, device);
    if (query == CL_DEVICE_PARTITION_TYPES_EXT) return answer_words(sink, schemes, ~(cl_bitfield)0);
    return answer_words(sink, domains, partition_domains(device) & ~CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
}
