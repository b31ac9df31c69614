; Tests the pass place_local_variables, which lays out a kernel's variables in local memory.
; RUN: weftcl-compiler passes place_local_variables %s | FileCheck %s
; The most aligned come first, so nothing is padded. What the kernel does not reach takes no room.

; CHECK-NOT: @flag =
; CHECK-NOT: @tile =
; CHECK: @elsewhere =
@flag = internal addrspace(3) global i8 undef, align 1
@tile = internal addrspace(3) global [48 x float] undef, align 4
@elsewhere = internal addrspace(3) global [64 x float] undef, align 4

; CHECK-LABEL: define void @k(
; CHECK: entry:
; CHECK-DAG: %[[TILE:[0-9]+]] = call align 64 ptr addrspace(3) @__weft_local_variable(i64 0)
; CHECK-DAG: %[[FLAG:[0-9]+]] = call align 1 ptr addrspace(3) @__weft_local_variable(i64 192)
; CHECK: then:
; CHECK: getelementptr {{.*}} %[[TILE]], i64 8
; CHECK: phi ptr addrspace(3) [ %[[FLAG]], %entry ]
define void @k(i1 %condition) {
entry:
  br i1 %condition, label %then, label %join
then:
  br label %join
join:
  %place = phi ptr addrspace(3) [ @flag, %entry ], [ getelementptr (i8, ptr addrspace(3) @tile, i64 8), %then ]
  store i8 1, ptr addrspace(3) %place
  call void @callee()
  ret void
}

; CHECK-LABEL: define void @callee(
; CHECK-NEXT: @__weft_local_variable(i64 192)
define void @callee() {
  store i8 0, ptr addrspace(3) @flag
  ret void
}

; CHECK: memory(none)
