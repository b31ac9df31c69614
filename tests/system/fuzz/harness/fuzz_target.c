// Implements libFuzzer's entry points for every fuzz target, and the utilities for seeds, files and sockets.
#include "tests/system/fuzz/harness/fuzz_target.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static char corpus[PATH_MAX], scratch[] = P_tmpdir "/weftcl-fuzz-XXXXXX";

// A message may ask for a gigabyte, which takes the sanitizer long to prepare. The driver must cope with a refusal.
const char *__asan_default_options(void) { return "allocator_may_return_null=1:max_allocation_size_mb=256"; }

void fail_check(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

bool spans_equal(ByteSpan a, ByteSpan b) { return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size)); }

void write_whole_file(const char *path, ByteSpan content) {
    int file = open(path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    CHECK(write(file, content.data, content.size) == (ssize_t)content.size);
    CHECK(!ftruncate(file, (off_t)content.size) && !close(file));
}

const char *scratch_folder(void) { return scratch; }

void add_seed(ByteSpan seed) {
    static int count;
    char *path = allocate_text("%s/seed-%d", corpus, count++);
    write_whole_file(path, seed);
    deallocate(path);
}

int socket_holding(ByteSpan bytes) {
    int ends[2];
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    CHECK(send(ends[1], bytes.data, bytes.size, MSG_DONTWAIT) == (ssize_t)bytes.size);
    close(ends[1]);
    return ends[0];
}

ByteSpan as_sent(ByteSpan message) {
    int ends[2];
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) && message_send(ends[1], message));
    size_t room = message.size + 64;
    void *bytes = allocate(room);
    ssize_t size = recv(ends[0], bytes, room, 0);
    CHECK(size > 0 && (size_t)size < room);
    close(ends[0]);
    close(ends[1]);
    return (ByteSpan){bytes, size};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

// libFuzzer replays the files that it is given, and fuzzes if it is given a folder.
static void find_corpus(const char *last_argument) {
    struct stat status;
    mkdir(last_argument, S_IRWXU);
    bool is_folder = !stat(last_argument, &status) && S_ISDIR(status.st_mode);
    CHECK(realpath(is_folder ? last_argument : scratch, corpus));
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    const char *last_argument = (*argv)[*argc - 1];
    CHECK(*argc > 1 && *last_argument != '-');
    CHECK(mkdtemp(scratch) && !atexit(remove_scratch));
    find_corpus(last_argument);
    CHECK(!setenv("WEFTCL_CACHE", "off", true));
    make_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_input((ByteSpan){data, size});
    return 0;
}
