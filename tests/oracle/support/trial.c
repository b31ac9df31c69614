// A trial's process builds its samples as one program, and leaves their outputs in memory shared with its parent.
#include "tests/oracle/support/trial.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Of processor time, so that a busy machine does not look like a hang.
static const struct itimerval sample_limit = {.it_value.tv_sec = 30};

static cl_program build_samples(const Sample *samples, unsigned count, const char *more_options) {
    const char *sources[count + 1];
    sources[0] = sample_prelude;
    for (unsigned i = 0; i < count; i++) sources[i + 1] = samples[i].source;
    cl_program program = NEW(clCreateProgramWithSource, context, count + 1, sources, NULL);
    char *options = format_text("-w -cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt %s", more_options);
    CHECK(try_build(program, options) == CL_SUCCESS, "%s", build_log(program));
    free(options);
    return program;
}

static cl_mem guarded_noise(size_t size, uint32_t seed) {
    void *memory = guarded_memory(size);
    fill_with_noise(memory, size, seed);
    return NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, size, memory);
}

static void run_sample(cl_program program, cl_mem input, const Sample *sample, Outcome *outcome) {
    char name[16];
    snprintf(name, sizeof name, "k%u", sample->seed);
    cl_kernel kernel = NEW(clCreateKernel, program, name);
    cl_mem outputs[OUTPUT_COUNT];
    for (Output i = 0; i < OUTPUT_COUNT; i++) {
        outputs[i] = i == Y && sample->y_is_x ? outputs[X] : guarded_noise(sample->sizes[i], sample->seed + i);
        ARG(kernel, i, outputs[i]);
    }
    ARG(kernel, OUTPUT_COUNT, input);
    LOCAL_ARG(kernel, OUTPUT_COUNT + 2, MOST_GROUP_ITEMS * sizeof(cl_ulong));
    for (size_t i = 0; i < COUNT(sample->n); i++) {
        ARG(kernel, OUTPUT_COUNT + 1, sample->n[i]);
        launch_range(kernel, sample->range);
    }
    for (Output i = 0; i < OUTPUT_COUNT; i++) read_buffer(outputs[i], outcome->outputs[i], sample->sizes[i]);
    outcome->has_finished = true;
}

static _Noreturn void run_in_child(const Sample *samples, unsigned count, Settings settings, Outcome *outcomes) {
    setenv("WEFTCL_EXECUTOR", settings.is_reference ? "plain" : "", true);
    setenv("WEFTCL_WIDTH", settings.width, true);
    setenv("WEFTCL_ISA", settings.isa, true);
    setenv("WEFTCL_VERIFY", settings.is_reference ? "off" : "on", true);
    setenv("WEFTCL_CACHE", "off", true);
    setenv("WEFTCL_LOG", "vectorise", true);
    start_opencl();
    cl_program program = build_samples(samples, count, settings.is_reference ? "" : settings.options);
    cl_mem input = guarded_noise(INPUT_SIZE, 0);
    for (unsigned i = 0; i < count; i++) {
        setitimer(ITIMER_PROF, &sample_limit, NULL);
        run_sample(program, input, &samples[i], &outcomes[i]);
    }
    _exit(EXIT_SUCCESS);
}

// Returns how many samples are dealt with, the one that ended the process included.
static unsigned run_until_fault(const Sample *samples, unsigned count, Settings settings, Outcome *outcomes) {
    fflush(NULL);
    begin_capture(STDERR_FILENO);
    pid_t child = fork();
    if (!child) run_in_child(samples, count, settings, outcomes);
    int status = 0;
    bool has_ended = child > 0 && waitpid(child, &status, 0) == child;
    char *log = end_capture();
    CHECK(has_ended, "the trial's process was lost");

    unsigned done = 0;
    const char *rest = log;
    for (; done < count && outcomes[done].has_finished; done++) {
        // A kernel that crashes the compiler is retried at width 1, and would pass.
        char *words = format_text("k%u: stayed scalar after", samples[done].seed);
        const char *fallback = strstr(log, words);
        if (fallback) snprintf(outcomes[done].fault, sizeof outcomes->fault, "%s", fallback);
        *strchrnul(words, ' ') = '\0';
        const char *report = strstr(log, words);
        if (report) rest = strchrnul(report, '\n');
        outcomes[done].used_lanes = report && !strncmp(report + strlen(words), " width", strlen(" width"));
        free(words);
    }
    if (done < count)
        snprintf(outcomes[done++].fault, sizeof outcomes->fault, "%s\n%s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "The process exited", rest);
    free(log);
    return done;
}

Outcome *run_trial(const Sample *samples, unsigned count, Settings settings) {
    Outcome *outcomes = mmap(NULL, count * sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(outcomes != MAP_FAILED, "cannot map the outcomes");
    for (unsigned done = 0; done < count;)
        done += run_until_fault(samples + done, count - done, settings, outcomes + done);
    return outcomes;
}

void free_outcomes(Outcome *outcomes, unsigned count) { munmap(outcomes, count * sizeof(Outcome)); }
