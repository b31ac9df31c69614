// Tests printf in kernels: each conversion, vectors, whole lines from each work-item, and the limit on output.
#include "tests/harness/test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The caller frees the output. The kernel's argument gets one int for each work-item.
static char *output_of(const char *body, size_t items, int *results) {
    char *source = format_text("kernel void k(global int *out) { int i = get_global_id(0); %s }", body);
    cl_kernel kernel = build_kernel(source, "-w");
    begin_capture(STDOUT_FILENO);
    run_kernel(kernel, items, 0, results, items * sizeof *results);
    char *output = end_capture();
    OK(clReleaseKernel(kernel));
    free(source);
    return output;
}

static void expect_output(const char *body, const char *wanted, int wanted_result) {
    int result = 0;
    char *output = output_of(body, 1, &result);
    assert_string_equal(output, wanted);
    assert_int_equal(result, wanted_result);
    free(output);
}

TEST(integers) {
    expect_output(SOURCE(*out = printf("%d %+5i %-4u| %#o %#06x %X %.3d %hhd %hu %ld %lx % d %*d", -1, 2, 3, 8, 255, -1,
                                       7, 255, -1, 1L << 40, -1L, 4, -3, 5);),
                  "-1    +2 3   | 010 0x00ff FFFFFFFF 007 -1 65535 1099511627776 ffffffffffffffff  4 5  ", 0);
}

TEST(reals) {
    expect_output(SOURCE(*out = printf("%f %8.2f %e %G %a %#.0f %f %F %.17g", 1.5f, -2.125, 12345.0f, 1e-10, 0.5f, 3.0f,
                                       INFINITY, NAN, 0.1);),
                  "1.500000    -2.12 1.234500e+04 1E-10 0x1p-1 3. inf NAN 0.10000000000000001", 0);
}

TEST(text) {
    expect_output(SOURCE(*out = printf("100%% %c%3c|%s|%-4s|%.2s|%s|%p", 'a', 'b', "%d%n", "x", "long",
                                       i ? "odd" : "even", (global int *)16);),
                  "100% a  b|%d%n|x   |lo|even|0x10", 0);
}

TEST(vectors) {
    expect_output(SOURCE(*out = printf("%v2hhd|%#v4hhx|%v3hd|%3v2hlu|%v3ld|%.1v3hlf|%v2lg|%d", (char2)(-1, 2),
                                       (uchar4)(1, 2, 3, 255), (short3)(-1, 0, 1), (uint2)(1, 2),
                                       (long3)(-9, 0, 1L << 33), (float3)(1, 2, 3), (double2)(0.5, 1e100), 7);),
                  "-1,2|0x1,0x2,0x3,0xff|-1,0,1|  1,  2|-9,0,8589934592|1.0,2.0,3.0|0.5,1e+100|7", 0);
}

TEST(vectors_wider_than_a_register) {
    expect_output(SOURCE(int16 lane = i + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
                         *out = printf("%v8lx|%v16hhd|%.1v8hlf|%s", convert_ulong8(lane.lo) << 32,
                                       convert_char16(lane - 8), convert_float8(lane.hi) / 2, "end");),
                  "0,100000000,200000000,300000000,400000000,500000000,600000000,700000000|"
                  "-8,-7,-6,-5,-4,-3,-2,-1,0,1,2,3,4,5,6,7|4.0,4.5,5.0,5.5,6.0,6.5,7.0,7.5|end",
                  0);
}

TEST(a_conversion_that_does_not_fit_stays_text) {
    expect_output(SOURCE(*out = printf("%s %n %v4hld %f %d %d %", 1, out, (int2)(1), 2, 3);), "%s %n %v4hld %f 3 %d %",
                  -1);
}

TEST(each_work_item_prints_whole_lines) {
    enum { ITEMS = 300 };
    int results[ITEMS];
    char *output = output_of(SOURCE(if (i % 3) out[i] = 1 + printf("<%03d %2000d>\n", i, -i);), ITEMS, results);
    EXPECT_EACH(results, ITEMS, i % 3 != 0);
    size_t size = 0;
    for (int i = 0; i < ITEMS; i++) {
        char *line = format_text("<%03d %2000d>\n", i, -i);
        assert_int_equal(strstr(output, line) != NULL, results[i]);
        size += results[i] * strlen(line);
        free(line);
    }
    assert_int_equal(strlen(output), size);
    free(output);
}

TEST(output_stops_at_the_limit) {
    size_t limit = DEVICE_INFO(size_t, CL_DEVICE_PRINTF_BUFFER_SIZE);
    char *body = format_text("while (printf(\"%%%zud\", 1) == 0) ++*out;", limit / 4);
    int calls = 0;
    char *output = output_of(body, 1, &calls);
    assert_int_equal(calls, 4);
    assert_int_equal(strlen(output), limit);
    free(output);
    free(body);
    expect_output(SOURCE(*out = printf("%99999999999999999999d", 1);), "", -1);
}
