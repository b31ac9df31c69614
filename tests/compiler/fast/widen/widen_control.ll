; Tests how the vectoriser widens branches and loops, with masks only where lanes diverge.
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k uniform | FileCheck %s --check-prefix=UNIFORM
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k cheap | FileCheck %s --check-prefix=CHEAP
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k guarded | FileCheck %s --check-prefix=GUARDED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k loop | FileCheck %s --check-prefix=LOOP
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k speculated | FileCheck %s --check-prefix=SPECULATED

; A uniform branch stays a branch, with no mask.
; UNIFORM-LABEL: define {{.*}}@uniform.x8(
; UNIFORM: br i1 %condition
; UNIFORM-NOT: x i1>
; UNIFORM: store <8 x i32> %value, ptr addrspace(1) %out
define void @uniform(i1 %condition, i32 "weft-varying" %value, ptr addrspace(1) "weft-stride"="4" %out) {
entry:
  br i1 %condition, label %then, label %end
then:
  store i32 %value, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; A short, harmless arm runs without a test, and is blended in.
; CHEAP-LABEL: define {{.*}}@cheap.x8(
; CHEAP-NOT: br i1
; CHEAP: %[[SQUARE:.+]] = mul <8 x i32> %value, %value
; CHEAP-NOT: br i1
; CHEAP: select <8 x i1> %{{.+}}, <8 x i32> %[[SQUARE]],
; CHEAP-NOT: br i1
; CHEAP: ret <8 x i32>
define i32 @cheap(i1 "weft-varying" %condition, i32 "weft-varying" %value) {
entry:
  br i1 %condition, label %then, label %end
then:
  %square = mul i32 %value, %value
  br label %end
end:
  %result = phi i32 [ %value, %entry ], [ %square, %then ]
  ret i32 %result
}

; A uniform store happens once, and only if some lane wants it.
; GUARDED-LABEL: define {{.*}}@guarded.x8(
; GUARDED: %[[ANY:.+]] = icmp ne i8 %{{.+}}, 0
; GUARDED-NEXT: br i1 %[[ANY]], label %[[SOME:[^,]+]],
; GUARDED: {{^}}[[SOME]]:
; GUARDED-NEXT: store i32 7, ptr addrspace(1) %flag
define void @guarded(i1 "weft-varying" %condition, ptr addrspace(1) %flag) {
entry:
  br i1 %condition, label %then, label %end
then:
  store i32 7, ptr addrspace(1) %flag
  br label %end
end:
  ret void
}

; A divergent loop goes round while any lane stays, and keeps its counter scalar.
; LOOP-LABEL: define {{.*}}@loop.x8(
; LOOP: {{^}}header:
; LOOP: add i32 %{{.+}}, 1
; LOOP: icmp ult <8 x i32> %{{.+}}, %limit
; LOOP: %[[ANY:.+]] = icmp ne i8 %{{.+}}, 0
; LOOP-NEXT: br i1 %[[ANY]], label %header, label %after
define i32 @loop(i32 "weft-varying" %limit) {
entry:
  br label %header
header:
  %counter = phi i32 [ 0, %entry ], [ %next, %header ]
  %next = add i32 %counter, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %header, label %after
after:
  %rounds = phi i32 [ %next, %header ]
  ret i32 %rounds
}

; A strided value is computed for lane 0 alone, so it must not become poison when that lane's result is unused.
; SPECULATED-LABEL: define {{.*}}@speculated.x8(
; SPECULATED-NEXT: entry:
; SPECULATED-NEXT: = add i32 %id, 1
; SPECULATED-NEXT: = sub i32 %{{.+}}, 5
define i32 @speculated(i32 "weft-stride"="1" %id, i1 "weft-varying" %is_safe) {
entry:
  %odd = or disjoint i32 %id, 1
  %less = sub nuw i32 %odd, 5
  %result = select i1 %is_safe, i32 %less, i32 0
  ret i32 %result
}
