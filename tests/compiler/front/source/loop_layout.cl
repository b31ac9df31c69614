// Tests that the front end puts a loop's last back edge after its whole body, and !llvm.loop only on back edges.
// RUN: weftcl-compiler show portable %s -b '-cl-std=CL2.0 -g' | FileCheck %s -check-prefixes=CHECK,BLOCK -implicit-check-not='{{, .llvm.loop .[0-9]}}'
// RUN: weftcl-compiler show portable %s -b '-cl-std=CLC++ -g' | FileCheck %s -check-prefixes=CHECK,CXX -implicit-check-not='{{, .llvm.loop .[0-9]}}'
// RUN: weftcl-compiler show portable %s -b '-cl-std=CL2.0' | FileCheck %s -check-prefix=HINT

// clang-format off
#define BODY(mark) { if (p[1]--) continue; *p = mark; break; }

// CHECK: store i32 101
// CHECK: br label %for.cond, !llvm.loop
// CHECK: store i32 102
// CHECK: br label %for.cond{{[0-9]+}}, !llvm.loop
void function(global int *p) {
    for (;;) BODY(101)
    while (p[2]) BODY(102)
}

// CHECK: store i32 103
// CHECK: !llvm.loop
// CHECK: store i32 104
// CHECK: !llvm.loop
void nested(global int *p) {
    while (1) {
        if (p[3]--) continue;
        p[4] = ({ while (1) BODY(103) 0; });
        *p = 104;
        return;
    }
}

// CHECK: store i32 105
// CHECK: !llvm.loop
// CHECK: store i32 106
// CHECK: !llvm.loop
// HINT: store i32 105
// HINT: !llvm.loop [[FIRST:![0-9]+]]
// HINT: store i32 106
// HINT: !llvm.loop [[SECOND:![0-9]+]]
// HINT: [[FIRST]] = distinct
// HINT-NEXT: "llvm.loop.unroll.count", i32 3
// HINT: [[SECOND]] = distinct
// HINT-NEXT: "llvm.loop.unroll.count", i32 5
void hinted(global int *p) {
#pragma unroll 3
    while (p[2]) BODY(105)
    __attribute__((opencl_unroll_hint(5))) for (;;) BODY(106)
}

#ifdef __cplusplus
struct Member {
    int value;
    Member(global int *p) : value(({ for (;;) BODY(113) 0; })) {}
};
template <int N> void instance(global int *p) { while (int left = p[2]) BODY(N) }

// CXX: store i32 111
// CXX: !llvm.loop
// CXX: store i32 112
// CXX: !llvm.loop
// CXX: store i32 113
// CXX: !llvm.loop
void others(global int *p) {
    instance<111>(p);
    [p](auto) { while (true) BODY(112) }(0);
    Member member(p);
}
#else
// BLOCK: store i32 121
// BLOCK: !llvm.loop
void others(global int *p) { ^{ while (1) BODY(121) }(); }
#endif

kernel void k(global int *p) { function(p), nested(p), hinted(p), others(p); }
