// Tests the results of generated kernels whose control flow the compiler reshapes so that their code stays small: state
// machines made of `goto`s, and long runs of barriers that may be skipped.
#include "tests/harness/noisy_kernel.h"

enum { GROUP = 64, ITEMS = 4 * GROUP, STATES = 40, STAGES = 24 };
static const Range row = {.global = {ITEMS}, .local = {GROUP}};

static char *extended(const char *text, char *more) {
    return free_later(format_text("%s%s", text, (char *)free_later(more)));
}

static cl_uint run_machine(cl_uint x) {
    for (unsigned state = 0, fuel = x % 60;; state = x & 64 ? (7 * state + 3) % STATES : (state + 1) % STATES) {
        for (unsigned i = 0; i < state % 3; i++) x = x * 5 + state;
        x ^= x >> 7;
        if (!fuel--) return x;
    }
}

TEST(a_state_machine_of_gotos) {
    const char *source = "kernel void k(global uint *out, global const uint *in, uint n) {"
                         "uint x = in[get_global_id(0)], fuel = x % 60;";
    for (unsigned s = 0; s < STATES; s++)
        source = extended(source, format_text("s%u: for (uint i = 0; i < %u * n; i++) x = x * 5 + %u; x ^= x >> 7;"
                                              "if (!fuel--) goto end; if (x & 64) goto s%u; goto s%u;",
                                              s, s % 3, s, (7 * s + 3) % STATES, (s + 1) % STATES));
    source = extended(source, strdup("end: barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = x; }"));
    cl_uint got[ITEMS];
    run_on_noise(kernel_for_test(source, ""), row, 1, got, sizeof got);
    EXPECT_EACH(got, ITEMS, run_machine(noise(i)));
}

static void run_stages(unsigned group, unsigned passes, cl_uint x[GROUP]) {
    cl_uint cells[GROUP];
    for (unsigned l = 0; l < GROUP; l++) cells[l] = x[l] = l;
    for (unsigned s = 0; s < passes * STAGES; s++) {
        for (unsigned l = 0; l < GROUP; l++) x[l] = x[l] * 3 + cells[(l + s % STAGES) % GROUP];
        if (noise(group) >> s % STAGES & 1) memcpy(cells, x, sizeof cells);
    }
}

// The compiler can prove that the first condition is the same for a whole group, and cannot for the second.
TEST(many_barriers_that_may_be_skipped) {
    static const char *const choices[] = {"in[get_group_id(0)]", "in[get_group_id(0) + l * (n >> 8)]"};
    for (unsigned variant = 0; variant < 4; variant++) {
        unsigned passes = 1 + variant / 2;
        const char *source = free_later(format_text(
            "kernel void k(global uint *out, global const uint *in, uint n) { local uint cells[64];"
            "uint l = get_local_id(0), x = l, choice = %s; cells[l] = l; barrier(CLK_LOCAL_MEM_FENCE); %s {",
            choices[variant % 2], passes > 1 ? "for (uint pass = 0; pass < n; pass++)" : ""));
        for (unsigned s = 0; s < STAGES; s++)
            source = extended(source,
                              format_text("x = x * 3 + cells[(l + %u) %% 64]; if (choice >> %u & 1) {"
                                          "barrier(CLK_LOCAL_MEM_FENCE); cells[l] = x; barrier(CLK_LOCAL_MEM_FENCE); }",
                                          s, s));
        cl_uint got[ITEMS], want[ITEMS];
        run_on_noise(kernel_for_test(extended(source, strdup("} out[get_global_id(0)] = x; }")), ""), row, passes, got,
                     sizeof got);
        for (unsigned group = 0; group < ITEMS / GROUP; group++)
            run_stages(group, passes, want + (size_t)group * GROUP);
        EXPECT_EACH(got, ITEMS, want[i]);
    }
}
