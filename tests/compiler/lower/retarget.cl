// Tests the pass retarget, which replaces spir64's calling conventions and opaque types by the CPU's.
// RUN: weftcl-compiler show portable %s | weftcl-compiler passes retarget - -k copy | FileCheck %s --implicit-check-not='target("' --implicit-check-not=spir_func --implicit-check-not=spir_kernel

// CHECK: define {{.*}}void @copy(ptr addrspace(1) {{[^,]*}}, ptr addrspace(2) {{[^,]*}}, ptr addrspace(1)
// CHECK: alloca [2 x ptr]
// CHECK: call ptr @_Z21async_work_group_copy
kernel void copy(image2d_t image, sampler_t sampler, global float4 *out, local float4 *tile) {
    event_t events[2];
    *tile = read_imagef(image, sampler, (int2)0);
    events[1] = async_work_group_copy(out, tile, 1, 0);
    wait_group_events(1, events + 1);
}
