// Stores the kernel cache as one folder, with a file for each entry that is named by its key.
//
// Processes share the folder without locks, so one that is stopped or killed at any moment holds nobody up. An entry is
// written under a temporary name and then renamed, and ends in a checksum, so a reader gets all of it or a miss. A hit
// updates the file's modification time, and the least recently used entries are removed when the folder reaches its
// cap. A counter file tracks the space in use, so that the folder seldom has to be listed. cache_file.c sees to it that
// only the cache's own files are touched.
#include "runtime/compiler_client/cache.h"

#include "runtime/compiler_client/cache_file.h"
#include "support/allocate.h"
#include "support/files.h"
#include "support/log.h"
#include "support/settings.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_CAP = 512 << 20,
    BLOCK_SIZE = 4096, // an entry counts as whole blocks, as it does on disk
    KEY_DIGITS = 32,
};

// The length of this file's content is the number of blocks in use. Appending is atomic, so it is a counter that needs
// no lock.
static const char counter_name[] = "weftcl-usage";

typedef struct Entry {
    char name[CACHE_NAME_SIZE];
    uint64_t blocks;
    struct timespec last_use;
} Entry;

bool cache_enabled(void) { return !setting_has(SETTING_CACHE, "off"); }

static uint64_t cap_in_bytes(void) { return setting_number(SETTING_CACHE_SIZE, DEFAULT_CAP); }

static uint64_t blocks_for(uint64_t size) { return (size + BLOCK_SIZE - 1) / BLOCK_SIZE; }

// For the driver, which says once why the folder is refused.
static int open_folder(bool create) {
    static atomic_flag is_explained = ATOMIC_FLAG_INIT;
    CacheFolder folder;
    int descriptor = cache_folder_open(&folder, create);
    if (*folder.refusal && !atomic_flag_test_and_set(&is_explained))
        log_message(LOG_ERRORS, "the kernel cache is not used, since %s %s", folder.path, folder.refusal);
    return descriptor;
}

static void name_entry(Hash key, char name[KEY_DIGITS + 1]) {
    snprintf(name, KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

// The checksum covers the key too, so an entry under another's name counts as damaged.
static Hash checksum_of(Hash key, ByteSpan content) {
    hash_add(&key, content.data, content.size);
    return key;
}

// After its stamp, an entry has its content and then the checksum.
static ByteSpan read_entry(int file, size_t size, Hash key) {
    Hash checksum;
    const size_t overhead = CACHE_STAMP_SIZE + sizeof checksum;
    char *bytes = size > overhead && size <= MESSAGE_SIZE_LIMIT ? file_read(file, size) : NULL;
    if (!bytes) return (ByteSpan){0};
    ByteSpan content = {memmove(bytes, bytes + CACHE_STAMP_SIZE, size - CACHE_STAMP_SIZE), size - overhead};
    memcpy(&checksum, bytes + content.size, sizeof checksum);
    if (hash_equal(checksum, checksum_of(key, content))) return content;
    deallocate(bytes);
    return (ByteSpan){0};
}

ByteSpan cache_load(Hash key) {
    int folder = open_folder(false);
    if (folder < 0) return (ByteSpan){0};
    char name[KEY_DIGITS + 1];
    CacheFile entry;
    name_entry(key, name);
    int file = cache_file_open(folder, name, O_RDONLY, &entry);
    close(folder);
    if (file < 0) return (ByteSpan){0};
    ByteSpan content = is_private(&entry.status) ? read_entry(file, (size_t)entry.status.st_size, key) : (ByteSpan){0};
    // The modification time marks the last use, since access times are often off and do not survive an archive.
    if (content.data) futimens(file, NULL);
    close(file);
    return content;
}

// Whether the file is an entry, or a temporary file that a killed writer of an entry left.
static bool is_entry(int folder, const char *name, CacheFile *file) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && cache_file_is_ours(folder, name, file);
}

// False if the folder cannot be listed. The caller deallocates the list, which is incomplete if memory ran out.
static bool list_entries(int folder, Entry **list, size_t *count) {
    DIR *listing = open_listing(folder, ".");
    if (!listing) return false;
    Entry *entries = NULL;
    size_t capacity = 0;
    for (struct dirent *item; (item = readdir(listing));) {
        CacheFile file;
        if (!is_entry(folder, item->d_name, &file)) continue;
        if (*count == capacity) {
            capacity = 2 * capacity + 64;
            Entry *grown = reallocate_array(entries, capacity, sizeof *entries);
            if (!grown) break;
            entries = grown;
        }
        Entry *entry = &entries[(*count)++];
        *entry = (Entry){.blocks = blocks_for((uint64_t)file.status.st_size), .last_use = file.status.st_mtim};
        memcpy(entry->name, file.name, sizeof file.name);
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

static int open_counter(int folder, CacheFile *file) {
    int counter = cache_file_open(folder, counter_name, O_RDWR | O_APPEND, file);
    if (counter >= 0) return counter;
    cache_file_write(folder, counter_name, NULL, 0);
    return cache_file_open(folder, counter_name, O_RDWR | O_APPEND, file);
}

// Evicts down to `room`, and corrects the counter. While the folder is being listed, the counter says that this is done
// already, so others only add to it. If they listed the folder too, each would add all of it.
static bool recount(int folder, int counter, uint64_t room) {
    const off_t claimed = (off_t)(CACHE_STAMP_SIZE + room);
    if (ftruncate(counter, claimed) != 0) return false;
    off_t spare = (off_t)(room - evict(folder, room)), size = lseek(counter, 0, SEEK_END);
    return size < claimed || ftruncate(counter, size - spare) == 0;
}

// Counts a new entry before it exists, so that a killed writer leaves the counter too high. Eviction frees an eighth
// more than it must, which makes listing the folder rare.
static bool reserve_blocks(int folder, uint64_t blocks) {
    uint64_t cap = cap_in_bytes() / BLOCK_SIZE;
    if (blocks > cap || !file_size_allowed(CACHE_STAMP_SIZE + 2 * cap)) return false;
    CacheFile file;
    int counter = open_counter(folder, &file);
    if (counter < 0) return false;
    uint64_t used = (uint64_t)file.status.st_size - CACHE_STAMP_SIZE, room = cap - blocks;
    bool is_right = used && used <= room;
    bool counted = (is_right || recount(folder, counter, room - room / 8)) && add_to_counter(counter, blocks);
    close(counter);
    return counted;
}

void cache_store(Hash key, ByteSpan content) {
    int folder = open_folder(true);
    if (folder < 0) return;
    char name[KEY_DIGITS + 1];
    name_entry(key, name);
    Hash checksum = checksum_of(key, content);
    const ByteSpan parts[] = {content, {&checksum, sizeof checksum}};
    if (reserve_blocks(folder, blocks_for(CACHE_STAMP_SIZE + content.size + sizeof checksum)))
        cache_file_write(folder, name, parts, COUNT_OF(parts));
    close(folder);
}

CacheSummary cache_summarise(void) {
    CacheSummary summary = {.cap = cap_in_bytes()};
    int folder = cache_folder_open(&summary.folder, false);
    if (folder < 0) return summary;
    Entry *entries = NULL;
    list_entries(folder, &entries, &summary.entry_count);
    close(folder);
    for (size_t i = 0; i < summary.entry_count; i++) summary.size += entries[i].blocks * BLOCK_SIZE;
    deallocate(entries);
    return summary;
}

void cache_clear(void) {
    int folder = open_folder(false);
    if (folder < 0) return;
    evict(folder, 0);
    CacheFile file;
    int counter = cache_file_open(folder, counter_name, O_RDONLY, &file);
    if (counter >= 0) {
        unlinkat(folder, file.name, 0);
        close(counter);
    }
    close(folder);
}
