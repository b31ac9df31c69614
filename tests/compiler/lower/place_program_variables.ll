; Tests the pass place_program_variables, which lays out program-scope variables in one block of memory.
; RUN: weftcl-compiler passes place_program_variables %s | FileCheck %s --implicit-check-not @counter --implicit-check-not @pointed_at --implicit-check-not @unused
; A variable that this kernel does not use keeps its room, and a constant moves only if an initialiser ties it.

@counter = addrspace(1) global i32 0, align 4
@unused = addrspace(1) global ptr addrspace(2) @pointed_at, align 8
@pointed_at = addrspace(2) constant i16 7, align 2
; CHECK: @table = addrspace(2) constant
@table = addrspace(2) constant i16 9, align 2

; CHECK-LABEL: define void @k(
; CHECK: @__weft_launch()
; CHECK: %[[BLOCK:[0-9]+]] = load ptr addrspace(1), {{.*}} !invariant.load
; CHECK: %[[PLACE:[0-9]+]] = getelementptr i8, ptr addrspace(1) %[[BLOCK]], i64 12
; CHECK: %[[POINTED_AT:[0-9]+]] = addrspacecast ptr addrspace(1) %[[PLACE]] to ptr addrspace(2)
; CHECK: %[[COUNTER:[0-9]+]] = getelementptr i8, ptr addrspace(1) %{{[0-9]+}}, i64 8
; CHECK: load i16, ptr addrspace(2) %[[POINTED_AT]]
; CHECK: load i16, ptr addrspace(2) @table
; CHECK: store i16 %sum, ptr addrspace(1) %[[COUNTER]]
define void @k() {
  %a = load i16, ptr addrspace(2) @pointed_at
  %b = load i16, ptr addrspace(2) @table
  %sum = add i16 %a, %b
  store i16 %sum, ptr addrspace(1) @counter
  ret void
}
