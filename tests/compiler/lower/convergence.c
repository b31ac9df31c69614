// Tests convergence in loops: a sub-group function must see the work-items that the source's structure implies, however
// the loop is written.
#include "tests/harness/noisy_kernel.h"

enum { LANES = 8, ITEMS = 2 * LANES, KEYS = 0x14213121 };

static unsigned key_of(size_t item) { return KEYS >> 4 * (item % LANES) & 15; }

static unsigned count_with_key_of(size_t item) {
    unsigned count = 0;
    for (unsigned lane = 0; lane < LANES; lane++) count += key_of(lane) == key_of(item);
    return count;
}

// MINE holds for the work-items that share the first active one's key, and COUNT counts the active ones.
static void run_body(const char *body, const char *options, cl_uint got[ITEMS]) {
    char *source = format_text("#define MINE (key == sub_group_broadcast_first(key))\n"
                               "#define COUNT sub_group_non_uniform_reduce_add(1)\n"
                               "uint count_and_return(uint key) { for (;;) if (MINE) return COUNT; }\n"
                               "__attribute__((intel_reqd_sub_group_size(8)))\n"
                               "kernel void k(global uint *out, global const uint *in, uint n) {\n"
                               "    uint g = get_global_id(0), key = %d >> 4 * (g %% 8) & 15; %s }",
                               KEYS, body);
    run_on_noise(kernel_for_test(source, options), (Range){.global = {ITEMS}, .local = {ITEMS}}, 3, got,
                 ITEMS * sizeof *got);
    free(source);
}

TEST(code_on_the_way_out_of_a_loop_runs_in_its_own_round) {
    static const char *const loops[] = {
        "for (;;) if (MINE) { out[g] = COUNT; break; }",
        "for (;;) if (MINE) { out[g] = COUNT; return; }",
        "while (1) { if (!MINE) continue; out[g] = COUNT; break; }",
        "while (n) { uint here = MINE; if (!here) continue; out[g] = COUNT; return; }",
        "for (uint i = 0; i < 8; i++) if (MINE) { out[g] = COUNT; break; }",
        "do { if (MINE) { out[g] = COUNT; goto end; } } while (n); end:;",
        "for (;;) for (uint i = 0; i < 2; i++) if (MINE) { out[g] = COUNT; goto end; } end:;",
        "for (;;) switch (MINE) { case 0: break; default: out[g] = COUNT; return; }",
        "again: if (MINE) { out[g] = COUNT; return; } goto again;",
        "for (uint i = 0;; i++) if (i == key) { out[g] = COUNT; break; }",
        "out[g] = count_and_return(key);",
        "for (bool waits = true; waits;) if (MINE) { out[g] = COUNT; waits = false; }",
        "bool done = false; do if (MINE) { done = true; out[g] = COUNT; } while (!done);",
        "bool mine; do { mine = MINE; if (mine) out[g] = COUNT; } while (!mine);",
        "for (;;) { bool stop = false; if (MINE) key = COUNT, stop = true; if (stop) break; } out[g] = key;",
        "for (uint state = 0; state != 2;) if (state == 0) state = MINE; else out[g] = COUNT, state = 2;",
    };
    for (size_t spelling = 0; spelling < COUNT(loops); spelling++) {
        cl_uint got[ITEMS];
        run_body(loops[spelling], spelling % 4 == 3 ? "-cl-std=CL3.0 -g" : "-cl-std=CL3.0", got);
        for (size_t i = 0; i < ITEMS; i++)
            CHECK(got[i] == count_with_key_of(i), "work-item %zu counted %u in: %s", i, got[i], loops[spelling]);
    }
}

TEST(work_items_meet_again_after_a_loop_and_at_the_end_of_a_round) {
    static const char *const loops[] = {
        "for (;;) if (MINE) break; out[g] = 3 * COUNT;",
        "while (!MINE); do out[g] = 3 * COUNT; while (0);",
        "for (uint i = 0; i < n; i++) { while (!MINE); out[g] += COUNT; }",
        "uint i = 0; while (i < n) { uint count = COUNT; out[g] += count; if (i++ == key) continue; out[g] += 0; }",
        "uint i = 0; for (bool go = true; go; go = ++i < n) { while (!MINE); out[g] += COUNT; }",
        "uint i = 0; if (n > 9) goto inside; first: while (!MINE); inside: out[g] += COUNT; if (++i < n) goto first;",
    };
    for (size_t spelling = 0; spelling < COUNT(loops); spelling++) {
        cl_uint got[ITEMS];
        run_body(loops[spelling], "-cl-std=CL3.0", got);
        for (size_t i = 0; i < ITEMS; i++)
            CHECK(got[i] == 3 * LANES, "work-item %zu counted %u in: %s", i, got[i], loops[spelling]);
    }
}
