// Tests building OpenCL C source: build options, language versions, headers, encodings, predefined macros and the log.
#include "tests/harness/front_end.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(every_standard_option_builds_with_an_empty_log) {
    static const char *const options[] = {
        "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt",
        "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp",
        "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only",
        "-cl-fast-relaxed-math -w -cl-kernel-arg-info -g",
        "\t-Werror\r\n",
    };
    for (size_t i = 0; i < COUNT(options); i++) expect_clean("typedef unsigned int uint;\n" GIVES("1"), options[i]);
}

TEST(language_versions) {
    static const struct {
        const char *option;
        int version;
    } versions[] = {
        {"", 120},
        {"-cl-std=CL1.0", 100},
        {"-cl-std=CL1.1", 110},
        {"-cl-std=CL1.2", 120},
        {"-cl-std=CL2.0", 200},
        {"-cl-std=CL3.0", 300},
        {"-cl-std=CL3.1", 310},
    };
    for (size_t i = 0; i < COUNT(versions); i++) {
        char *options = format_text("%s -D WANTED=%d", versions[i].option, versions[i].version);
        expect_clean("constant char same[__OPENCL_C_VERSION__ == WANTED && __OPENCL_VERSION__ == 310 ? 1 : -1] = {0};",
                     options);
        free(options);
    }
}

TEST(bad_options_are_named) {
    static const char *const bad[] = {"-cl-fast",    "-cl-std=CL9.9",   "-D",    "-I",
                                      "-D \"OPEN=1", "-create-library", "-load", "stray"};
    for (size_t i = 0; i < COUNT(bad); i++) expect_log(GIVES("1"), bad[i], CL_INVALID_BUILD_OPTIONS, bad[i]);
}

TEST(definitions_are_quoted_as_people_quote_them) {
    static const struct {
        const char *options;
        int value;
    } cases[] = {
        {"-D V", 1},
        {"-DV=2 -U V -D V=3", 3},
        {"-D \"V=1 + 3\"", 4},
        {"-D V=\"2 + 3\"", 5},
        {"-D 'V=2 + 4'", 6},
        {"-DV='3 + 4'", 7},
        {"-DV='a'", 'a'},
        {"-DV='\\n'", '\n'},
        {"-DV=sizeof(\\\"two words\\\")", sizeof "two words"},
        {"-D DIG(x)=+x -D V=DIG(9)DIG(29)", 38},
        {"-D TEXT(x)=#x -D V=sizeof(TEXT(abc))", sizeof "abc"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *source = format_text("constant char same[(V) == %d ? 1 : -1] = {0};", cases[i].value);
        expect_clean(source, cases[i].options);
        free(source);
    }
}

TEST(headers_are_found_from_the_current_folder) {
    char *before = getcwd(NULL, 0);
    assert_int_equal(chdir(scratch_folder()), 0);
    assert_int_equal(mkdir("Zo\xc3\xab's headers", 0700), 0);
    write_file("Zo\xc3\xab's headers/far.h", "#define FAR 40\n");
    write_file("near.h", "#define NEAR 2");
    const char *source = "#include <far.h>\n#include \"near.h\"\n" GIVES("FAR + NEAR");
    assert_int_equal(result_of(source, "-I \"Zo\xc3\xab's headers\""), 42);
    write_file("near.h", "#define NEAR 3");
    assert_int_equal(result_of(source, "-I \"Zo\xc3\xab's headers\""), 43);

    // The same text and options now find another file first.
    write_file("Zo\xc3\xab's headers/near.h", "#define NEAR 4");
    assert_int_equal(result_of(source, "-I \"Zo\xc3\xab's headers\""), 44);

    assert_int_equal(mkfifo("endless.h", 0600), 0);
    expect_failure("#include \"endless.h\"\n", "endless.h");
    assert_int_equal(chdir(before), 0);
    free(before);
}

TEST(source_as_editors_save_it) {
    const char *source = "\xef\xbb\xbf// gr\xf6\xdf"
                         "e\r\n#define TWICE(a) \\\r\n  (2 * (a))\r\n/* \xc2\xb5s */\r\n" GIVES("TWICE(21)") "// end";
    expect_clean(source, "");
    assert_int_equal(result_of(source, ""), 42);
}

TEST(byte_order_marks_may_follow_what_the_host_puts_first) {
#define MARK "\xef\xbb\xbf"
    const char *source =
        "#define ONE 1\n" MARK "#define TWO 2\r\ntypedef int Word;" MARK GIVES("ONE + TWO + sizeof(\"" MARK "\")");
    expect_clean(source, "");
    assert_int_equal(result_of(source, ""), 1 + 2 + sizeof MARK);
}

TEST(headers_as_editors_save_them) {
    char *folder = format_text("%s/caf\xe9 \xc3\xa0 (1)", scratch_folder()),
         *path = format_text("%s/my size.h", folder);
    assert_int_equal(mkdir(folder, 0700), 0);
    write_file(path, MARK "#pragma once\r\n// \xb5s\r\n#define SIZE \\\r\n 42");
    char *options = format_text("-I \"%s\"", folder);
    const char *source = "#include \"my size.h\"\r\n#include <my size.h>\r" GIVES("SIZE");
    expect_clean(source, options);
    assert_int_equal(result_of(source, options), 42);
    free(options);
    free(path);
    free(folder);
}

TEST(plain_inline_functions_link) {
    const char *source = "inline int one(void) { return 1; }\n"
                         "inline __attribute__((noinline)) int two(void) { return one() + one(); }\n"
                         "static inline int four(void) { return 2 * two(); }\n"
                         "extern inline int eight(void) { return 2 * four(); }\n" GIVES("eight()");
    assert_int_equal(result_of(source, ""), 8);
    assert_int_equal(result_of(source, "-cl-opt-disable"), 8);
}

TEST(warnings_obey_their_options) {
    const char *source = "#warning mind this\n" GIVES("1");
    expect_log(source, "", CL_SUCCESS, "<source>:1:2: warning: mind this");
    expect_clean(source, "-w");
    expect_log(source, "-Werror", CL_BUILD_PROGRAM_FAILURE, "<source>:1:2: error: mind this");
}

TEST(errors_have_line_and_column) {
    expect_failure("kernel void k() {\n  oops;\n}", "<source>:2:3: error: use of undeclared identifier 'oops'");
    expect_failure("int system(int);\nint via(int x) {\n  return system(x);\n}\n" GIVES("via(1)"),
                   "<source>:3:10: error: undefined function 'system'");
    expect_failure("extern constant int absent;\n" GIVES("absent"),
                   "<source>:2:41: error: undefined variable 'absent'");
    expect_failure("int f(int x) {\n  return x ? f(x - 1) : 0;\n}\n" GIVES("f(*out)"),
                   "<source>:2:14: error: kernel 'k' calls 'f' recursively");
    expect_failure("kernel void k() {\n  __asm__(\"nop\");\n}", "<source>:2:3: error: 'k' uses inline assembly");
}

TEST(what_no_kernel_reaches_may_stay_undefined) {
    expect_clean("int absent(void); int unused(void) { return absent() + unused(); }" GIVES("1"), "");
}

TEST(local_memory_is_checked_at_the_build) {
    const char *source =
        "kernel void k(global int *out) { local char a[SIZE - 8], b[7], c[1]; a[*out] = b[*out] = c[0] = 1; }";
    unsigned long limit = DEVICE_INFO(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE);
    char *fitting = format_text("-D SIZE=%lu", limit), *excessive = format_text("-D SIZE=%lu", limit + 1);
    expect_clean(source, fitting);
    expect_log(source, excessive, CL_BUILD_PROGRAM_FAILURE, "CL_DEVICE_LOCAL_MEM_SIZE");
    free(fitting);
    free(excessive);
}

TEST(macros_follow_the_device) {
    char *extensions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    static const char *const names[] = {"cl_khr_fp64", "cl_khr_fp16", "cl_khr_subgroups", "cl_khr_mipmap_image",
                                        "cl_amd_media_ops"};
    for (size_t i = 0; i < COUNT(names); i++) {
        char *source = format_text("#if defined(%s) != %d\n#error %s\n#endif\n", names[i],
                                   strstr(extensions, names[i]) != NULL, names[i]);
        expect_clean(source, "");
        expect_clean(source, "-cl-std=CL3.0");
        free(source);
    }
    free(extensions);
}

TEST(each_listed_extension_of_the_language_has_its_macro) {
    const char *of_the_language =
        "cl_@(khr|ext)_@(fp*|*atomics|subgroup*|*image_writes|depth_images|*bit_ops|*product)";
    char *extensions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), *rest = extensions, *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    for (const char *name; (name = strsep(&rest, " "));)
        if (!fnmatch(of_the_language, name, FNM_EXTMATCH)) fprintf(text, "#ifndef %s\n#error %s\n#endif\n", name, name);
    fclose(text);
    assert_true(size > 0);
    expect_clean(source, "-cl-std=CL3.0");
    free(source);
    free(extensions);
}

TEST(the_unroll_extension_has_its_pragmas_but_no_macro) {
    char *extensions = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    EXPECT_CONTAINS(extensions, "cl_nv_pragma_unroll");
    free(extensions);
    const char *source = "#ifdef cl_nv_pragma_unroll\n#error\n#endif\n"
                         "#pragma OPENCL EXTENSION cl_nv_pragma_unroll : enable\n"
                         "kernel void k(global int *out) {\n#pragma unroll\nfor (int i = 0; i < 4; i++) *out += i; }";
    expect_result(source, "", "k", 6);
    expect_result(source, "-cl-std=CL3.0", "k", 6);
}

TEST(nvidias_options_are_ignored) {
    const char *options = "-cl-nv-verbose -cl-nv-maxrregcount=32 -cl-nv-maxrregcount 64 -cl-nv-opt-level=3 "
                          "-cl-nv-arch sm_70 -cl-nv-cstd=CL1.1 -cl-nv-other";
    char *with_macro = format_text("%s -D V=5", options);
    expect_result(GIVES("V"), with_macro, "k", 5);
    cl_program object = load_program(GIVES("V"));
    OK(clCompileProgram(object, 0, NULL, with_macro, 0, NULL, NULL, NULL, NULL));
    cl_program program = link_programs(object, compile(""), options, CL_SUCCESS);
    assert_int_equal(run_named(program, "k"), 5);
    OK(clReleaseProgram(program));
    free(with_macro);
}

TEST(the_last_standard_counts) {
    assert_int_equal(result_of(GIVES("__OPENCL_C_VERSION__"), "-cl-std=CL1.1 -cl-std=CL3.0"), 300);
    assert_int_equal(result_of(GIVES("__OPENCL_C_VERSION__"), "-cl-std=CL3.1 -cl-std=CLC++ -cl-std=CL1.2"), 120);
}

TEST(the_log_names_a_standard_in_which_the_source_builds) {
    static const struct {
        const char *source, *options, *advice;
    } cases[] = {
        {GIVES("work_group_reduce_add(1)"), "", "WEFTCL_BUILD_OPTIONS=-cl-std=CL2.0 "},
        {"global int total;" GIVES("total"), "-cl-std=CL1.1", "the option -cl-std=CL2.0."},
        {"static int one(void) { return 1; }" GIVES("one()"), "-cl-std=CL1.1", "-cl-std=CL1.2"},
        {"int f(void);\n#if __OPENCL_C_VERSION__ >= 300\nint f(void) { return 1; }\n#endif\n" GIVES("f()"), "",
         "-cl-std=CL3.0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_log(cases[i].source, cases[i].options, CL_BUILD_PROGRAM_FAILURE, cases[i].advice);

    cl_program program = load_program(GIVES("work_group_reduce_add(missing)"));
    EXPECT(try_build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    assert_null(strstr(log, "-cl-std"));
    free(log);
    OK(clReleaseProgram(program));
}

TEST(half_needs_no_pragma) {
    static const char *const standards[] = {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CL3.1", "CLC++", "CLC++2021"};
    const char *source = "half twice(half x) { return x + x; } kernel void k(global int *out) {"
                         "  half4 v = (half4)((half)*out, 1.5h, 16, HALF_MAX); half odd = 2048.0h + (half)(*out + 1);"
                         "  *out = twice(v.y) + sqrt(v).z + convert_int4(v * 0.5h).w + (int)odd; }";
    for (size_t i = 0; i < COUNT(standards); i++) {
        char *options = format_text("-Werror -cl-std=%s", standards[i]);
        // Halves near 32752 are 16 apart, so the first two terms are lost, and near 34800 they are 32 apart.
        assert_int_equal(result_of(source, options), 34816);
        free(options);
    }
}

TEST(nan_is_a_constant_expression) {
    expect_result("constant float table[] = {1, NAN};" GIVES("as_int(table[1 + *out])"), "", "k", 0x7fffffff);
}

TEST(files_can_be_embedded_and_asked_about) {
    const char *source = "#if __has_embed(\"table.bin\") == __STDC_EMBED_FOUND__ && __has_include(<table.bin>)\n"
                         "constant uchar table[] = {\n#embed \"table.bin\"\n};\n" GIVES("table[1]") "#else\n" GIVES(
                             "-1 - __STDC_EMBED_NOT_FOUND__") "#endif\n";
    const char *asking = "kernel void k(global int *out) {\n#if __has_embed(<table.bin>)\n*out = 1;\n#endif\n}";
    char *path = format_text("%s/table.bin", scratch_folder()), *options = format_text("-w -I %s", scratch_folder());
    assert_int_equal(result_of(source, options), -1);
    write_file(path, "a\xf0z");
    assert_int_equal(result_of(source, options), 0xf0);
    assert_int_equal(result_of(asking, options), 1);
    write_file(path, "abc");
    assert_int_equal(result_of(source, options), 'b');
    assert_int_equal(unlink(path), 0);
    assert_int_equal(result_of(asking, options), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_int_equal(result_of(asking, options), 0);
    free(options);
    free(path);
}

TEST(the_source_has_a_name_but_no_folder) {
    assert_int_equal(result_of(GIVES("sizeof __FILE__"), ""), sizeof "<source>");
}

TEST(no_pragma_disables_half) {
    const char *use = "half twice(half x) { half pair[] = {x, x}; return pair[0] + pair[1]; }" GIVES("twice(3.5h)");
    for (int all = 0; all < 2; all++) {
        char *source = format_text("#pragma OPENCL EXTENSION %s : disable\n%s", all ? "all" : "cl_khr_fp16", use);
        expect_result(source, "", "k", 7);
        free(source);
    }
}
