// Tests the pass place_private_variables, which lays out private arrays in a packet's frame.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..place_private_variables %t -k interleaved -w 8 | FileCheck %s -check-prefix=INTERLEAVED
// RUN: weftcl-compiler passes ..place_private_variables %t -k escapes -w 8 | FileCheck %s -check-prefix=ESCAPES
// RUN: weftcl-compiler passes ..place_private_variables %t -k bytes -w 8 | FileCheck %s -check-prefix=BYTES

// Element k of lane l lies at (k * 8 + l) * 4, so a uniform k is one contiguous access.
// INTERLEAVED-NOT: alloca
// INTERLEAVED-DAG: %[[ROW:.+]] = shl {{.*}}i64 %{{.+}}, 5
// INTERLEAVED-DAG: %[[START:.+]] = getelementptr i8, ptr %frame, i64 %[[ROW]]
// INTERLEAVED-DAG: %[[LANE:.+]] = shl {{.*}}i64 %lane, 2
// INTERLEAVED: %[[PLACE:.+]] = getelementptr i8, ptr %[[START]], i64 %[[LANE]]
// INTERLEAVED: store i32 %{{.+}}, ptr %[[PLACE]]
kernel void interleaved(global int *out, int n) {
    int table[16];
    for (int k = 0; k < n; k++) table[k] = out[get_global_id(0)] + k;
    out[get_global_id(0)] = table[n / 2];
}

// Once the array's address escapes, it cannot be interleaved, and each lane needs a whole copy of 64 bytes.
// ESCAPES-NOT: alloca
// ESCAPES: %[[LANE:.+]] = shl {{.*}}i64 %lane, 6
// ESCAPES: %[[COPY:.+]] = getelementptr i8, ptr %frame, i64 %[[LANE]]
// ESCAPES: ptrtoint ptr %[[COPY]]
kernel void escapes(global ulong *out) {
    int table[16];
    out[get_global_id(0)] = (ulong)table;
}

// vstore16 claims no alignment, but its offset is a whole number of words, so the words are interleaved.
// BYTES: shl {{.*}}i64 %lane, 2
// BYTES-COUNT-4: store i32
kernel void bytes(global uint4 *in, global uint *out, int n) {
    uint words[16];
    vstore16(as_uchar16(in[get_global_id(0)]), n, (uchar *)words);
    out[get_global_id(0)] = words[n * 5];
}
