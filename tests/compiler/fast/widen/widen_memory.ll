; Tests how the vectoriser widens loads and stores, for each shape of address and with and without a mask.
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k contiguous | FileCheck %s --check-prefix=CONTIGUOUS
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k reversed | FileCheck %s --check-prefix=REVERSED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k spaced | FileCheck %s --check-prefix=SPACED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k indexed | FileCheck %s --check-prefix=INDEXED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k wrapping | FileCheck %s --check-prefix=WRAPPING
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k gaps | FileCheck %s --check-prefix=GAPS
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k masked | FileCheck %s --check-prefix=MASKED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v4 -k odd | FileCheck %s --check-prefix=ODD
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v3 -k owned | FileCheck %s --check-prefix=OWNED
; RUN: weftcl-compiler passes widen %s -w 8 -i x86-64-v2 -k masked | FileCheck %s --check-prefix=SHARED

; Only an element's alignment is claimed.
; CONTIGUOUS-LABEL: define {{.*}}@contiguous.x8(
; CONTIGUOUS: load <8 x i32>, ptr addrspace(1) %in, align 4
define i32 @contiguous(ptr addrspace(1) "weft-stride"="4" %in) {
entry:
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

; REVERSED-LABEL: define {{.*}}@reversed.x8(
; REVERSED: %[[LAST:.+]] = getelementptr i8, ptr addrspace(1) %in, i64 -28
; REVERSED: load <8 x i32>, ptr addrspace(1) %[[LAST]]
; REVERSED: shufflevector {{.*}} <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
define i32 @reversed(ptr addrspace(1) "weft-stride"="-4" %in) {
entry:
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

; The second load ends with the last lane's element, at byte 60.
; SPACED-LABEL: define {{.*}}@spaced.x8(
; SPACED: load <8 x i32>
; SPACED: %[[REST:.+]] = getelementptr i8, ptr addrspace(1) %in, i64 28
; SPACED: load <8 x i32>, ptr addrspace(1) %[[REST]]
; SPACED-NOT: load
; SPACED: ret
define i32 @spaced(ptr addrspace(1) "weft-stride"="8" %in) {
entry:
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

; INDEXED-LABEL: define {{.*}}@indexed.x8(
; INDEXED: call <8 x i32> @llvm.masked.gather
define i32 @indexed(ptr addrspace(1) %base, i32 "weft-varying" %index) {
entry:
  %in = getelementptr i32, ptr addrspace(1) %base, i32 %index
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

; A byte's lanes may wrap, so each packet is tested.
; WRAPPING-LABEL: define {{.*}}@wrapping.x8(
; WRAPPING: br i1 %{{.+}}, label %whole, label %apart
; WRAPPING: {{^}}whole:
; WRAPPING: load <8 x i32>
; WRAPPING: {{^}}apart:
; WRAPPING: @llvm.masked.gather
define i32 @wrapping(ptr addrspace(1) %base, i8 "weft-stride"="1" %byte) {
entry:
  %index = zext i8 %byte to i64
  %in = getelementptr i32, ptr addrspace(1) %base, i64 %index
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

; Another thread may own the bytes between the lanes' elements, so the store must not rewrite them.
; GAPS-LABEL: define {{.*}}@gaps.x8(
; GAPS-NOT: store <{{.*}} addrspace(1)
; GAPS-COUNT-8: store i32 %{{.+}}, ptr addrspace(1)
; GAPS-NOT: store
; GAPS: ret
define void @gaps(i32 "weft-varying" %value, ptr addrspace(1) "weft-stride"="8" %out) {
entry:
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; MASKED-LABEL: define {{.*}}@masked.x8(
; MASKED: call void @llvm.masked.store{{.*}}(<8 x i32> %value, ptr addrspace(1) align 4 %out,
; Where the CPU has no masked store, global memory must still never be read and written back.
; SHARED-LABEL: define {{.*}}@masked.x8(
; SHARED-NOT: load {{.*}} addrspace(1)
; SHARED: store i32 %{{.+}}, ptr addrspace(1)
; SHARED-NOT: load {{.*}} addrspace(1)
; SHARED: ret
define void @masked(i1 "weft-varying" %condition, i32 "weft-varying" %value, ptr addrspace(1) "weft-stride"="4" %out) {
entry:
  br i1 %condition, label %then, label %end
then:
  store i32 %value, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; Local memory belongs to one thread, so a masked store to it may be a load, a blend and a store.
; OWNED-LABEL: define {{.*}}@owned.x8(
; OWNED: %[[OLD:.+]] = load {{.*}}<8 x i32>, ptr addrspace(3) %out
; OWNED: %[[NEW:.+]] = select <8 x i1> %{{.+}}, <8 x i32> %value, <8 x i32> %[[OLD]]
; OWNED: store <8 x i32> %[[NEW]], ptr addrspace(3) %out
define void @owned(i1 "weft-varying" %condition, i32 "weft-varying" %value, ptr addrspace(3) "weft-stride"="4" %out) {
entry:
  br i1 %condition, label %then, label %end
then:
  store i32 %value, ptr addrspace(3) %out
  br label %end
end:
  ret void
}

; No masked access has an odd length.
; ODD-LABEL: define {{.*}}@odd.x8(
; ODD-COUNT-3: call <8 x i32> @llvm.masked.load
; ODD-COUNT-3: call void @llvm.masked.store.v8i32
define void @odd(i1 "weft-varying" %condition, ptr addrspace(1) "weft-stride"="12" %in,
                 ptr addrspace(1) "weft-stride"="12" %out) {
entry:
  br i1 %condition, label %then, label %end
then:
  %value = load <3 x i32>, ptr addrspace(1) %in, align 4
  store <3 x i32> %value, ptr addrspace(1) %out, align 4
  br label %end
end:
  ret void
}
