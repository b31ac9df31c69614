// Tests the pass lower_printf, which packs printf's arguments into a block for the driver.
// RUN: weftcl-compiler show portable %s | weftcl-compiler passes retarget,lower_printf - | FileCheck %s
// Each value follows a word that holds, from the top, its element count, element size and kind.

// CHECK-LABEL: define {{.*}}imp_k(
// CHECK: %[[VALUES:[0-9]+]] = alloca [64 x i8], align 8
// CHECK: store i64 [[#%u,0x0001000400000001]], ptr %[[VALUES]]
// CHECK-NEXT: getelementptr i8, ptr %[[VALUES]], i64 8
// CHECK-NEXT: store i32
// CHECK-NEXT: getelementptr i8, ptr %[[VALUES]], i64 16
// CHECK-NEXT: store i64 [[#%u,0x0003000400000002]]
// CHECK-NEXT: getelementptr i8, ptr %[[VALUES]], i64 24
// CHECK-NEXT: store <3 x float> {{.*}} align 8
// CHECK-NEXT: getelementptr i8, ptr %[[VALUES]], i64 40
// CHECK-NEXT: store i64 [[#%u,0x0001000800000003]]
// CHECK: getelementptr i8, ptr %[[VALUES]], i64 56
// CHECK-NEXT: store i64 0
// CHECK-NEXT: %[[LAUNCH:[0-9]+]] = call ptr addrspace(2) @__weft_launch()
// CHECK: %[[RESULT:[0-9]+]] = call i32 %{{[0-9]+}}(ptr addrspace(2) %[[LAUNCH]], {{.*}} @.str, ptr %[[VALUES]])
// CHECK: store i32 %[[RESULT]]
// CHECK-NOT: @printf
kernel void k(global int *out, int n, float3 v) { *out = printf("%d %v3hlf %s", n, v, "text"); }
