// Tests the pass split_regions, which cuts a kernel at its barriers and saves the values that live across them.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..split_regions %t -k saves -w 8 -i x86-64-v3 -g 64 | FileCheck %s -check-prefix=SAVES
// RUN: weftcl-compiler passes ..split_regions %t -k uneven -w 8 -i x86-64-v3 -g 64 | FileCheck %s -check-prefix=UNEVEN

// A varying value is saved in the frame, and a uniform one in the group's state. The address is computed again.
// SAVES-LABEL: define void @region(
// SAVES-DAG: %[[OWN:.+]] = load float, ptr addrspace(1)
// SAVES-DAG: %[[SHARED:.+]] = load i32, ptr addrspace(1) %in
// SAVES-DAG: %[[IN_FRAME:.+]] = getelementptr i8, ptr %frame
// SAVES-DAG: store float %[[OWN]], ptr %[[IN_FRAME]]
// SAVES-DAG: %[[IN_STATE:.+]] = getelementptr i8, ptr %state
// SAVES-DAG: store i32 %[[SHARED]], ptr %[[IN_STATE]]
// SAVES-NOT: {{store (ptr|i64)|call .*barrier}}
// SAVES: define void @region.1({{.*}} %in, i32 %[[RESTORED:.+]])
// SAVES-DAG: getelementptr {{.*}} %out, i64 %global_id.x
// SAVES-DAG: load float, ptr %
// SAVES-NOT: load
// SAVES: sitofp i32 %[[RESTORED]]
kernel void saves(global float *out, global const int *in) {
    size_t id = get_global_id(0);
    float own = out[id];
    int shared = in[0];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[id] = own + shared;
}

// Where some work-items may not reach the barrier, each keeps the number of its own next region.
// UNEVEN-LABEL: define void @region(
// UNEVEN: %next = phi i32
// UNEVEN: store i32 %next, ptr
// UNEVEN: atomicrmw umin ptr %state, i32 %next
// UNEVEN-LABEL: define void @region.1(
// UNEVEN: %[[OWN:.+]] = load i32, ptr %
// UNEVEN: %[[IS_DUE:.+]] = icmp eq i32 %[[OWN]], 1
// UNEVEN: br i1 %[[IS_DUE]], label %due, label %exit
kernel void uneven(global int *out) {
    if (out[get_global_id(0)]) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}
