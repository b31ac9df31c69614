// Tests the pass limit_packet_loops, which turns a test such as `if (lid < n)` into the bound of the loop over packets.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..limit_packet_loops %t -k tree -w 8 -i x86-64-v3 -g 64 | FileCheck %s -check-prefix=TREE
// RUN: weftcl-compiler passes ..limit_packet_loops %t -k busy -w 8 -i x86-64-v3 -g 64 | FileCheck %s -check-prefix=BUSY

// No work-item from `span` on has anything to do, so the loop over packets ends there.
// TREE-LABEL: define void @region.1(
// TREE-DAG: %[[SPAN:.+]] = sext i32 %span to i64
// TREE-DAG: %[[LIMIT:.+]] = freeze i64 %[[SPAN]]
// TREE-DAG: %[[FIELD:.+]] = getelementptr i8, ptr %state
// TREE: store i64 %[[LIMIT]], ptr %[[FIELD]]
kernel void tree(local int *t, int span) {
    size_t l = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < span) t[l] += t[l + span];
}

// Here every work-item has something to do, so the loop is not limited.
// BUSY-LABEL: define void @region.1(
// BUSY-NOT: ptr %state, i64
// BUSY: ret void
kernel void busy(local int *t, int span) {
    size_t l = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < span) t[l] += t[l + span];
    t[l + 128] = 0;
}
