; Tests the pass expand_memory_calls, which replaces calls such as memcpy by loads and stores.
; RUN: weftcl-compiler passes expand_memory_calls %s -k short | FileCheck %s --check-prefix=SHORT
; RUN: weftcl-compiler passes expand_memory_calls %s -k long | FileCheck %s --check-prefix=LONG

; No piece is wider than the alignment of both ends, or reaches past the last byte.
; SHORT-LABEL: define void @short(
; SHORT-COUNT-2: store i32
; SHORT: store i16
; SHORT: store i8
; SHORT-NOT: {{store|call}}
; SHORT: ret
define void @short(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 11, i1 false)
  ret void
}

; LONG-LABEL: define void @long(
; LONG: {{^}}piece:
; LONG: store <4 x i32> zeroinitializer
; LONG: icmp ult i64 %{{.+}}, 4096
; LONG: store i32 0
; LONG-NOT: {{store|call}}
; LONG: ret
define void @long(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 16 %to, i8 0, i64 4100, i1 false)
  ret void
}
