// Tests the kernel cache on disk: which builds hit, which must miss, and what happens with damaged entries, a full disk
// and several processes. The tests see hits and misses in the driver's trace.
#include "tests/harness/programs.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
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

// Launches a new program's kernel, which stores `factor * id + term`, and says whether its code was in the cache.
static bool is_hit_with(const char *source, cl_uint factor, cl_uint term) {
    cl_kernel kernel = build_kernel(source, "");
    size_t before = count_spans("cache hit", "k");
    cl_uint got[64];
    ARG(kernel, 1, factor);
    ARG(kernel, 2, term);
    run_kernel(kernel, COUNT(got), 0, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), factor * i + term);
    OK(clReleaseKernel(kernel));
    return count_spans("cache hit", "k") > before;
}

#define LINEAR(product)                                                                                                \
    "size_t times(size_t a, size_t b) { return a * b; }\n"                                                             \
    "kernel void k(global uint *out, uint factor, uint term) {\n"                                                      \
    "    uint id = get_global_id(0), copy = factor;\n"                                                                 \
    "    out[id] = " product " + term;\n"                                                                              \
    "}"

PROCESS_TEST(an_argument_of_one_is_in_the_key_only_if_it_is_a_factor) {
    start();
    const char *sources[] = {LINEAR("id * factor"), LINEAR("times(copy, id)"),
                             LINEAR("mad24(id, factor, term) - term")};
    for (size_t i = 0; i < COUNT(sources); i++) {
        assert_false(is_hit_with(sources[i], 2, 0));
        assert_true(is_hit_with(sources[i], 3, 1));
        assert_false(is_hit_with(sources[i], 1, 0));
        assert_true(is_hit_with(sources[i], 1, 1));
    }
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

static void make_header(const char *folder, const char *text) {
    char *path = format_text("%s/factor.h", folder);
    mkdir(folder, 0700);
    write_file(path, text);
    free(path);
}

PROCESS_TEST(an_include_folder_may_appear_change_and_go) {
    start();
    const char *source = "#include <factor.h>\n" RAMP("i * FACTOR"), *options = "-I late -I link";
    make_header("two", "#define FACTOR 2\n");
    make_header("three", "#define FACTOR 3\n");
    assert_int_equal(symlink("two", "link"), 0);
    assert_int_equal(hits_of(source, options, 2), 0);
    assert_int_equal(hits_of(source, options, 2), 2);
    assert_int_equal(unlink("link") || symlink("three", "link"), 0);
    assert_int_equal(hits_of(source, options, 3), 0);
    make_header("late", "#define FACTOR 4\n");
    assert_int_equal(hits_of(source, options, 4), 0);
    assert_int_equal(rename("late", "gone"), 0);
    assert_int_equal(hits_of(source, options, 3), 1); // the kernel's native code is still there
}

PROCESS_TEST(a_file_that_is_only_looked_for_counts) {
    start();
    const char *source = "#if __has_include(\"factor.h\")\n#define FACTOR 2\n#else\n#define FACTOR 3\n#endif\n" //
        RAMP("i * FACTOR");
    for (int round = 0; round < 2; round++) {
        write_file("factor.h", "");
        hits_of(source, "", 2);
        assert_int_equal(unlink("factor.h") || mkdir("factor.h", 0700), 0);
        hits_of(source, "", 3);
        assert_int_equal(rmdir("factor.h"), 0);
    }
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

static void empty(const char *path) { assert_int_equal(truncate(path, 0), 0); }

static void replace_with_a_pipe(const char *path) { assert_int_equal(unlink(path) || mkfifo(path, 0600), 0); }

PROCESS_TEST(a_bad_entry_is_a_miss_and_is_replaced) {
    start();
    hits_of_factor(2);
    void (*const harms[])(const char *) = {flip_a_byte, cut_short, let_others_write, empty, replace_with_a_pipe};
    for (size_t i = 0; i < COUNT(harms); i++) {
        for_each_entry(harms[i]);
        assert_int_equal(hits_of_factor(2), 0);
        assert_int_equal(hits_of_factor(2), 2);
    }
}

PROCESS_TEST(a_folder_that_others_can_write_is_not_used_and_the_log_says_so_once, "WEFTCL_LOG=errors") {
    start();
    hits_of_factor(2);
    size_t size = for_each_entry(NULL);
    chmod("cache", 0775);
    begin_capture(STDERR_FILENO);
    assert_int_equal(hits_of_factor(2), 0);
    hits_of_factor(3);
    char *log = end_capture();
    assert_int_equal(count_occurrences(log, "cache is not private: its mode, 0775, lets others write to it"), 1);
    free(log);
    assert_int_equal(for_each_entry(NULL), size);
}

static const char foreign_text[] = "This is another tool's file, which is longer than any stamp or checksum.";

static void expect_foreign(const char *path) {
    char *text = read_file(path, NULL);
    assert_string_equal(text, foreign_text);
    free(text);
}

// The names are those of two real entries, of their temporary files and of the counter.
PROCESS_TEST(files_of_others_survive_whatever_their_names, "WEFTCL_CACHE_SIZE=32K") {
    start();
    hits_of_factor(2);
    glob_t entries;
    assert_true(!glob("cache/[0-9a-f]*", 0, NULL, &entries) && entries.gl_pathc == 2);
    char *first = entries.gl_pathv[0], *second = entries.gl_pathv[1];
    char *copy = format_text("%s.bak", first), *temporary = format_text("%s-1.new%d", first, gettid());
    const char *const files[] = {first, temporary, "cache/weftcl-usage", "cache/0123456789abcdef0123456789abcdef"};
    assert_int_equal(rename(first, copy) || rename(second, "moved"), 0);
    assert_int_equal(symlink("../moved", second), 0);
    for (size_t i = 0; i < COUNT(files); i++) write_file(files[i], foreign_text);
    write_file("outside", foreign_text);
    assert_int_equal(symlink("../outside", "cache/weftcl-usage-1"), 0);

    assert_int_equal(hits_of_factor(2), 0);
    assert_int_equal(hits_of_factor(2), 1); // the other entry cannot be written, for want of its temporary name
    for (cl_uint factor = 3; factor < 8; factor++) hits_of_factor(factor);
    assert_int_equal(hits_of_factor(7), 2);
    assert_int_equal(hits_of_factor(2), 0); // so there was an eviction

    for (size_t i = 0; i < COUNT(files); i++) expect_foreign(files[i]);
    expect_foreign("cache/weftcl-usage-1");
    struct stat link;
    assert_true(!lstat(second, &link) && S_ISLNK(link.st_mode) && !access(second, F_OK) && !access(copy, F_OK));
    free(temporary);
    free(copy);
    globfree(&entries);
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

PROCESS_TEST(a_full_disk_is_a_miss, "WEFTCL_CACHE_SIZE=1M") {
    start();
    hits_of_factor(2);
    // The compiler process has started already, so this limit on file sizes binds only the driver. No entry fits under
    // it.
    struct rlimit roomy, tight;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    tight = (struct rlimit){1000, roomy.rlim_max};
    size_t size = for_each_entry(NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &tight), 0);
    cl_program program = build_program(RAMP("i * 3"), NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_int_equal(for_each_entry(NULL), size);
    expect_ramp(program, 3);
    OK(clReleaseProgram(program));
}

PROCESS_TEST(only_the_kernels_that_run_are_compiled) {
    start();
    build_and_expect_ramp(RAMP("i") "kernel void idle(global int *o) { *o = 1; }", NULL, 1);
    assert_int_equal(count_spans("build", "k"), 1);
    assert_int_equal(count_spans("build", "idle"), 0);
}

// The driver reads its settings once, so each of these runs has a process of its own. Its parent has not loaded it.
static pid_t begin_run(const char *setting, void (*body)(void)) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    putenv((char *)setting);
    start_opencl();
    body();
    _exit(EXIT_SUCCESS);
}

static void finish_run(pid_t child) {
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void run_with(const char *setting, void (*body)(void)) { finish_run(begin_run(setting, body)); }

static void run_ramp(void) { build_and_expect_ramp(RAMP("i * 2"), NULL, 2); }

// The trace starts afresh in each run.
static void expect_builds(size_t count) {
    run_ramp();
    assert_int_equal(count_spans("build", "build program") + count_spans("build", "k"), count);
}

static void expect_hits(void) { expect_builds(0); }
static void expect_misses(void) { expect_builds(2); }

PROCESS_TEST(the_folder_is_under_the_users_caches) {
    assert_int_equal(chdir(scratch_folder()), 0);
    char *caches = format_text("XDG_CACHE_HOME=%s/caches", scratch_folder());
    run_with(caches, run_ramp);
    assert_int_equal(access("caches/weftcl/weftcl-usage", F_OK), 0);
    setenv("HOME", scratch_folder(), true);
    run_with("XDG_CACHE_HOME=", run_ramp);
    assert_int_equal(access(".cache/weftcl/weftcl-usage", F_OK), 0);
    free(caches);
}

PROCESS_TEST(a_saved_folder_serves_each_instruction_set) {
    trace_in_scratch_folder();
    run_with("WEFTCL_ISA=" SECOND_ISA, expect_misses);
    assert_int_equal(rename("cache", "restored"), 0);
    setenv("WEFTCL_CACHE_DIR", "restored", true);
    run_with("WEFTCL_ISA=" OLDEST_ISA, expect_misses);
    run_with("WEFTCL_ISA=" SECOND_ISA, expect_hits);
    run_with("WEFTCL_ISA=" OLDEST_ISA, expect_hits);
}

static void store_binary(void) {
    size_t size;
    unsigned char *bytes = binary_of(build_program(RAMP("i * 2"), NULL), &size);
    FILE *file = fopen("program.bin", "wb");
    assert_true(file && fwrite(bytes, size, 1, file) == 1 && !fclose(file));
    free(bytes);
}

static void run_stored_binary(void) {
    size_t size;
    char *bytes = read_file("program.bin", &size);
    cl_program program = load_binary((unsigned char *)bytes, size);
    OK(try_build(program, NULL));
    expect_ramp(program, 2);
    free(bytes);
}

PROCESS_TEST(a_binary_runs_on_another_instruction_set) {
    trace_in_scratch_folder();
    run_with("WEFTCL_ISA=", store_binary);
    run_with("WEFTCL_ISA=" OLDEST_ISA, run_stored_binary);
}

static void expect_hits_but_no_compiler(void) {
    expect_hits();
    cl_program program = load_program(RAMP("i * 3"));
    EXPECT(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    char *log = build_log(program);
    EXPECT_CONTAINS(log, "cannot start");
    EXPECT_CONTAINS(log, "/weftcl/weftcl-compiler: No such file");
    free(log);
}

// The driver looks for the compiler beside itself, so a lone copy of the driver has none.
PROCESS_TEST(hits_need_no_compiler_and_a_miss_says_that_it_is_missing) {
    char *registration = format_text("%s/weftcl.icd", getenv("OCL_ICD_VENDORS")), *path = read_file(registration, NULL);
    size_t size;
    char *driver = read_file(strsep(&(char *){path}, "\n"), &size);
    trace_in_scratch_folder();
    FILE *copy = fopen("libweftcl.so", "wb");
    assert_true(copy && fwrite(driver, size, 1, copy) == 1 && !fclose(copy));
    write_file("weftcl.icd", "./libweftcl.so\n");
    run_with("WEFTCL_CACHE=on", expect_misses);
    run_with("OCL_ICD_VENDORS=.", expect_hits_but_no_compiler);
    free(driver);
    free(path);
    free(registration);
}

static void run_ramps(void) {
    for (cl_uint factor = 2; factor < 8; factor++) {
        char *options = format_text("-DFACTOR=%u", factor);
        build_and_expect_ramp(RAMP("i * FACTOR"), options, factor);
        free(options);
    }
}

static void run_ramps_for_ever(void) {
    for (;;) run_ramps();
}

// The cap is so low that the processes also evict each other's entries.
PROCESS_TEST(processes_share_a_folder_and_may_be_killed) {
    trace_in_scratch_folder();
    const char *cap = "WEFTCL_CACHE_SIZE=48K";
    for (int round = 0; round < 2; round++) {
        pid_t victim = begin_run(cap, run_ramps_for_ever);
        pid_t first = begin_run(cap, run_ramps), second = begin_run(cap, run_ramps);
        finish_run(first);
        int status = 0;
        assert_int_equal(kill(victim, SIGKILL), 0);
        assert_int_equal(waitpid(victim, &status, 0), victim);
        assert_int_equal(status, SIGKILL);
        finish_run(second);
    }
}

static void run_own_ramps(void) {
    for (cl_uint factor = 0; factor < 10; factor++) {
        char *options = format_text("-DFACTOR=%u", getpid() + factor * 0x1000000);
        build_and_expect_ramp(RAMP("i * FACTOR"), options, getpid() + factor * 0x1000000);
        free(options);
    }
}

static void fill_over_half(void) {
    const char *source = "constant char table[] = {[0 ... 1 << 20] = 'a'}; kernel void k(global char *a) { *a = "
                         "table[*a]; }";
    OK(clReleaseProgram(build_program(source, "")));
}

// Each listing opens every file that has an entry's name, and so many of them make it last for several builds.
PROCESS_TEST(a_process_does_not_list_the_folder_because_another_is_listing_it) {
    trace_in_scratch_folder();
    const char *cap = "WEFTCL_CACHE_SIZE=1700K";
    finish_run(begin_run(cap, fill_over_half));
    assert_in_range(for_each_entry(NULL), 850 << 10, 1200 << 10);
    write_file("foreign", foreign_text);
    for (int i = 0; i < 4000; i++) assert_int_equal(link("foreign", free_later(format_text("cache/%032x", i))), 0);
    write_file("cache/ffffffffffffffffffffffffffffffff", foreign_text);
    int watcher = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watcher, "cache/ffffffffffffffffffffffffffffffff", IN_OPEN | IN_CLOSE) >= 0);
    assert_int_equal(truncate("cache/weftcl-usage", 1000), 0); // which says that the cache is full

    pid_t runs[3];
    for (size_t i = 0; i < COUNT(runs); i++) runs[i] = begin_run(cap, run_own_ramps);
    for (size_t i = 0; i < COUNT(runs); i++) finish_run(runs[i]);
    struct inotify_event event;
    size_t listings = 0;
    while (read(watcher, &event, sizeof event) > 0) listings += event.mask == IN_OPEN;
    assert_in_range(listings, 1, COUNT(runs));
    close(watcher);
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
