// Random kernels must give the same results on the fast path as on the plain executor.
//
// ORACLE_SEEDS=FIRST-LAST chooses the kernels. A single seed is shown: if it fails, only the parts that matter.
#include "tests/oracle/support/trial.h"

// Seeds in one batch share a program and their settings.
enum { BATCH = 10, DEFAULT_SEED_COUNT = 300, PROGRESS_STEP = 500 };

// The lengths of the lists have no common factor, so every combination comes up. An instruction set is only a cap.
static Settings settings_for(unsigned seed) {
    // The widest are rare, since they take several times as long to compile.
    static const char *const widths[] = {"",  "8", "4", "16", "",  "2", "8",  "32", "4", "", "1", "8",
                                         "2", "",  "4", "64", "8", "",  "16", "4",  "2", "", "8"};
    static const char *const sets[] = {"", "x86-64-v2", "x86-64-v3", "x86-64", ""};
    static const char *const options[] = {"", "", "", "", "", "", "-cl-opt-disable"};
    unsigned batch = seed / BATCH;
    return (Settings){widths[batch % COUNT(widths)], sets[batch % COUNT(sets)], options[batch % COUNT(options)], false};
}

// NULL if they agree.
static char *describe_difference(const Sample *sample, const Outcome *want, const Outcome *got) {
    static const char *const names[] = {[OUT] = "out", [X] = "x", [Y] = "y", [Z] = "z", [SUMS] = "sums"};
    if (*want->fault) return format_text("the reference failed: %s", want->fault);
    if (*got->fault) return format_text("the fast path failed: %s", got->fault);
    for (Output i = 0; i < OUTPUT_COUNT; i++)
        for (size_t at = 0; at < sample->sizes[i]; at++)
            if (got->outputs[i][at] != want->outputs[i][at])
                return format_text("byte %zu of `%s` is %#x, not %#x", at, names[i], got->outputs[i][at],
                                   want->outputs[i][at]);
    return NULL;
}

static unsigned vectorised_count;

static void compare(const Sample *samples, unsigned count, char **differences) {
    Settings fast = settings_for(samples->seed), reference = fast;
    reference.is_reference = true;
    Outcome *want = run_trial(samples, count, reference), *got = run_trial(samples, count, fast);
    for (unsigned i = 0; i < count; i++) {
        CHECK(!want[i].used_lanes, "the reference ran on the fast path");
        differences[i] = describe_difference(&samples[i], &want[i], &got[i]);
        vectorised_count += got[i].used_lanes;
    }
    free_outcomes(want, count);
    free_outcomes(got, count);
}

static void report(const Sample *sample, const char *difference) {
    Settings settings = settings_for(sample->seed);
    printf("// Seed %u, with WEFTCL_WIDTH=%s WEFTCL_ISA=%s %s\n/* %s */\n", sample->seed, settings.width, settings.isa,
           settings.options, difference);
    print_sample(stdout, sample);
    fflush(stdout);
}

static void reduce(Sample *sample, char **difference) {
    Parts parts = {0};
    free(make_sample(sample->seed, &parts).source);
    for (unsigned part = 0; part < parts.count; part = parts.is_left_out[part] ? parts.end[part] : part + 1) {
        parts.is_left_out[part] = true;
        Sample smaller = make_sample(sample->seed, &parts);
        char *remaining;
        compare(&smaller, 1, &remaining);
        parts.is_left_out[part] = remaining;
        free(remaining ? sample->source : smaller.source);
        if (!remaining) continue;
        free(*difference);
        *sample = smaller;
        *difference = remaining;
    }
}

static unsigned count_failures(unsigned first, unsigned count, bool is_alone) {
    Sample samples[BATCH] = {0};
    char *differences[BATCH];
    for (unsigned i = 0; i < count; i++) samples[i] = make_sample(first + i, &(Parts){0});
    compare(samples, count, differences);
    unsigned failures = 0;
    for (unsigned i = 0; i < count; i++) {
        if (differences[i] && is_alone) reduce(&samples[i], &differences[i]);
        if (differences[i] || is_alone) report(&samples[i], differences[i] ?: "The results agree.");
        failures += !!differences[i];
        free(differences[i]);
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
