// Tests cl_ext_device_fission, the extension that made sub-devices before OpenCL 1.2 had them.
#include "tests/harness/commands.h"

#include <sched.h>

typedef cl_device_partition_property_ext Word;
#define NAMES_END CL_PARTITION_BY_NAMES_LIST_END_EXT

static cl_device_id first_part(const Word *scheme, size_t size) {
    cl_device_id parts[2] = {0};
    OK(EXTENSION(clCreateSubDevicesEXT)(device, scheme, 1, parts, NULL));
    assert_null(parts[1]);
    assert_ptr_equal(INFO(cl_device_id, clGetDeviceInfo, parts[0], CL_DEVICE_PARENT_DEVICE_EXT), device);
    Word style[8];
    size_t style_size;
    OK(clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_STYLE_EXT, sizeof style, style, &style_size));
    assert_int_equal(style_size, size);
    assert_memory_equal(style, scheme, size);
    return parts[0];
}
#define FIRST_PART(...) first_part((Word[]){__VA_ARGS__}, sizeof((Word[]){__VA_ARGS__}))

// The context was made for the root device alone.
static cpu_set_t cores_of(cl_device_id part) {
    cl_command_queue own = NEW(clCreateCommandQueue, context, part, 0);
    cpu_set_t cores;
    OK(clReleaseEvent(enqueue_call(own, note_cores, &cores, NULL)));
    OK(clFinish(own));
    OK(clReleaseCommandQueue(own));
    OK(EXTENSION(clReleaseDeviceEXT)(part));
    return cores;
}

TEST(names_choose_the_cores) {
    cl_uint units = units_to_divide(), count;
    OK(EXTENSION(clCreateSubDevicesEXT)(device, (Word[]){CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0}, 0, NULL, &count));
    assert_int_equal(count, units);
    cpu_set_t first = cores_of(FIRST_PART(CL_DEVICE_PARTITION_BY_NAMES_EXT, 0, NAMES_END, 0));
    cpu_set_t second = cores_of(FIRST_PART(CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, NAMES_END, 0));
    cpu_set_t both = cores_of(FIRST_PART(CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, 0, NAMES_END, 0));
    cpu_set_t equal = cores_of(FIRST_PART(CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0));
    assert_true(CPU_EQUAL(&equal, &first));
    CPU_XOR(&first, &first, &second);
    assert_int_equal(CPU_COUNT(&first), 2);
    assert_true(CPU_EQUAL(&first, &both));
}

TEST(the_core_call_takes_names_too) {
    cl_uint units = units_to_divide();
    cl_device_partition_property names[] = {CL_DEVICE_PARTITION_BY_NAMES_INTEL, 1, CL_PARTITION_BY_NAMES_LIST_END_INTEL,
                                            0};
    cl_device_id part;
    OK(clCreateSubDevices(device, names, 1, &part, NULL));
    assert_int_equal(INFO(cl_uint, clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    cl_device_partition_property got[COUNT(names)];
    OK(clGetDeviceInfo(part, CL_DEVICE_PARTITION_TYPE, sizeof got, got, NULL));
    assert_memory_equal(got, names, sizeof names);
    OK(clReleaseDevice(part));
    names[1] = units;
    EXPECT(clCreateSubDevices(device, names, 1, &part, NULL), CL_DEVICE_PARTITION_FAILED);
}

TEST(a_part_builds_and_runs_in_its_parents_context) {
    units_to_divide();
    cl_device_id part = FIRST_PART(CL_DEVICE_PARTITION_BY_COUNTS_EXT, 1, 1, 0, 0);
    OK(EXTENSION(clRetainDeviceEXT)(part));
    assert_int_equal(INFO(cl_uint, clGetDeviceInfo, part, CL_DEVICE_REFERENCE_COUNT_EXT), 2);
    OK(EXTENSION(clReleaseDeviceEXT)(part));
    cl_program program = load_program(SOURCE(kernel void k(global int *out) { *out = 7; }));
    OK(clBuildProgram(program, 1, &part, "", NULL, NULL));
    cl_kernel kernel = NEW(clCreateKernel, program, "k");
    OK(clReleaseCommandQueue(queue));
    queue = NEW(clCreateCommandQueue, context, part, 0);
    OK(EXTENSION(clReleaseDeviceEXT)(part));
    int got;
    run_kernel(kernel, 1, 1, &got, sizeof got);
    assert_int_equal(got, 7);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
}

TEST(a_core_sub_device_still_needs_a_context_of_its_own) {
    units_to_divide();
    cl_device_id part;
    OK(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0}, 1, &part,
                          NULL));
    EXPECT_REFUSED(CL_INVALID_DEVICE, clCreateCommandQueue, context, part, 0);
    OK(clReleaseDevice(part));
}

TEST(just_the_listed_domains_divide_the_device) {
    assert_int_equal(DEVICE_INFO(Word, CL_DEVICE_PARTITION_STYLE_EXT), CL_PROPERTIES_LIST_END_EXT);
    Word types[4], listed[5];
    OK(clGetDeviceInfo(device, CL_DEVICE_PARTITION_TYPES_EXT, sizeof types, types, NULL));
    EXPECT_EACH(types, 4, CL_DEVICE_PARTITION_EQUALLY_EXT + i);
    size_t size;
    OK(clGetDeviceInfo(device, CL_DEVICE_AFFINITY_DOMAINS_EXT, sizeof listed, listed, &size));
    const Word *next = listed, domains[] = {CL_AFFINITY_DOMAIN_NUMA_EXT, 4, 3, 2, 1};
    for (size_t i = 0; i < COUNT(domains); i++) {
        Word scheme[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, domains[i], 0};
        if (next < listed + size / sizeof *listed && *next == domains[i]) {
            OK(clReleaseDevice(first_part(scheme, sizeof scheme)));
            next++;
        } else {
            EXPECT(EXTENSION(clCreateSubDevicesEXT)(device, scheme, 0, NULL, &(cl_uint){0}),
                   CL_DEVICE_PARTITION_FAILED_EXT);
        }
    }
    assert_int_equal((next - listed) * sizeof *listed, size);
}

TEST(bad_schemes_get_the_extensions_own_codes) {
    cl_uint units = units_to_divide(), count;
    const struct {
        cl_int status;
        Word scheme[5];
    } cases[] = {
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_EQUALLY, 1}},
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_EQUALLY_EXT, 1, CL_DEVICE_PARTITION_EQUALLY_EXT, 1}},
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, 5}},
        {CL_INVALID_PARTITION_COUNT_EXT, {CL_DEVICE_PARTITION_EQUALLY_EXT, 0}},
        {CL_INVALID_PARTITION_COUNT_EXT, {CL_DEVICE_PARTITION_BY_COUNTS_EXT, units, 1}},
        {CL_INVALID_PARTITION_COUNT_EXT, {CL_DEVICE_PARTITION_BY_NAMES_EXT, NAMES_END}},
        {CL_INVALID_PARTITION_NAME_EXT, {CL_DEVICE_PARTITION_BY_NAMES_EXT, units, NAMES_END}},
        {CL_INVALID_PARTITION_NAME_EXT, {CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, 1, NAMES_END}},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        EXPECT(EXTENSION(clCreateSubDevicesEXT)(device, cases[i].scheme, 0, NULL, &count), cases[i].status);
    EXPECT(EXTENSION(clCreateSubDevicesEXT)(device, NULL, 0, NULL, &count), CL_INVALID_VALUE);
    EXPECT(EXTENSION(clCreateSubDevicesEXT)(device, (Word[]){CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0}, 0, NULL, NULL),
           CL_INVALID_VALUE);
}
