; Tests how the vectoriser widens atomic operations.
; RUN: weftcl-compiler passes widen %s -w 8 -k one_address | FileCheck %s --check-prefix=ONE
; RUN: weftcl-compiler passes widen %s -w 8 -k exchange | FileCheck %s --check-prefix=EXCHANGE
; RUN: weftcl-compiler passes widen %s -w 8 -k masked | FileCheck %s --check-prefix=MASKED

; The lanes' updates of one address become one update.
; ONE-LABEL: define {{.*}}@one_address.x8(
; ONE-NOT: br
; ONE: atomicrmw add ptr addrspace(1) %total, i32
; ONE-NOT: {{atomicrmw|br }}
; ONE: ret <8 x i32>
define i32 @one_address(ptr addrspace(1) %total, i32 "weft-varying" %value) {
entry:
  %old = atomicrmw add ptr addrspace(1) %total, i32 %value monotonic
  ret i32 %old
}

; Exchanges do not combine.
; EXCHANGE-LABEL: define {{.*}}@exchange.x8(
; EXCHANGE: {{^}}lane:
; EXCHANGE: atomicrmw xchg
; EXCHANGE: br i1 %{{.+}}, label %lane,
define i32 @exchange(ptr addrspace(1) %slot, i32 "weft-varying" %value) {
entry:
  %old = atomicrmw xchg ptr addrspace(1) %slot, i32 %value monotonic
  ret i32 %old
}

; A full packet updates local memory with no loop over its lanes.
; MASKED-LABEL: define {{.*}}@masked.x8(
; MASKED: {{^}}full:
; MASKED-COUNT-8: atomicrmw add
; MASKED: {{^}}lane:
; MASKED: atomicrmw add
define void @masked(ptr addrspace(3) %bins, i32 "weft-varying" %key) {
entry:
  %is_small = icmp ult i32 %key, 256
  br i1 %is_small, label %count, label %end
count:
  %bin = getelementptr i32, ptr addrspace(3) %bins, i32 %key
  %old = atomicrmw add ptr addrspace(3) %bin, i32 1 monotonic
  br label %end
end:
  ret void
}
