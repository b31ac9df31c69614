// An object goes into a memfd and is opened through /proc, so loading needs no writable or executable folder.
#include "device/loader/shared_object.h"

#include "device/threads/worker.h"
#include "support/allocate.h"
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
enum { MOST_OPEN_OBJECTS = 256 };
static atomic_uint open_count;

// Shared by all who are in the dynamic loader, and taken by fork: a child must not find the loader's lists half
// changed.
static pthread_rwlock_t loader_use = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) { pthread_rwlock_wrlock(&loader_use); }
static void after_fork_in_parent(void) { pthread_rwlock_unlock(&loader_use); }
static void after_fork_in_child(void) { loader_use = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER; }

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

// A library's constructors and destructors run with the loader locked, and may wait there for a command. So a pool's
// thread does not call dlclose: it leaves that to the next thread that loads or unloads.
typedef struct Leftover {
    void *handle;
    struct Leftover *next;
} Leftover;

static Leftover *_Atomic leftovers;

static bool leave_over(void *handle) {
    Leftover *leftover = allocate(sizeof *leftover);
    if (!leftover) return false;
    *leftover = (Leftover){handle, leftovers};
    while (!atomic_compare_exchange_weak(&leftovers, &leftover->next, leftover)) {
    }
    return true;
}

static void enter_loader(void) {
    pthread_rwlock_rdlock(&loader_use);
    for (Leftover *leftover = atomic_exchange(&leftovers, NULL), *next; leftover; leftover = next) {
        next = leftover->next;
        dlclose(leftover->handle);
        deallocate(leftover);
    }
}

static void leave_loader(void) { pthread_rwlock_unlock(&loader_use); }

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

// dlopen takes two objects of one name for the same, and descriptor numbers come round again. So the path spells
// out the inode's number, which no other loaded object has, in steps that lead nowhere: "/" for 0 and "./" for 1.
static void spell_in_padding(uint64_t number, char *padding) {
    for (; number; number >>= 1) padding = stpcpy(padding, number & 1 ? "./" : "/");
}

static bool find_path(const KeptFile *file, char path[PATH_SIZE]) {
    // A debugger opens this path too, and to it /proc/self is another process. getpid() is wrong when /proc belongs to
    // an outer namespace, and the process's own folder lists no descriptors once the main thread has ended.
    char thread[THREAD_SIZE] = "", padding[PADDING_SIZE] = "";
    if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0) return false;
    spell_in_padding(file->inode, padding);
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

// The limit on file sizes is meant for disks, but binds a memfd too. The host's own limit must stay as it is.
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
    if (!failure && !is_debuggable && open_count >= MOST_OPEN_OBJECTS)
        object->symbol = mapped_object_load(&object->mapped, file.descriptor, size, symbol);
    if (!failure && !object->symbol)
        failure = find_path(&file, path) ? shared_object_open(object, path, symbol) : "/proc is not mounted";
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
    if (!current_worker()->is_pool_thread || !leave_over(object->handle)) {
        enter_loader();
        dlclose(object->handle);
        leave_loader();
    }
    kept_file_close(&object->file);
    object->handle = NULL;
}
