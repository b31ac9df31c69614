// Tests the pass merge_groups, which lets tiny work-groups that share nothing run as one.
// RUN: weftcl-compiler show portable %s > %t
// RUN: weftcl-compiler passes ..merge_groups %t -k apart -g 3 -a 15 | FileCheck %s -check-prefix=MERGED
// RUN: weftcl-compiler passes ..merge_groups %t -k apart -g 64 -a 15 | FileCheck %s -check-prefix=KEPT
// RUN: weftcl-compiler passes ..merge_groups %t -k sharing -g 3 -a 15 | FileCheck %s -check-prefix=KEPT

// In narrow groups that share nothing, the local id comes from the global one.
// MERGED: %[[ID:.+]] = urem {{.*}}, 3
// MERGED-NOT: %local_id.x
// KEPT-NOT: urem
// KEPT: store i64 %local_id.x
kernel void apart(global ulong *out) { out[get_global_id(0)] = get_local_id(0); }

kernel void sharing(local ulong *out) { out[get_global_id(0)] = get_local_id(0); }
