// Native code is loaded from this folder, so it is used only if no other user can have written there.
#include "device/debug_folder.h"

#include "device/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void debug_folder_find(char path[PATH_MAX]) {
    const char *temporary = secure_getenv("TMPDIR");
    if (!temporary || *temporary != '/') temporary = P_tmpdir;
    bool fits = snprintf(path, PATH_MAX, "%s/weftcl-%u", temporary, geteuid()) < PATH_MAX;
    if (fits) mkdir(path, S_IRWXU);
    struct stat status;
    if (!fits || lstat(path, &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        *path = '\0';
}

bool debug_folder_publish(const char *path, const void *content, size_t size) {
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= PATH_MAX) return false;
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return false;
    bool is_published = file_write(file, 0, content, size) && !rename(draft, path);
    close(file);
    if (!is_published) unlink(draft);
    return is_published;
}
