// Stores the kernel cache as one folder, with a file for each entry that is named by its key.
//
// Processes share the folder without locks, so one that is stopped or killed at any moment holds nobody up. An entry is
// written under a temporary name and then renamed, and ends in a checksum, so a reader gets all of it or a miss. A hit
// updates the file's modification time, and the least recently used entries are removed when the folder reaches its
// cap. A counter file tracks the space in use, so that the folder seldom has to be listed.
#include "runtime/compiler_client/cache.h"

#include "support/allocate.h"
#include "support/files.h"
#include "support/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_CAP = 512 << 20,
    BLOCK_SIZE = 4096, // an entry counts as whole blocks, as it does on disk
    KEY_DIGITS = 32,
    NAME_SIZE = 64,
};

// The length of this file is the number of blocks in use. Appending is atomic, so it is a counter that needs no lock.
static const char counter_name[] = "weftcl-usage";

typedef struct Entry {
    char name[NAME_SIZE];
    uint64_t blocks;
    struct timespec last_use;
} Entry;

bool cache_enabled(void) { return !setting_has(SETTING_CACHE, "off"); }

static uint64_t cap_in_bytes(void) { return setting_number(SETTING_CACHE_SIZE, DEFAULT_CAP); }

static uint64_t blocks_for(uint64_t size) { return (size + BLOCK_SIZE - 1) / BLOCK_SIZE; }

static bool find_folder(char path[PATH_MAX]) {
    const char *chosen = setting_text(SETTING_CACHE_DIR);
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (chosen) return snprintf(path, PATH_MAX, "%s", chosen) < PATH_MAX;
    if (caches && *caches == '/') return snprintf(path, PATH_MAX, "%s/weftcl", caches) < PATH_MAX;
    return home && *home && snprintf(path, PATH_MAX, "%s/.cache/weftcl", home) < PATH_MAX;
}

// Entries hold native code, so nothing is opened that another user could have written. -1 on failure.
static int open_private(int folder, const char *name, int flags, struct stat *status) {
    int file = openat(folder, name, flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (file < 0) return -1;
    if (fstat(file, status) == 0 && status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH)))
        return file;
    close(file);
    errno = EPERM;
    return -1;
}

static int open_folder(bool create) {
    char path[PATH_MAX];
    struct stat status;
    if (!find_folder(path)) return -1;
    int folder = open_private(AT_FDCWD, path, O_RDONLY | O_DIRECTORY, &status);
    if (folder >= 0 || errno != ENOENT || !create) return folder;
    make_folders(path);
    return open_private(AT_FDCWD, path, O_RDONLY | O_DIRECTORY, &status);
}

static void name_entry(Hash key, char name[KEY_DIGITS + 1]) {
    snprintf(name, KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

// The checksum covers the key too, so an entry under another's name counts as damaged.
static Hash checksum_of(Hash key, ByteSpan content) {
    hash_add(&key, content.data, content.size);
    return key;
}

// An entry is its content, then the checksum.
static ByteSpan read_entry(int file, size_t size, Hash key) {
    Hash checksum;
    char *bytes = size > sizeof checksum && size <= MESSAGE_SIZE_LIMIT ? file_read(file, size) : NULL;
    if (!bytes) return (ByteSpan){0};
    ByteSpan content = {bytes, size - sizeof checksum};
    memcpy(&checksum, bytes + content.size, sizeof checksum);
    if (hash_equal(checksum, checksum_of(key, content))) return content;
    deallocate(bytes);
    return (ByteSpan){0};
}

ByteSpan cache_load(Hash key) {
    int folder = open_folder(false);
    if (folder < 0) return (ByteSpan){0};
    char name[KEY_DIGITS + 1];
    struct stat status;
    name_entry(key, name);
    int file = open_private(folder, name, O_RDONLY | O_NOFOLLOW, &status);
    close(folder);
    if (file < 0) return (ByteSpan){0};
    ByteSpan content = read_entry(file, (size_t)status.st_size, key);
    // The modification time marks the last use, since access times are often off and do not survive an archive.
    if (content.data) futimens(file, NULL);
    close(file);
    return content;
}

// Whether the name is that of an entry, or of a temporary file that a killed writer left. Any other file is the user's.
static bool is_ours(const char *name) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS || strlen(name) >= NAME_SIZE) return false;
    return !name[KEY_DIGITS] || strncmp(name + KEY_DIGITS, ".new", 4) == 0;
}

// False if the folder cannot be listed. The caller deallocates the list, which is incomplete if memory ran out.
static bool list_entries(int folder, Entry **list, size_t *count) {
    DIR *listing = open_listing(folder, ".");
    if (!listing) return false;
    Entry *entries = NULL;
    size_t capacity = 0;
    for (struct dirent *item; (item = readdir(listing));) {
        struct stat status;
        if (!is_ours(item->d_name) || fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        if (*count == capacity) {
            capacity = 2 * capacity + 64;
            Entry *grown = reallocate_array(entries, capacity, sizeof *entries);
            if (!grown) break;
            entries = grown;
        }
        Entry *entry = &entries[(*count)++];
        *entry = (Entry){.blocks = blocks_for((uint64_t)status.st_size), .last_use = status.st_mtim};
        memcpy(entry->name, item->d_name, strlen(item->d_name));
    }
    closedir(listing);
    *list = entries;
    return true;
}

static int newest_first(const void *first, const void *second) {
    struct timespec a = ((const Entry *)first)->last_use, b = ((const Entry *)second)->last_use;
    if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

// Removes the least recently used entries until `room` blocks hold the rest, and returns the blocks still in use.
static uint64_t evict(int folder, uint64_t room) {
    size_t count = 0, kept = 0;
    Entry *entries;
    if (!list_entries(folder, &entries, &count)) return room;
    if (count) qsort(entries, count, sizeof *entries, newest_first);
    uint64_t used = 0;
    while (kept < count && used + entries[kept].blocks <= room) used += entries[kept++].blocks;
    for (size_t i = kept; i < count; i++) unlinkat(folder, entries[i].name, 0);
    deallocate(entries);
    return used;
}

static bool add_to_counter(int counter, uint64_t blocks) {
    static const char marks[BLOCK_SIZE];
    while (blocks) {
        ssize_t count = write(counter, marks, blocks < sizeof marks ? blocks : sizeof marks);
        if (count <= 0) return false;
        blocks -= (uint64_t)count;
    }
    return true;
}

// Counts a new entry before it exists, so that a killed writer leaves the counter too high, never too low. Eviction
// frees an eighth more than it must, which makes listing the folder rare.
static bool reserve_blocks(int folder, uint64_t blocks) {
    uint64_t cap = cap_in_bytes() / BLOCK_SIZE;
    if (blocks > cap || !file_size_allowed(2 * cap)) return false;
    struct stat status;
    int counter = open_private(folder, counter_name, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, &status);
    if (counter < 0) {
        unlinkat(folder, counter_name, 0);
        return false;
    }
    uint64_t used = (uint64_t)status.st_size, room = cap - blocks;
    bool counted = true;
    if (used == 0 || used > room) {
        // The counter is emptied before the listing, so that it keeps what other processes add meanwhile.
        counted = ftruncate(counter, 0) == 0;
        blocks += evict(folder, used ? room - room / 8 : room);
    }
    counted = counted && add_to_counter(counter, blocks);
    close(counter);
    return counted;
}

static void publish(int folder, Hash key, ByteSpan content) {
    char name[KEY_DIGITS + 1], temporary[NAME_SIZE];
    name_entry(key, name);
    snprintf(temporary, sizeof temporary, "%s.new%d", name, gettid());
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    Hash checksum = checksum_of(key, content);
    bool written = file >= 0 && file_write(file, 0, content.data, content.size) &&
                   file_write(file, (off_t)content.size, &checksum, sizeof checksum);
    if (file >= 0) close(file);
    if (!written || renameat(folder, temporary, folder, name)) unlinkat(folder, temporary, 0);
}

void cache_store(Hash key, ByteSpan content) {
    int folder = open_folder(true);
    if (folder < 0) return;
    if (reserve_blocks(folder, blocks_for(content.size + sizeof(Hash)))) publish(folder, key, content);
    close(folder);
}

CacheSummary cache_summarise(void) {
    CacheSummary summary = {.cap = cap_in_bytes()};
    if (!find_folder(summary.folder)) *summary.folder = '\0';
    Entry *entries = NULL;
    int folder = open_folder(false);
    if (folder < 0 || !list_entries(folder, &entries, &summary.entry_count)) summary.error = errno;
    if (folder >= 0) close(folder);
    for (size_t i = 0; i < summary.entry_count; i++) summary.size += entries[i].blocks * BLOCK_SIZE;
    deallocate(entries);
    return summary;
}

void cache_clear(void) {
    int folder = open_folder(false);
    if (folder < 0) return;
    evict(folder, 0);
    unlinkat(folder, counter_name, 0);
    close(folder);
}
