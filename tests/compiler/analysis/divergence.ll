; Tests the divergence analysis, through its printed results for branches and loops.
; RUN: weftcl-compiler passes print_analysis %s -k branches | FileCheck %s --check-prefix=BRANCHES
; RUN: weftcl-compiler passes print_analysis %s -k loop | FileCheck %s --check-prefix=LOOP
; Which blocks need a mask of their own, and what that does to their phis.

; BRANCHES: {{^}}agreed:{{$}}
; BRANCHES: {{^}}first.join:{{$}}
; BRANCHES-NEXT: %same: uniform
; BRANCHES: {{^}}disputed: masked guarded
; BRANCHES-NEXT: %inside: uniform
; BRANCHES: {{^}}second.join: mixed
; BRANCHES-NEXT: %different: varying
define void @branches(i1 %uniform, i1 "weft-varying" %varying, ptr addrspace(1) %in) {
entry:
  br i1 %uniform, label %agreed, label %first.join
agreed:
  br label %first.join
first.join:
  %same = phi i32 [ 1, %entry ], [ 2, %agreed ]
  br i1 %varying, label %disputed, label %second.join
disputed:
  %inside = load i32, ptr addrspace(1) %in
  br label %second.join
second.join:
  %different = phi i32 [ 1, %first.join ], [ %inside, %disputed ]
  ret void
}

; The lanes that remain agree on the counter. Those that have left did so at different times.
; LOOP: {{^}}header: masked
; LOOP-NEXT: %counter: uniform
; LOOP-NEXT: %place: stride 1{{$}}
; LOOP: {{^}}after: mixed
; LOOP-NEXT: %rounds: varying
define void @loop(i32 "weft-stride"="1" %id, i32 "weft-varying" %limit) {
entry:
  br label %header
header:
  %counter = phi i32 [ 0, %entry ], [ %next, %header ]
  %place = phi i32 [ %id, %entry ], [ %further, %header ]
  %next = add i32 %counter, 1
  %further = add i32 %place, 100
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %header, label %after
after:
  %rounds = phi i32 [ %next, %header ]
  ret void
}
