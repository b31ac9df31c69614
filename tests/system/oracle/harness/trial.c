// Runs random kernels in a child process, so that a crash or a hang is blamed on one kernel. The child builds them as
// one program, and leaves their outputs in memory that it shares with its parent.
#include "tests/system/oracle/harness/trial.h"

#include "tests/system/oracle/harness/checks.h"
#include "tests/system/oracle/harness/producer.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// A hang is detected by processor time, so that a busy machine does not look like one. Compiling does not count, since
// another process does it. The limit on elapsed time only catches a hang that sleeps. ORACLE_PATIENCE
// multiplies both limits, to tell a slow kernel from one that hangs.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(TEST_IS_EMULATED)
enum { PROCESSOR_SECONDS = 30, WALL_SECONDS = 120 };
#else
enum { PROCESSOR_SECONDS = 3, WALL_SECONDS = 60 };
#endif

// The plain executor makes no assumptions about a launch. So one kernel that calls any of the samples serves them all,
// and is compiled only once.
static char *write_dispatcher(const Sample *samples, unsigned count) {
    char *source;
    size_t size;
    FILE *to = open_memstream(&source, &size);
    fputs("SUB_GROUP_SIZE kernel void dispatch(global void *out, global void *x, global void *y, global void *z,"
          "global void *sums, global void *shared, global void *traces, global void *in, uint n, local void *passed,"
          "long seed) {",
          to);
    for (unsigned i = 0; i < count; i++)
        fprintf(to, "if (seed == %u) k%u(out, x, y, z, sums, shared, traces, in, n, passed);", samples[i].seed,
                samples[i].seed);
    fputs("}", to);
    fclose(to);
    return source;
}

// Null if the producer of SPIR-V fails.
static cl_program build_samples(const Sample *samples, unsigned count, Settings settings) {
    char *head = write_head(settings.sub_group_size), *dispatcher = write_dispatcher(samples, count);
    const char *sources[count + 2];
    sources[0] = head;
    for (unsigned i = 0; i < count; i++) sources[i + 1] = samples[i].source;
    sources[count + 1] = dispatcher;
    char *options = format_text("-w -cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt -I \"%s/harness\" %s",
                                TEST_SOURCE_DIR, settings.is_reference ? "" : settings.options);
    cl_program program;
    if (settings.spirv_level) {
        program = build_through_spirv(sources, count + 1, settings.spirv_level, options);
    } else {
        program = NEW(clCreateProgramWithSource, context, count + 1 + settings.is_reference, sources, NULL);
        CHECK(try_build(program, options) == CL_SUCCESS, "%s", build_log(program));
    }
    free(options);
    free(dispatcher);
    free(head);
    return program;
}

static cl_mem guarded_noise(size_t size, uint32_t seed) {
    void *memory = guarded_memory(size);
    fill_with_noise(memory, size, seed);
    return NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, size, memory);
}

// What the samples of one process share.
typedef struct Session {
    cl_program program;
    cl_kernel dispatcher; // for the reference only
    cl_mem input, traces;
    bool tunes;
} Session;

static void compile_dispatcher(Session *session) {
    session->dispatcher = NEW(clCreateKernel, session->program, "dispatch");
    for (unsigned i = 0; i < N_ARGUMENT; i++) ARG(session->dispatcher, i, session->input);
    cl_uint n = 0;
    cl_long no_seed = -1;
    ARG(session->dispatcher, N_ARGUMENT, n);
    LOCAL_ARG(session->dispatcher, PASSED_ARGUMENT, 1);
    ARG(session->dispatcher, ARGUMENT_COUNT, no_seed);
    launch(session->dispatcher, 1, 1);
}

static cl_kernel kernel_for(const Session *session, const Sample *sample) {
    if (session->dispatcher) {
        cl_long seed = sample->seed;
        ARG(session->dispatcher, ARGUMENT_COUNT, seed);
        return session->dispatcher;
    }
    char name[16];
    snprintf(name, sizeof name, "k%u", sample->seed);
    return NEW(clCreateKernel, session->program, name);
}

static char *check_launch(const Session *session, const Sample *sample, cl_mem shared_buffer) {
    Shared shared;
    read_buffer(shared_buffer, &shared, sizeof shared);
    char *fault = NULL;
    if (sample->is_traced) {
        ItemTrace *traces = NEW(clEnqueueMapBuffer, queue, session->traces, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                sample->item_count * sizeof *traces, 0, NULL, NULL);
        fault = check_traces(traces, sample->item_count);
        OK(clEnqueueUnmapMemObject(queue, session->traces, traces, 0, NULL, NULL));
    }
    return fault ?: check_shared(&shared);
}

static void launch_and_check(const Session *session, const Sample *sample, cl_kernel kernel, cl_mem shared, cl_uint n,
                             Outcome *outcome) {
    static const Shared zeros;
    OK(clEnqueueWriteBuffer(queue, shared, CL_TRUE, 0, sizeof zeros, &zeros, 0, NULL, NULL));
    ARG(kernel, N_ARGUMENT, n);
    launch_range(kernel, sample->range);
    char *fault = check_launch(session, sample, shared);
    if (fault) snprintf(outcome->fault, sizeof outcome->fault, "%s", fault);
    free(fault);
}

// Makes the first launch again and again from the same memory, while the driver goes through the candidates for the
// kernel's code. All must give the same bytes. It leaves the memory as it found it.
static void rehearse(const Session *session, const Sample *sample, cl_kernel kernel, const cl_mem *outputs,
                     Outcome *outcome) {
    enum { LAUNCHES = 24 };
    static uint8_t before[OUTPUT_COUNT][LARGEST_OUTPUT], after[LARGEST_OUTPUT];
    for (Output i = 0; i < OUTPUT_COUNT; i++) read_buffer(outputs[i], before[i], sample->sizes[i]);
    for (unsigned launch = 0; launch < LAUNCHES && !*outcome->fault; launch++) {
        launch_and_check(session, sample, kernel, outputs[SHARED], sample->n[0], outcome);
        for (Output i = 0; i < OUTPUT_COUNT; i++) {
            read_buffer(outputs[i], launch ? after : outcome->outputs[i], sample->sizes[i]);
            if (launch && memcmp(after, outcome->outputs[i], sample->sizes[i]) != 0)
                snprintf(outcome->fault, sizeof outcome->fault, "launch %u, while tuning, differs from the first",
                         launch);
        }
        for (Output i = 0; i < OUTPUT_COUNT; i++)
            OK(clEnqueueWriteBuffer(queue, outputs[i], CL_TRUE, 0, sample->sizes[i], before[i], 0, NULL, NULL));
    }
}

static void run_sample(const Session *session, const Sample *sample, Outcome *outcome) {
    cl_kernel kernel = kernel_for(session, sample);
    cl_mem outputs[OUTPUT_COUNT];
    for (Output i = 0; i < OUTPUT_COUNT; i++) {
        outputs[i] = i == Y && sample->y_is_x ? outputs[X] : guarded_noise(sample->sizes[i], sample->seed + i);
        ARG(kernel, i, outputs[i]);
    }
    ARG(kernel, TRACES_ARGUMENT, session->traces);
    ARG(kernel, IN_ARGUMENT, session->input);
    LOCAL_ARG(kernel, PASSED_ARGUMENT, MOST_GROUP_ITEMS * sizeof(cl_ulong));
    if (session->tunes) rehearse(session, sample, kernel, outputs, outcome);
    for (size_t i = 0; i < COUNT(sample->n) && !*outcome->fault; i++)
        launch_and_check(session, sample, kernel, outputs[SHARED], sample->n[i], outcome);
    for (Output i = 0; i < OUTPUT_COUNT; i++) read_buffer(outputs[i], outcome->outputs[i], sample->sizes[i]);
    outcome->has_finished = true;
}

static _Noreturn void run_in_child(const Sample *samples, unsigned count, Settings settings, Outcome *outcomes) {
    setenv("WEFTCL_EXECUTOR", settings.is_reference ? "plain" : "", true);
    setenv("WEFTCL_WIDTH", settings.width, true);
    setenv("WEFTCL_ISA", settings.isa, true);
    setenv("WEFTCL_VERIFY", settings.is_reference ? "off" : "on", true);
    bool tunes = !settings.is_reference && !settings.spirv_level && !*settings.width;
    setenv("WEFTCL_TUNING", tunes ? "eager" : "off", true);
    setenv("WEFTCL_CACHE", "off", true);
    setenv("WEFTCL_LOG", "vectorise", true);
    start_opencl();
    size_t trace_size = MOST_ITEMS * sizeof(ItemTrace);
    Session session = {.program = build_samples(samples, count, settings),
                       .tunes = tunes,
                       .input = guarded_noise(INPUT_SIZE, 0),
                       .traces =
                           NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, trace_size, guarded_memory(trace_size))};
    outcomes->lacks_module = !session.program;
    if (!session.program) _exit(EXIT_FAILURE);
    if (settings.is_reference) compile_dispatcher(&session);
    unsigned patience = number_from_environment("ORACLE_PATIENCE", 1);
    for (unsigned i = 0; i < count; i++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)patience * PROCESSOR_SECONDS}, NULL);
        alarm(patience * WALL_SECONDS);
        outcomes[i].has_started = true;
        run_sample(&session, &samples[i], &outcomes[i]);
    }
    _exit(EXIT_SUCCESS);
}

static const char *describe_ending(int status) {
    if (!WIFSIGNALED(status)) return "The process exited";
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? "It hung" : strsignal(WTERMSIG(status));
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

    if (!outcomes->has_started && count > 1) {
        // The program did not build. Halving it finds the sample that is to blame.
        free(log);
        return run_until_fault(samples, count / 2, settings, outcomes);
    }

    unsigned done = 0;
    const char *rest = log;
    for (; done < count && outcomes[done].has_finished; done++) {
        // A kernel that crashes the compiler is retried at width 1, and a candidate is dropped, so both would pass.
        char *words = format_text("k%u: stayed scalar after", samples[done].seed);
        char *failed_candidate = format_text("k%u: tuning: a candidate failed", samples[done].seed);
        const char *fallback = strstr(log, words) ?: strstr(log, failed_candidate);
        free(failed_candidate);
        if (fallback) snprintf(outcomes[done].fault, sizeof outcomes->fault, "%s", fallback);
        *strchrnul(words, ' ') = '\0';
        const char *report = strstr(log, words);
        if (report) rest = strchrnul(report, '\n');
        outcomes[done].used_lanes = report && !strncmp(report + strlen(words), " width", strlen(" width"));
        free(words);
    }
    if (done < count) snprintf(outcomes[done++].fault, sizeof outcomes->fault, "%s\n%s", describe_ending(status), rest);
    free(log);
    return done;
}

Outcome *run_trial(const Sample *samples, unsigned count, Settings settings) {
    Outcome *outcomes = mmap(NULL, count * sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(outcomes != MAP_FAILED, "cannot map the outcomes");
    scratch_folder(); // The process that makes it also removes it.
    for (unsigned done = 0; done < count;)
        done += run_until_fault(samples + done, count - done, settings, outcomes + done);
    return outcomes;
}

void free_outcomes(Outcome *outcomes, unsigned count) { munmap(outcomes, count * sizeof(Outcome)); }
