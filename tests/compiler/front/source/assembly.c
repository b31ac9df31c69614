// Tests inline assembly in kernels: a statement that holds no instruction is accepted, and any other is refused.
#include "tests/harness/front_end.h"

TEST(empty_statements_leave_their_operands_alone) {
    static const char *const statements[] = {
        "asm(\"\"); __asm(\" \\n\\t\"); __asm__ __volatile__(\"\"); if (i) asm volatile(\"\" ::: \"memory\"); else "
        "asm(\"\");",
        "asm(\"// a\\n/* b */ # c\\n ; d\" ::: \"cc\", \"v0\", \"memory\");",
        "asm volatile(\"\" : \"+r\"(i)); asm(\"\" : \"+f\"(f)); asm(\"/* %0 */\" : \"+v\"(v)); asm(\"\" : "
        "\"+l\"(out));",
        "asm(\"\" : \"+r\"(i), \"+m\"(*out), \"+f\"(f), \"+&v\"(v) : \"r\"(2), \"m\"(out[0]), \"s\"(f) : \"memory\");",
        "int j = i; float g = f; i = f = 0; asm(\"\" : \"=r\"(i), \"=f\"(f) : \"1\"(g), \"0\"(j));",
        "int j = i; i = 0; asm(\"\" : [to] \"=rm\"(i) : \"[to]\"(j)); asm(\"\" : \"+r,m\"(f)); asm(\"\" : \"+g\"(v));",
        "asm goto(\"\" :::: away); if (0) away: i = 0;",
    };
    for (size_t i = 0; i < COUNT(statements); i++) {
        char *source = format_text("asm(\"\"); kernel void k(global int *out) {"
                                   "  int i = *out + 1; float f = 20; int4 v = (int4)(0, 0, 300, 0); *out = 4000;"
                                   "  %s *out += i + f + v.z; }",
                                   statements[i]);
        expect_result(source, "", "k", 4321);
        free(source);
    }
}

TEST(each_work_item_keeps_its_own_value) {
    enum { ITEMS = 100 };
    int got[ITEMS];
    cl_kernel kernel =
        kernel_for_test("kernel void k(global int *out) { float x = get_global_id(0);"
                        "  for (int n = 0; n < 3; n++) { asm volatile(\"\" : \"+v\"(x) :: \"memory\"); x *= 2; }"
                        "  out[get_global_id(0)] = x; }",
                        "");
    run_kernel(kernel, ITEMS, 0, got, sizeof got);
    for (int i = 0; i < ITEMS; i++) assert_int_equal(got[i], 8 * i);
}

TEST(an_instruction_beside_a_comment_is_refused) {
    static const char *const texts[] = {"/* a */ nop", "// a\\nnop", "/* a */; nop", "/* open"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        char *source = format_text("kernel void k(void) { asm volatile(\"%s\"); }", texts[i]);
        expect_failure(source, "'k' uses inline assembly");
        free(source);
    }
}

TEST(asm_is_not_reserved) {
    assert_int_equal(result_of("kernel void k(global int *out) { int asm; asm = 3; *out = (int)asm; }", ""), 3);
}
