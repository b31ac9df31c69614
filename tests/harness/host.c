// Implements the test utilities that do not use OpenCL. Guarded memory lies between inaccessible pages, and output is
// captured by redirecting its descriptor.
#include "tests/harness/test.h"

#include <ftw.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_SIZE = 1 << 20 };

uint32_t noise(uint32_t seed) {
    uint32_t bits = (seed + 1) * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    return bits ^ bits >> 13;
}

void fill_with_noise(void *bytes, size_t size, uint32_t seed) {
    uint32_t first = noise(seed);
    for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = noise(first + i) >> 8;
}

static size_t in_whole_pages(size_t size) {
    size_t page = getpagesize();
    return (size + page - 1) / page * page;
}

void *guarded_memory(size_t size) {
    size_t usable = in_whole_pages(size);
    char *mapping = mmap(NULL, GUARD_SIZE + usable + GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mapping != MAP_FAILED && !mprotect(mapping + GUARD_SIZE, usable, PROT_READ | PROT_WRITE),
          "cannot map %zu bytes", size);
    return mapping + GUARD_SIZE + usable - size;
}

void free_guarded_memory(void *memory, size_t size) {
    size_t usable = in_whole_pages(size);
    munmap((char *)memory + size - usable - GUARD_SIZE, GUARD_SIZE + usable + GUARD_SIZE);
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    CHECK(length >= 0, "cannot format \"%s\"", format);
    return text;
}

// Copies through a stream, since files under /proc do not know their size.
static char *read_and_close(FILE *file, size_t *size) {
    char *text;
    size_t length;
    FILE *copy = open_memstream(&text, &length);
    for (int byte; (byte = getc(file)) != EOF;) putc(byte, copy);
    fclose(copy);
    fclose(file);
    if (size) *size = length;
    return text;
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    CHECK(file, "cannot read %s", path);
    return read_and_close(file, size);
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot create %s", path);
    fputs(text, file);
    CHECK(!fclose(file), "cannot write %s", path);
}

unsigned long number_from_environment(const char *name, unsigned long fallback) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : fallback;
}

static char scratch_path[] = P_tmpdir "/weftcl-test-XXXXXX";
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

__attribute__((destructor)) static void remove_scratch_folder(void) {
    if (scratch_owner == getpid()) nftw(scratch_path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    if (!scratch_owner) {
        CHECK(mkdtemp(scratch_path), "cannot create %s", scratch_path);
        scratch_owner = getpid();
    }
    return scratch_path;
}

static struct {
    int descriptor, original;
    FILE *file;
} capture;

void begin_capture(int descriptor) {
    fflush(NULL);
    capture.descriptor = descriptor;
    capture.original = dup(descriptor);
    capture.file = tmpfile();
    CHECK(capture.original >= 0 && capture.file, "cannot capture descriptor %d", descriptor);
    dup2(fileno(capture.file), descriptor);
}

char *end_capture(void) {
    fflush(NULL);
    dup2(capture.original, capture.descriptor);
    close(capture.original);
    CHECK(!fseek(capture.file, 0, SEEK_SET), "cannot read the captured output");
    return read_and_close(capture.file, NULL);
}
