// Differential testing with random kernels. Each must give the same results on the fast path as on the plain executor,
// which serves as the oracle, and must pass its own checks on both. harness/grammar.h describes the kernels.
//
// ORACLE_SEEDS=FIRST-LAST chooses the kernels. A single seed is shown: if it fails, only the parts that matter.
// ORACLE_FAMILIES picks features or leaves them out: see harness/families.h.
#include "tests/system/oracle/harness/trial.h"

// Seeds in one batch share a program and their settings.
enum { BATCH = 10, DEFAULT_SEED_COUNT = 300, PROGRESS_STEP = 500 };

// The lengths of the lists have no common factor, so every combination comes up. An instruction set is only a cap.
static Settings settings_for(unsigned seed) {
    // The widest packets and the oldest instruction sets are rare, since they take up to four times as long to compile.
    static const char *const widths[] = {"",   "8", "4", "16", "",  "2", "8", "32", "4", "", "1", "8", "2", "", "4",
                                         "64", "8", "",  "16", "4", "2", "",  "8",  "4", "", "8", "2", "",  "8"};
    static const char *const sets[] = {"", "x86-64-v3", "x86-64-v2", "", "x86-64-v3", "", "x86-64", "", "x86-64-v3"};
    static const char *const options[] = {"", "", "", "", "", "", "-cl-opt-disable"};
    static const unsigned sub_group_sizes[] = {0, 4, 0, 8, 0, 16, 0, 8, 32, 0, 4, 0, 8, 0, 16, 0, 64};
    unsigned batch = seed / BATCH;
    return (Settings){.width = widths[batch % COUNT(widths)],
                      .isa = sets[batch % COUNT(sets)],
                      .options = options[batch % COUNT(options)],
                      .sub_group_size = sub_group_sizes[batch % COUNT(sub_group_sizes)]};
}

typedef enum Failure { NO_FAILURE = 0, REFERENCE_FAILED = 1, FAST_PATH_FAILED = 2, OUTPUTS_DIFFER = 4 } Failure;

typedef struct Verdict {
    Failure failure; // a sum
    char *description;
} Verdict;

static Verdict judge(const Sample *sample, const Outcome *want, const Outcome *got) {
    static const char *const names[] = {[OUT] = "out", [X] = "x",       [Y] = "y",
                                        [Z] = "z",     [SUMS] = "sums", [SHARED] = "shared"};
    if (*want->fault && *got->fault)
        return (Verdict){REFERENCE_FAILED | FAST_PATH_FAILED,
                         format_text("both failed. The reference: %s\nThe fast path: %s", want->fault, got->fault)};
    if (*want->fault) return (Verdict){REFERENCE_FAILED, format_text("the reference failed: %s", want->fault)};
    if (*got->fault) return (Verdict){FAST_PATH_FAILED, format_text("the fast path failed: %s", got->fault)};
    for (Output i = 0; i < OUTPUT_COUNT; i++)
        for (size_t at = 0; at < sample->sizes[i]; at++)
            if (got->outputs[i][at] != want->outputs[i][at])
                return (Verdict){OUTPUTS_DIFFER, format_text("byte %zu of `%s` is %#x, not %#x", at, names[i],
                                                             got->outputs[i][at], want->outputs[i][at])};
    return (Verdict){NO_FAILURE, strdup("The results agree.")};
}

static unsigned vectorised_count;

static void compare(const Sample *samples, unsigned count, Verdict *verdicts) {
    Settings fast = settings_for(samples->seed), reference = fast;
    reference.is_reference = true;
    Outcome *want = run_trial(samples, count, reference), *got = run_trial(samples, count, fast);
    for (unsigned i = 0; i < count; i++) {
        CHECK(!want[i].used_lanes, "the reference ran on the fast path");
        verdicts[i] = judge(&samples[i], &want[i], &got[i]);
        vectorised_count += got[i].used_lanes;
    }
    free_outcomes(want, count);
    free_outcomes(got, count);
}

static void report(const Sample *sample, const char *description) {
    Settings settings = settings_for(sample->seed);
    printf("// Seed %u, with WEFTCL_WIDTH=%s WEFTCL_ISA=%s %s\n/* %s */\n", sample->seed, settings.width, settings.isa,
           settings.options, description);
    char *head = write_head(settings.sub_group_size);
    fputs(head, stdout);
    free(head);
    print_sample(stdout, sample);
    fflush(stdout);
}

// Leaves out each part without which the sample still fails in the same way.
static void reduce(Sample *sample, Verdict *verdict) {
    Parts parts = {0};
    free(make_sample(sample->seed, &parts).source);
    for (unsigned part = 0; part < parts.count; part = parts.is_left_out[part] ? parts.end[part] : part + 1) {
        parts.is_left_out[part] = true;
        Sample smaller = make_sample(sample->seed, &parts);
        Verdict remaining;
        compare(&smaller, 1, &remaining);
        bool is_same = parts.is_left_out[part] = remaining.failure == verdict->failure;
        free(is_same ? sample->source : smaller.source);
        free(is_same ? verdict->description : remaining.description);
        if (!is_same) continue;
        *sample = smaller;
        *verdict = remaining;
    }
}

static unsigned count_failures(unsigned first, unsigned count, bool is_alone) {
    Sample samples[BATCH] = {0};
    Verdict verdicts[BATCH];
    for (unsigned i = 0; i < count; i++) samples[i] = make_sample(first + i, &(Parts){0});
    compare(samples, count, verdicts);
    unsigned failures = 0;
    for (unsigned i = 0; i < count; i++) {
        if (verdicts[i].failure && is_alone) reduce(&samples[i], &verdicts[i]);
        if (verdicts[i].failure || is_alone) report(&samples[i], verdicts[i].description);
        failures += verdicts[i].failure != NO_FAILURE;
        free(verdicts[i].description);
        free(samples[i].source);
    }
    return failures;
}

PROCESS_TEST(fast_path_agrees_with_plain_executor) {
    unsigned first = 0, last = DEFAULT_SEED_COUNT - 1, failures = 0;
    const char *seeds = getenv("ORACLE_SEEDS");
    if (seeds) {
        char *end;
        first = last = strtoul(seeds, &end, 10);
        if (*end == '-') last = strtoul(end + 1, &end, 10);
        CHECK(end > seeds && !*end && first <= last, "ORACLE_SEEDS must be a seed or FIRST-LAST");
    }
    for (unsigned seed = first, count; seed <= last; seed += count) {
        count = BATCH - seed % BATCH;
        if (count > last - seed) count = last - seed + 1;
        failures += count_failures(seed, count, first == last);
        if ((seed + count) % PROGRESS_STEP) continue;
        printf("Up to seed %u: %u failed\n", seed + count - 1, failures);
        fflush(stdout);
    }
    CHECK(!failures, "%u of %u kernels failed; ORACLE_SEEDS=SEED reduces one", failures, last - first + 1);
    printf("%u kernels agree, of which %u were vectorised\n", last - first + 1, vectorised_count);
    CHECK(seeds || vectorised_count > DEFAULT_SEED_COUNT * 3 / 4, "too few kernels were vectorised");
}
