// Reads and writes files, retrying after interruptions and short counts. A kept file is recognised by its device and
// inode.
#include "support/files.h"

#include "support/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void *file_read(int file, size_t size) {
    char *bytes = allocate(size);
    for (size_t done = 0; bytes && done < size;) {
        ssize_t count = pread(file, bytes + done, size - done, (off_t)done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            deallocate(bytes);
            return NULL;
        }
    }
    return bytes;
}

bool file_size_allowed(size_t size) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool file_write(int file, off_t offset, const void *bytes, size_t size) {
    if (!file_size_allowed((size_t)offset + size)) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

int file_move_above_stdio(int file) {
    if (file < 0 || file > STDERR_FILENO) return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = errno;
    close(file);
    errno = error;
    return moved;
}

bool kept_file_take(KeptFile *kept, int file) {
    struct stat status;
    file = file_move_above_stdio(file);
    bool is_open = file >= 0 && fstat(file, &status) == 0;
    *kept = is_open ? (KeptFile){file, status.st_dev, status.st_ino} : (KeptFile){0};
    return is_open;
}

bool kept_file_is_open(const KeptFile *kept) {
    struct stat status;
    return kept->descriptor && fstat(kept->descriptor, &status) == 0 && status.st_dev == kept->device &&
           status.st_ino == kept->inode;
}

void kept_file_close(KeptFile *kept) {
    if (kept_file_is_open(kept)) close(kept->descriptor);
    *kept = (KeptFile){0};
}
