; Tests the pass guard_division, which keeps integer division from trapping, and the vector code for division.
; RUN: weftcl-compiler passes guard_division %s -k any_divisor | FileCheck %s --check-prefix=ANY
; RUN: weftcl-compiler passes guard_division %s -k by_constant | FileCheck %s --check-prefix=CONSTANT
; RUN: weftcl-compiler passes widen %s -w 8 -k any_divisor | FileCheck %s --check-prefix=NARROW
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k masked | FileCheck %s --check-prefix=MASKED

; Neither 0 nor -1 reaches the instruction.
; ANY-LABEL: define i32 @any_divisor(
; ANY: %[[DIVISOR:.+]] = freeze i32 %b
; ANY-DAG: icmp eq i32 %[[DIVISOR]], 0
; ANY-DAG: icmp eq i32 %[[DIVISOR]], -1
; ANY: %[[SAFE:.+]] = select i1 %{{.+}}, i32 1, i32 %[[DIVISOR]]
; ANY: sdiv i32 %{{.+}}, %[[SAFE]]
; Lanes of 32 bits are divided as doubles.
; NARROW-LABEL: define {{.*}}@any_divisor.x8(
; NARROW-NOT: sdiv
; NARROW: fdiv <8 x double>
; NARROW-NEXT: fptosi
define i32 @any_divisor(i32 "weft-varying" %a, i32 "weft-varying" %b) {
entry:
  %quotient = sdiv i32 %a, %b
  ret i32 %quotient
}

; CONSTANT-LABEL: define i32 @by_constant(
; CONSTANT-NEXT: entry:
; CONSTANT-NEXT: srem i32 %a, 7
define i32 @by_constant(i32 %a) {
entry:
  %remainder = srem i32 %a, 7
  ret i32 %remainder
}

; Inactive lanes divide by 1.
; MASKED-LABEL: define {{.*}}@masked.x8(
; MASKED: %[[SAFE:.+]] = select <8 x i1> %{{.+}}, <8 x i64> %b, <8 x i64> splat (i64 1)
; MASKED: udiv <8 x i64> %a, %[[SAFE]]
define i64 @masked(i64 "weft-varying" %a, i64 "weft-varying" %b) {
entry:
  %is_zero = icmp eq i64 %b, 0
  br i1 %is_zero, label %end, label %divide
divide:
  %quotient = udiv i64 %a, %b
  br label %end
end:
  %result = phi i64 [ 0, %entry ], [ %quotient, %divide ]
  ret i64 %result
}
