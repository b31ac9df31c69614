; Tests the shape analysis, which finds each value uniform, strided or varying, through its printed results.
; RUN: weftcl-compiler passes print_analysis %s -k arithmetic | FileCheck %s --check-prefix=ARITHMETIC
; RUN: weftcl-compiler passes print_analysis %s -k narrowing | FileCheck %s --check-prefix=NARROWING
; RUN: weftcl-compiler passes print_analysis %s -k memory | FileCheck %s --check-prefix=MEMORY
; How values differ from lane to lane. A stride "in N bits" is certain only that far; in 0 bits it is a guess.

; ARITHMETIC: %square: uniform
; ARITHMETIC: %scaled: stride 12{{$}}
; ARITHMETIC: %reversed: stride -1{{$}}
; ARITHMETIC: %cancelled: uniform
; ARITHMETIC: %by_unknown: varying
; ARITHMETIC: %mixed: varying
; ARITHMETIC: %row: stride 0 in 0 bits
; ARITHMETIC: %column: stride 1 in 0 bits
; ARITHMETIC: %clamped: stride 1 in 0 bits
define void @arithmetic(i64 "weft-stride"="1" %id, i64 %n, i64 "weft-varying" %v) {
entry:
  %square = mul i64 %n, %n
  %scaled = mul i64 %id, 12
  %reversed = sub i64 %n, %id
  %cancelled = add i64 %reversed, %id
  %by_unknown = mul i64 %id, %n
  %mixed = add i64 %id, %v
  %row = udiv i64 %id, %n
  %column = urem i64 %id, %n
  %clamped = call i64 @llvm.umin.i64(i64 %id, i64 %n)
  ret void
}

; Truncation keeps a stride, but the lanes may wrap, and that shows once the value is extended again.
; NARROWING: %int: stride 1{{$}}
; NARROWING: %extended: stride 1 in 32 bits
; NARROWING: %masked: stride 1 in 8 bits
; NARROWING: %doubled: stride 2 in 9 bits
; NARROWING: %byte: stride 1{{$}}
; NARROWING: %low: varying
define void @narrowing(i64 "weft-stride"="1" %id) {
entry:
  %int = trunc i64 %id to i32
  %extended = sext i32 %int to i64
  %masked = and i64 %id, 255
  %doubled = shl i64 %masked, 1
  %byte = trunc i64 %masked to i8
  %low = and i64 %id, 3
  ret void
}

; MEMORY: %field: stride 12{{$}}
; MEMORY: %own: varying
; MEMORY: %shared: uniform
; MEMORY: %ticket: varying
define void @memory(i64 "weft-stride"="1" %id, ptr addrspace(1) %in) {
entry:
  %field = getelementptr { i32, i32, i32 }, ptr addrspace(1) %in, i64 %id, i32 1
  %own = load i32, ptr addrspace(1) %field
  %shared = load i32, ptr addrspace(1) %in
  %ticket = atomicrmw add ptr addrspace(1) %in, i32 1 monotonic
  ret void
}
