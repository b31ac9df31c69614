// The command `weftcl-compiler show`, for work on the compiler. It takes the same steps as the server's workers.
#include "compiler/show_command.h"

#include "compiler/heap.h"
#include "compiler/library.h"
#include "compiler/native/kernel.h"
#include "compiler/native/shared_object.h"
#include "compiler/program/build.h"
#include "compiler/program/portable.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] = "usage: weftcl-compiler show STAGE FILE.cl [OPTION...]\n"
                            "STAGE is portable, ir, assembly, library (the ELF shared object) or report.\n"
                            "  -k, --kernel NAME      the default is every kernel in turn\n"
                            "  -b, --build OPTIONS    as for clBuildProgram\n"
                            "  -i, --isa LEVEL        the default is x86-64-v4\n"
                            "  -w, --width N\n"
                            "  -g, --group X[,Y,Z]    the size of every work-group\n"
                            "  -e, --extent X[,Y,Z]   each a WeftExtent\n"
                            "  -p, --promises BITS    a sum of WeftPromise\n"
                            "  -h, --handles A,B,...  image formats and sampler bits\n"
                            "  -v, --verify           check the module after each pass\n"
                            "  -t, --time             print each step's processor time on standard error\n";

static const struct option options[] = {
    {"kernel", required_argument, NULL, 'k'},
    {"build", required_argument, NULL, 'b'},
    {"isa", required_argument, NULL, 'i'},
    {"width", required_argument, NULL, 'w'},
    {"group", required_argument, NULL, 'g'},
    {"extent", required_argument, NULL, 'e'},
    {"promises", required_argument, NULL, 'p'},
    {"handles", required_argument, NULL, 'h'},
    {"verify", no_argument, NULL, 'v'},
    {"time", no_argument, NULL, 't'},
    {0},
};

typedef enum Stage { SHOW_PORTABLE, SHOW_IR, SHOW_ASSEMBLY, SHOW_LIBRARY, SHOW_REPORT, SHOW_STAGE_COUNT } Stage;
static const char *const stage_names[] = {"portable", "ir", "assembly", "library", "report"};

typedef struct Show {
    Stage stage;
    const char *path;
    HelperRequest request;
    bool is_timed;
    clock_t lap_start;
} Show;

static void lap(Show *show, const char *step) {
    if (show->is_timed)
        (void)fprintf(stderr, "%8.2f ms  %s\n", 1e3 * (double)(clock() - show->lap_start) / CLOCKS_PER_SEC, step);
    show->lap_start = clock();
}

static bool read_numbers(char *text, uint32_t *numbers, size_t count, uint32_t fallback) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = *text ? (uint32_t)strtoul(text, &text, 0) : fallback;
        text += *text == ',';
    }
    return !*text;
}

static bool take_option(Show *show, int option) {
    CodeOptions *code = &show->request.code;
    switch (option) {
    case 'k': show->request.kernel = optarg; return true;
    case 'b': show->request.options = optarg; return true;
    case 'i': show->request.instruction_set = optarg; return true;
    case 'w': return read_numbers(optarg, &code->width, 1, 0);
    case 'g': return read_numbers(optarg, code->variant.group_size, 3, 1);
    case 'e': return read_numbers(optarg, code->variant.extent, 3, WEFT_EXTENT_ONE);
    case 'p': return read_numbers(optarg, &code->variant.promises, 1, 0);
    case 'h': return read_numbers(optarg, code->variant.handles, WEFT_SPECIALISED_HANDLES, 0);
    case 'v': code->verify = true; return true;
    case 't': show->is_timed = true; return true;
    default: return false;
    }
}

static bool read_command_line(Show *show, int argc, char **argv) {
    for (int option; (option = getopt_long(argc, argv, "k:b:i:w:g:e:p:h:vt", options, NULL)) != -1;)
        if (!take_option(show, option)) return false;
    if (argc - optind != 2) return false;
    show->path = argv[optind + 1];
    while (show->stage < SHOW_STAGE_COUNT && strcmp(argv[optind], stage_names[show->stage]) != 0) show->stage++;
    return show->stage < SHOW_STAGE_COUNT;
}

static bool print_bytes(ByteSpan bytes) {
    return bytes.data && fwrite(bytes.data, 1, bytes.size, stdout) == bytes.size;
}

static bool print_module(LLVMModuleRef module) { return module && fputs(LLVMPrintModuleToString(module), stdout) >= 0; }

static bool show_kernel(Show *show, HelperRequest request) {
    Job job = {.report = show->stage == SHOW_REPORT ? stdout : stderr, .errors = stderr};
    if (open_job(&request, &job) != HELPER_OK) return false;
    job.options.sub_group_size = job.target->vector_bits / 32;
    lap(show, heap_format("load %s", request.kernel));
    if (!compile_kernel(&job)) return false;
    lap(show, "passes");
    if (show->stage == SHOW_IR) return print_module(job.module);
    if (show->stage == SHOW_ASSEMBLY)
        return print_bytes(generate_code(job.target, job.module, LLVMAssemblyFile, stderr));

    ByteSpan object = generate_code(job.target, job.module, LLVMObjectFile, stderr);
    lap(show, "code generation");
    ByteSpan library = object.data ? link_shared_object(object, stderr) : object;
    lap(show, "link");
    return show->stage == SHOW_LIBRARY ? print_bytes(library) : library.data != NULL;
}

static bool show_program(Show *show, ByteSpan source) {
    HelperRequest request = show->request;
    HelperReply program = {0};
    request.inputs = &source;
    if (build_source(&request, !show->is_timed, &program, stderr) != HELPER_OK) return false;
    lap(show, "build");
    if (show->stage == SHOW_PORTABLE) return print_module(read_portable(open_context(stderr), program.output, stderr));

    request.inputs = &program.output;
    if (request.kernel) return show_kernel(show, request);
    for (size_t i = 0; i < program.kernel_count; i++) {
        request.kernel = program.kernels[i].name;
        if (!show_kernel(show, request)) return false;
    }
    return true;
}

int run_show_command(int argc, char **argv) {
    Show show = {.request = {.kind = REQUEST_BUILD, .options = "", .input_count = 1, .instruction_set = "x86-64-v4"}};
    if (!read_command_line(&show, argc, argv)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    if (!library_open()) {
        perror("cannot open the built-in library");
        return EXIT_FAILURE;
    }
    LLVMMemoryBufferRef file = NULL;
    char *fault = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(show.path, &file, &fault)) {
        (void)fprintf(stderr, "%s: %s\n", show.path, fault);
        return EXIT_FAILURE;
    }
    lap(&show, "start");
    return show_program(&show, (ByteSpan){LLVMGetBufferStart(file), LLVMGetBufferSize(file)}) ? EXIT_SUCCESS
                                                                                              : EXIT_FAILURE;
}
