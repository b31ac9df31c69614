// Tests the Khronos C++ bindings on WeftCL, with a context of sub-devices and a program made from binaries.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <cstdio>
#include <stdexcept>

namespace {

const char source[] =
    "kernel void ramp(global int *out, int step) { out[get_global_id(0)] = get_global_id(0) * step; }";

void check(bool condition, const std::string &claim) {
    if (!condition) throw std::runtime_error("not true: " + claim);
}

std::vector<cl::Device> split_into_single_units(cl::Device device) {
    cl_uint units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    if (units == 1) return {device};

    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    std::vector<cl::Device> parts;
    device.createSubDevices(equally, &parts);
    check(parts.size() == units, "each unit makes a sub-device");
    for (const cl::Device &part : parts) {
        check(part.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() == 1, "a sub-device has one unit");
        check(part.getInfo<CL_DEVICE_PARENT_DEVICE>()() == device(), "a sub-device knows its parent");
        check(part.getInfo<CL_DEVICE_REFERENCE_COUNT>() == 1, "retains and releases balance");
    }
    return parts;
}

// Both programs are released by the time this returns.
cl::Kernel kernel_from_binaries(const cl::Context &context, const std::vector<cl::Device> &devices) {
    cl::Program original(context, source, true);
    cl::Program::Binaries binaries = original.getInfo<CL_PROGRAM_BINARIES>();
    check(binaries.size() == devices.size(), "each device has a binary");
    cl::Program loaded(context, devices, binaries);
    loaded.build(devices);
    return {loaded, "ramp"};
}

void run_on_each_device() {
    cl::Platform platform = cl::Platform::getDefault();
    check(platform.getInfo<CL_PLATFORM_NAME>() == "WeftCL", "the platform is WeftCL");
    std::vector<cl::Device> devices = split_into_single_units(cl::Device::getDefault());
    cl::Context context(devices);
    cl::Kernel kernel = kernel_from_binaries(context, devices);
    check(kernel.getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_KERNEL_NAMES>() == "ramp", "the program lives on");

    std::vector<int> values(1001);
    cl::Buffer buffer(context, CL_MEM_WRITE_ONLY, values.size() * sizeof(int));
    int step = 2;
    for (const cl::Device &device : devices) {
        cl::CommandQueue queue(context, device);
        cl::KernelFunctor<cl::Buffer, int> ramp(kernel);
        ramp(cl::EnqueueArgs(queue, cl::NDRange(values.size())), buffer, ++step).wait();
        cl::copy(queue, buffer, values.begin(), values.end());
        for (size_t i = 0; i < values.size(); i++) check(values[i] == int(i) * step, "the kernel wrote its ramp");
    }
}

} // namespace

int main() {
    try {
        run_on_each_device();
        return 0;
    } catch (const cl::Error &error) {
        fprintf(stderr, "%s gave %d\n", error.what(), error.err());
    } catch (const std::runtime_error &error) {
        fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
