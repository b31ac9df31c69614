// Loads compiled kernels into the host program. An object's bytes go into a memfd, which dlopen opens through /proc, so
// loading needs no writable or executable folder. Once many objects are open, those without debug information go
// through the cheaper loader in mapped_object.c instead.
#include "device/loader/shared_object.h"

#include "device/threads/worker.h"
#include "support/allocate.h"
#include "support/fork_order.h"
#include "support/hidden_process.h"
#include "support/memory_file.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LABEL_SIZE = 64, THREAD_SIZE = 32, PADDING_SIZE = 2 * 64 + 1, PATH_SIZE = 64 + PADDING_SIZE };

// dlopen tells debuggers a kernel's name, but costs more with each object that it holds. Past this many, only those
// with debug information go through it.
enum { MAX_OPEN_OBJECTS = 256 };
static atomic_uint open_count;

// Threads hold this for reading while they call the dynamic loader, and fork takes it for writing. So a child never
// finds the loader's lists half changed.
static pthread_rwlock_t loader_lock = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) { pthread_rwlock_wrlock(&loader_lock); }
static void after_fork_in_parent(void) { pthread_rwlock_unlock(&loader_lock); }
static void after_fork_in_child(void) { loader_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER; }

__attribute__((constructor(FORK_LOCKS_LOADER))) static void prepare_for_fork(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

// The pool's threads must not call dlclose. A library's constructor or destructor runs with the dynamic loader locked,
// and may wait there for a command, which would deadlock. They leave the handle to the next thread that loads or
// unloads.
typedef struct DeferredClose {
    void *handle;
    struct DeferredClose *next;
} DeferredClose;

static DeferredClose *_Atomic deferred_closes;

static bool defer_close(void *handle) {
    DeferredClose *deferred = allocate(sizeof *deferred);
    if (!deferred) return false;
    *deferred = (DeferredClose){handle, deferred_closes};
    while (!atomic_compare_exchange_weak(&deferred_closes, &deferred->next, deferred)) {
    }
    return true;
}

static void enter_loader(void) {
    pthread_rwlock_rdlock(&loader_lock);
    for (DeferredClose *deferred = atomic_exchange(&deferred_closes, NULL), *next; deferred; deferred = next) {
        next = deferred->next;
        dlclose(deferred->handle);
        deallocate(deferred);
    }
}

static void leave_loader(void) { pthread_rwlock_unlock(&loader_lock); }

static const char *open_in_loader(SharedObject *object, const char *path, const char *symbol) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) return dlerror();
    object->symbol = dlsym(handle, symbol);
    if (!object->symbol) {
        dlclose(handle);
        return "the object lacks its entry symbol";
    }
    object->handle = handle;
    open_count++;
    return NULL;
}

const char *shared_object_open(SharedObject *object, const char *path, const char *symbol) {
    *object = (SharedObject){0};
    enter_loader();
    const char *failure = open_in_loader(object, path, symbol);
    leave_loader();
    return failure;
}

static bool has_debug_information(const void *image, size_t size) {
    static const char section[] = ".debug_info";
    return memmem(image, size, section, sizeof section) != NULL;
}

// dlopen treats two objects with the same path as one, and descriptor numbers are reused. So each path is made unique
// by the inode's number, written in binary as components that change nothing: "/" for 0 and "./" for 1. For example,
// inode 6 and descriptor 9 give ".../fd//././9".
static void encode_as_padding(uint64_t number, char *padding) {
    for (; number; number >>= 1) padding = stpcpy(padding, number & 1 ? "./" : "/");
}

static bool find_path(const KeptFile *file, char path[PATH_SIZE]) {
    // A debugger opens this path too, and to it /proc/self is another process. getpid() is wrong when /proc belongs to
    // an outer namespace, and the process's own folder lists no descriptors once the main thread has ended.
    char thread[THREAD_SIZE] = "", padding[PADDING_SIZE] = "";
    if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0) return false;
    encode_as_padding(file->inode, padding);
    snprintf(path, PATH_SIZE, "/proc/%s/fd/%s%d", thread, padding, file->descriptor);
    return true;
}

typedef struct Image {
    const void *bytes;
    size_t size;
    int file;
} Image;

static int write_up_to_hard_limit(void *data) {
    const Image *image = data;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit)) return 1;
    limit.rlim_cur = limit.rlim_max;
    return setrlimit(RLIMIT_FSIZE, &limit) || !file_write(image->file, 0, image->bytes, image->size);
}

// RLIMIT_FSIZE is meant for disks, but applies to a memfd too. The host program's limit must not change, so an object
// above it is written by a short-lived process that raises its own.
static const char *write_image(Image *image) {
    if (file_size_allowed(image->size))
        return file_write(image->file, 0, image->bytes, image->size) ? NULL : strerrordesc_np(errno);
    bool is_written =
        call_in_hidden_process(write_up_to_hard_limit, image) && lseek(image->file, 0, SEEK_END) == (off_t)image->size;
    return is_written ? NULL : "its code is larger than the host's limit on file sizes (ulimit -f)";
}

const char *shared_object_load(SharedObject *object, const void *image, size_t size, const char *label,
                               const char *symbol) {
    *object = (SharedObject){0};
    char name[LABEL_SIZE], path[PATH_SIZE];
    snprintf(name, sizeof name, "weftcl:%s", label);
    KeptFile file;
    if (!kept_file_take(&file, memory_file_create(name))) return strerrordesc_np(errno);
    const char *failure = write_image(&(Image){image, size, file.descriptor});
    bool is_debuggable = has_debug_information(image, size);
    if (!failure && !is_debuggable && open_count >= MAX_OPEN_OBJECTS)
        object->symbol = mapped_object_load(&object->mapped, file.descriptor, size, symbol);
    if (!failure && !object->symbol)
        failure = find_path(&file, path) ? shared_object_open(object, path, symbol) : "/proc is not mounted";
    object->hash = hash_of(image, size);
    object->size = size;
    if (!failure && is_debuggable)
        object->file = file;
    else
        kept_file_close(&file);
    return failure;
}

void shared_object_unload(SharedObject *object) {
    mapped_object_unload(&object->mapped);
    object->symbol = NULL;
    if (!object->handle) return;
    open_count--;
    if (!current_worker()->is_pool_thread || !defer_close(object->handle)) {
        enter_loader();
        dlclose(object->handle);
        leave_loader();
    }
    kept_file_close(&object->file);
    object->handle = NULL;
}
