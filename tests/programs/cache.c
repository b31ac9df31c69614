// The kernel cache, seen through the trace: what hits, what must miss, and what the folder may hold.
#include "tests/programs/support/programs.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static void start(void) {
    trace_in_scratch_folder();
    start_opencl();
}

// Builds and runs a ramp, and returns how many of its two steps the cache answered.
static size_t hits_of(const char *source, const char *options, cl_uint factor) {
    size_t before =
        access("trace.json", F_OK) ? 0 : count_spans("cache hit", "build program") + count_spans("cache hit", "k");
    build_and_expect_ramp(source, options, factor);
    return count_spans("cache hit", "build program") + count_spans("cache hit", "k") - before;
}

static size_t hits_of_factor(cl_uint factor) {
    char *options = format_text("-DFACTOR=%u", factor);
    size_t hits = hits_of(RAMP("i * FACTOR"), options, factor);
    free(options);
    return hits;
}

// Returns the total size of the entries.
static size_t for_each_entry(void (*visit)(const char *path)) {
    glob_t found = {0};
    size_t size = 0;
    glob("cache/[0-9a-f]*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        assert_int_equal(stat(found.gl_pathv[i], &status), 0);
        assert_int_equal(status.st_mode & 0777, 0600);
        size += (size_t)status.st_size;
        if (visit) visit(found.gl_pathv[i]);
    }
    globfree(&found);
    return size;
}

PROCESS_TEST(source_and_options_are_in_the_key) {
    start();
    assert_int_equal(hits_of_factor(2), 0);
    assert_int_equal(hits_of_factor(2), 2);
    assert_int_equal(hits_of_factor(3), 0);
    assert_int_equal(hits_of(RAMP("i * FACTOR * 2"), "-DFACTOR=2", 4), 0);
}

PROCESS_TEST(included_files_are_compared_by_content_and_by_absence) {
    start();
    const char *source = "#include <factor.h>\n" RAMP("i * FACTOR"), *options = "-I first -I second";
    const struct timespec long_ago[] = {{1000, 0}, {1000, 0}};
    mkdir("first", 0700);
    mkdir("second", 0700);
    for (cl_uint factor = 2; factor <= 3; factor++) {
        write_file("second/factor.h", factor == 2 ? "#define FACTOR 2\n" : "#define FACTOR 3\n");
        utimensat(AT_FDCWD, "second/factor.h", long_ago, 0);
        assert_int_equal(hits_of(source, options, factor), 0);
        assert_int_equal(hits_of(source, options, factor), 2);
    }
    write_file("first/factor.h", "#define FACTOR 4\n");
    assert_int_equal(hits_of(source, options, 4), 0);
}

PROCESS_TEST(source_that_reads_the_clock_is_built_each_time) {
    start();
    for (int i = 0; i < 2; i++) build_and_expect_ramp(RAMP("i * sizeof __TIME__"), NULL, 9);
    assert_int_equal(count_spans("build", "build program"), 2);
}

PROCESS_TEST(a_hit_repeats_the_log_and_the_report, "WEFTCL_LOG=vectorise") {
    start();
    char *reports[2];
    for (int i = 0; i < 2; i++) {
        cl_program program = build_program("#warning mind the gap\n" RAMP("i"), NULL);
        char *log = build_log(program);
        EXPECT_CONTAINS(log, "mind the gap");
        free(log);
        begin_capture(STDERR_FILENO);
        expect_ramp(program, 1);
        reports[i] = end_capture();
        OK(clReleaseProgram(program));
    }
    assert_int_equal(count_spans("cache hit", "k"), 1);
    EXPECT_CONTAINS(reports[0], "k");
    assert_string_equal(reports[0], reports[1]);
    free(reports[0]);
    free(reports[1]);
}

static void flip_a_byte(const char *path) {
    int file = open(path, O_WRONLY);
    assert_int_equal(pwrite(file, "\xcc", 1, 200), 1);
    close(file);
}

static void cut_short(const char *path) { assert_int_equal(truncate(path, 9), 0); }

static void let_others_write(const char *path) { assert_int_equal(chmod(path, 0602), 0); }

static void replace_with_a_pipe(const char *path) { assert_int_equal(unlink(path) || mkfifo(path, 0600), 0); }

PROCESS_TEST(a_bad_entry_is_a_miss_and_is_replaced) {
    start();
    hits_of_factor(2);
    void (*const harms[])(const char *) = {flip_a_byte, cut_short, let_others_write, replace_with_a_pipe};
    for (size_t i = 0; i < COUNT(harms); i++) {
        for_each_entry(harms[i]);
        assert_int_equal(hits_of_factor(2), 0);
        assert_int_equal(hits_of_factor(2), 2);
    }
}

PROCESS_TEST(a_folder_that_others_can_write_is_not_used) {
    start();
    hits_of_factor(2);
    size_t size = for_each_entry(NULL);
    chmod("cache", 0770);
    assert_int_equal(hits_of_factor(2), 0);
    hits_of_factor(3);
    assert_int_equal(for_each_entry(NULL), size);
}

PROCESS_TEST(the_least_recently_used_go_at_the_cap, "WEFTCL_CACHE_SIZE=96K") {
    start();
    hits_of_factor(2);
    hits_of_factor(3);
    write_file("cache/notes.txt", "the user's own");
    for (cl_uint factor = 4; factor < 18; factor++) {
        hits_of_factor(factor);
        assert_int_equal(hits_of_factor(2), 2);
        assert_in_range(for_each_entry(NULL), 1, 96 << 10);
        if (factor == 10) unlink("cache/weftcl-usage");
    }
    assert_int_equal(hits_of_factor(3), 0);
    assert_int_equal(access("cache/notes.txt", F_OK), 0);
}

PROCESS_TEST(it_can_be_turned_off, "WEFTCL_CACHE=off") {
    start();
    for (int i = 0; i < 2; i++) assert_int_equal(hits_of_factor(2), 0);
    assert_int_equal(access("cache", F_OK), -1);
}

PROCESS_TEST(a_folder_that_cannot_be_made_is_a_miss) {
    start();
    write_file("cache", "a file is in the way");
    for (int i = 0; i < 2; i++) assert_int_equal(hits_of_factor(2), 0);
}

PROCESS_TEST(the_trace_is_json_with_builds_and_commands) {
    start();
    build_and_expect_ramp(RAMP("i"), NULL, 1);
    assert_int_equal(count_spans("build", "build program"), 1);
    assert_int_equal(count_spans("build", "k"), 1);
    assert_int_equal(count_spans("kernel", "k"), 1);
    char *trace = read_file("trace.json", NULL);
    EXPECT_CONTAINS(trace, "\"cat\":\"command\"");
    assert_memory_equal(trace, "[\n{", 3);
    assert_string_equal(strchr(trace, ']') - 2, "}\n]\n");
    assert_int_equal(count_occurrences(trace, "},\n{"), count_occurrences(trace, "\"ph\"") - 1);
    free(trace);
}
