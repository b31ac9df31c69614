// Rebuilds, under a temporary folder, the part of the file system that a captured build read. The build then runs in
// the copy of its original folder, so relative paths mean what they did. There a link named weftcl_root leads to the
// top of the copy, and absolute paths get that name in front: `-I /opt/app` becomes `-I weftcl_root/opt/app`.
#include "tools/weftcl/included_files.h"

#include "support/files.h"
#include "tools/weftcl/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOT_LINK "weftcl_root"
#define WORD_ENDS " \t\r\n\"'\\>"

static bool has_files(const Step *step) {
    for (size_t i = 0; i < step->attachment_count; i++)
        if (step->attachments[i].tag == RECORD_FILE) return true;
    return false;
}

// Whether the word at the start of the text is the absolute path of an included file, or of a folder above one.
static bool starts_with_included_path(const Step *step, const char *word) {
    for (const Attachment *file = step->attachments; file < step->attachments + step->attachment_count; file++) {
        if (file->tag != RECORD_FILE) continue;
        for (size_t i = 0; i == 0 || (word[i - 1] && word[i - 1] == file->name[i - 1]); i++) {
            bool ends_component = i > 1 && (!file->name[i] || file->name[i] == '/' || word[i - 1] == '/');
            if (ends_component && strchr(WORD_ENDS, word[i])) return true;
        }
    }
    return false;
}

typedef bool MayStartPath(const char *line, const char *slash);

static ByteSpan relocate(const Step *step, ByteSpan original, MayStartPath *may_start_path) {
    if (!has_files(step)) return original;
    const char *start = original.data, *end = start + original.size, *line = start;
    size_t slashes = 0;
    for (const char *at = start; at < end; at++) slashes += *at == '/';
    char *copy = zeroed(original.size + slashes * strlen(ROOT_LINK) + 1), *out = copy;
    for (const char *at = start; at < end; *out++ = *at++) {
        if (at == start || at[-1] == '\n') line = at + strspn(at, " \t");
        if (*at == '/' && at > line && may_start_path(line, at) && starts_with_included_path(step, at))
            out = stpcpy(out, ROOT_LINK);
    }
    return (ByteSpan){copy, out - copy};
}

static bool starts_option_value(const char *line, const char *slash) {
    return isspace((unsigned char)slash[-1]) || strchr("=\"'<", slash[-1]) ||
           (slash - line >= 2 && !memcmp(slash - 2, "-I", 2));
}

static bool starts_name_in_directive(const char *line, const char *slash) {
    return *line == '#' && (slash[-1] == '"' || slash[-1] == '<');
}

const char *relocated_options(const Step *step) {
    if (!has_files(step)) return step->options;
    ByteSpan options = relocate(step, (ByteSpan){step->options, strlen(step->options)}, starts_option_value);
    // WeftCL searches the current folder last, but not every driver does so unasked.
    return text("%s -I .", (const char *)options.data);
}

ByteSpan relocated_text(const Step *step, ByteSpan source) { return relocate(step, source, starts_name_in_directive); }

// Makes and opens a folder below the root. As at the real root, ".." leads no higher, so no path can leave the tree.
static int open_folder(const char *root, const char *path) {
    int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC), depth = 0;
    for (char *rest = text("%s", path), *name; folder >= 0 && (name = strsep(&rest, "/"));) {
        bool goes_up = !strcmp(name, "..");
        if (!*name || !strcmp(name, ".") || (goes_up && !depth)) continue;
        depth += goes_up ? -1 : 1;
        mkdirat(folder, name, S_IRWXU);
        int next = openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(folder);
        folder = next;
    }
    return folder;
}

// A file may have been reached by several paths. Through symbolic links, two files may even seem to have one.
static bool write_or_confirm(int file, ByteSpan content) {
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    if (!size) return file_write(file, 0, content.data, content.size);
    const void *present = size == content.size ? file_read(file, size) : NULL;
    errno = EEXIST;
    return present && !memcmp(present, content.data, size);
}

static const char *write_file(const char *root, const Step *step, const Attachment *included) {
    char *path = text("%s/%s", *included->name == '/' ? "" : step->folder, included->name), *slash = strrchr(path, '/');
    *slash = '\0';
    int folder = open_folder(root, path);
    int file =
        folder < 0 ? -1 : openat(folder, slash + 1, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool is_written = file >= 0 && write_or_confirm(file, relocated_text(step, included->content));
    const char *failure = is_written ? NULL : text("cannot write a copy of %s: %m", included->name);
    if (file >= 0) close(file);
    if (folder >= 0) close(folder);
    return failure;
}

const char *enter_include_tree(IncludeTree *tree, const Step *step) {
    *tree = (IncludeTree){0};
    if (!has_files(step)) return NULL;
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen == '/' ? chosen : P_tmpdir;
    tree->root = mkdtemp(text("%s/weftcl-replay-XXXXXX", parent));
    if (!tree->root) return text("cannot make a folder in %s for included files: %m", parent);
    tree->earlier_folder = open(".", O_PATH | O_CLOEXEC);
    for (const Attachment *file = step->attachments; file < step->attachments + step->attachment_count; file++) {
        const char *failure = file->tag == RECORD_FILE ? write_file(tree->root, step, file) : NULL;
        if (failure) return failure;
    }
    int folder = open_folder(tree->root, step->folder);
    bool is_entered = folder >= 0 && !symlinkat(tree->root, folder, ROOT_LINK) && !fchdir(folder);
    const char *failure = is_entered ? NULL : text("cannot make a copy of the folder %s: %m", step->folder);
    if (folder >= 0) close(folder);
    return failure;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

void leave_include_tree(IncludeTree *tree) {
    enum { OPEN_FOLDERS = 16 };
    if (!tree->root) return;
    if (!fchdir(tree->earlier_folder)) close(tree->earlier_folder);
    nftw(tree->root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
