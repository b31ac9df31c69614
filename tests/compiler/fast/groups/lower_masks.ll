; Tests the pass lower_masks, for CPUs with and without mask registers.
; RUN: weftcl-compiler passes lower_masks %s -i x86-64-v3 | FileCheck %s
; RUN: weftcl-compiler passes lower_masks %s -i x86-64-v4 | FileCheck %s --check-prefix=REGISTERS

; Without mask registers, a mask crosses blocks as whole lanes, and its user looks at their signs.
; CHECK: %[[LANES:.+]] = sext <8 x i1> %less to <8 x i32>
; CHECK: %[[MASK:.+]] = phi <8 x i32> [ %[[LANES]], %entry ], [ zeroinitializer, %none ]
; CHECK: %[[SIGNS:.+]] = icmp slt <8 x i32> %[[MASK]], zeroinitializer
; CHECK: select <8 x i1> %[[SIGNS]]
; REGISTERS: %mask = phi <8 x i1>
define <8 x i32> @k(<8 x i32> %a, <8 x i32> %b, i1 %condition) {
entry:
  %less = icmp slt <8 x i32> %a, %b
  br i1 %condition, label %none, label %join
none:
  br label %join
join:
  %mask = phi <8 x i1> [ %less, %entry ], [ zeroinitializer, %none ]
  %result = select <8 x i1> %mask, <8 x i32> %a, <8 x i32> %b
  ret <8 x i32> %result
}
