// Tests that the built-in library is complete. It reads Clang's opencl-c.h, generates a call of every overload that the
// device's features declare, and links those calls.
#include "contracts/features.h"
#include "tests/harness/test.h"

#define AS_ENABLED(name, ...) ",+" #name

static FILE *preprocess_header(const char *standard) {
    char *command = format_text("echo | %s -target spir64 -x cl %s -cl-no-stdinc -include opencl-c.h -E -P -w "
                                "-Xclang -cl-ext=-all%s '-D__attribute__(x)=' -",
                                TEST_CLANG, standard,
                                WEFT_LANGUAGE_EXTENSIONS(AS_ENABLED) WEFT_EXTENSION_FEATURES(AS_ENABLED)
                                    WEFT_LANGUAGE_FEATURES(AS_ENABLED));
    FILE *header = popen(command, "r"); // NOLINT(cert-env33-c,bugprone-command-processor): no outside text
    assert_non_null(header);
    free(command);
    return header;
}

// A few of the header's parameters have names. Only images have a qualifier without a pointer.
static const char *without_name(char *parameter) {
    parameter += strspn(parameter, " \n");
    if (strstr(parameter, "size_t[")) return "const private size_t *";
    char *star = strchr(parameter, '*');
    if (star)
        star[1] = '\0';
    else if (!strstr(parameter, "image") && !strstr(parameter, "unsigned"))
        parameter[strcspn(parameter, " ")] = '\0';
    return parameter;
}

// Clang's header declares these overloads, but neither the specification nor Clang's built-in declarations do.
static bool names_level_of_read_write_image(const char *declaration) {
    unsigned commas = 0;
    for (const char *c = declaration; *c; c++) commas += *c == ',';
    return strstr(declaration, "read_write") && commas >= 3;
}

// Turns "float ldexp(float, int);" into a function that passes two such parameters on. False for other declarations.
static bool write_caller(FILE *source, char *declaration, unsigned number) {
    char *open = strchr(declaration, '(');
    if (!open || strstr(declaration, "typedef") || strstr(declaration, "...")) return false;
    if (names_level_of_read_write_image(declaration)) return false;
    // Clang's header says read_only here by mistake, where it means write_only.
    if (strstr(declaration, "block_write") && strstr(declaration, "read_only")) return false;
    *open = '\0';
    const char *name = open;
    while (name[-1] != ' ' && name[-1] != '\n') name--;
    unsigned count = 0;
    fprintf(source, "void call_%u(", number);
    for (char *rest = open + 1, *type; (type = strsep(&rest, ",)")) && rest && *type && strcmp(type, "void") != 0;
         count++)
        fprintf(source, "%s%s p%u", count ? ", " : "", without_name(type), count);
    fprintf(source, ") { %s(", name);
    for (unsigned i = 0; i < count; i++) fprintf(source, "%sp%u", i ? ", " : "", i);
    fputs("); }\n", source);
    return true;
}

static cl_program compile(const char *source, const char *options) {
    cl_program program = load_program(source);
    CHECK(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS, "%s",
          build_log(program));
    return program;
}

// Only what a kernel reaches has to be defined. This kernel never runs, so it can leave out the arguments.
static cl_program compile_kernel_that_reaches(unsigned callers) {
    char *text;
    size_t length;
    FILE *source = open_memstream(&text, &length);
    for (unsigned i = 0; i < callers; i++) fprintf(source, "void call_%u(void);\n", i);
    fputs("kernel void k(void) {\n", source);
    for (unsigned i = 0; i < callers; i++) fprintf(source, "call_%u();\n", i);
    fputs("}", source);
    fclose(source);
    cl_program program = compile(text, "");
    free(text);
    return program;
}

static void expect_link(const char *callers, unsigned count, const char *standard, cl_int wanted) {
    char *options = format_text("%s -w", standard);
    cl_program parts[] = {compile(callers, options), compile_kernel_that_reaches(count)};
    free(options);
    cl_int status;
    cl_program linked = clLinkProgram(context, 0, NULL, "", COUNT(parts), parts, NULL, NULL, &status);
    CHECK(status == wanted, "linking gave %d:\n%s", status, linked ? build_log(linked) : "");
    if (linked) OK(clReleaseProgram(linked));
    for (size_t i = 0; i < COUNT(parts); i++) OK(clReleaseProgram(parts[i]));
}

static void call_every_overload(const char *standard) {
    char *text;
    size_t length;
    FILE *source = open_memstream(&text, &length);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
    FILE *header = preprocess_header(standard);
    char *declaration = NULL;
    size_t capacity = 0;
    unsigned count = 0;
    while (getdelim(&declaration, &capacity, ';', header) > 0) count += write_caller(source, declaration, count);
    free(declaration);
    assert_int_equal(pclose(header), 0);
    fclose(source);
    CHECK(count > 9000, "the header declares only %u functions", count);
    expect_link(text, count, standard, CL_SUCCESS);
    free(text);
}

TEST(named_address_spaces) { call_every_overload("-cl-std=CL1.2"); }

TEST(generic_address_space) { call_every_overload("-cl-std=CL3.0"); }

TEST(a_missing_overload_would_be_noticed) {
    expect_link("__attribute__((overloadable)) int sin(int); void call_0(int p) { sin(p); }", 1, "",
                CL_LINK_PROGRAM_FAILURE);
}
