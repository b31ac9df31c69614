// A minimal ELF loader, for processes that load very many kernels. It maps the segments, applies the relocations and
// looks up one symbol. That is enough because it loads only our compiler's objects, which have no constructors or
// thread-local data, and in which each relocation is a whole address.
#include "device/loader/mapped_object.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

typedef struct Elf {
    const char *bytes;
    const Elf64_Ehdr *header;
    const Elf64_Phdr *segments;
    const Elf64_Shdr *sections;
} Elf;

#define FOR_EACH_ENTRY(type, entry, elf, section)                                                                      \
    for (const type *entry = (const void *)((elf)->bytes + (section)->sh_offset),                                      \
                    *end_ = entry + (section)->sh_size / sizeof(type);                                                 \
         entry < end_; entry++)

static bool map_segment(char *base, const Elf64_Phdr *segment, int file) {
    size_t page = (size_t)getpagesize(), lead = segment->p_vaddr % page;
    int access = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    char *start = base + segment->p_vaddr - lead;
    size_t stored = lead + segment->p_filesz, whole = lead + segment->p_memsz;
    if (segment->p_filesz &&
        mmap(start, stored, access, MAP_PRIVATE | MAP_FIXED, file, (off_t)(segment->p_offset - lead)) == MAP_FAILED)
        return false;
    if (whole == stored) return true;
    // The zero-filled data (.bss) begins within the last page that comes from the file, and goes on in the reserved
    // pages.
    if (mprotect(start, whole, access)) return false;
    memset(start + stored, 0, roundup(stored, page) - stored);
    return true;
}

static bool map_segments(MappedObject *object, const Elf *elf, int file) {
    const Elf64_Phdr *end = elf->segments + elf->header->e_phnum;
    for (const Elf64_Phdr *segment = elf->segments; segment < end; segment++)
        if (segment->p_type == PT_LOAD) object->size = MAX(object->size, segment->p_vaddr + segment->p_memsz);
    void *base = mmap(NULL, object->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) return false;
    object->base = base;
    for (const Elf64_Phdr *segment = elf->segments; segment < end; segment++)
        if (segment->p_type == PT_LOAD &&
            (segment->p_align > (size_t)getpagesize() || !map_segment(base, segment, file)))
            return false;
    return true;
}

static const char *name_of(const Elf *elf, const Elf64_Shdr *symbols, const Elf64_Sym *symbol) {
    return elf->bytes + elf->sections[symbols->sh_link].sh_offset + symbol->st_name;
}

static bool relocate(char *base, const Elf *elf, const Elf64_Shdr *relocations) {
    const Elf64_Shdr *symbols = &elf->sections[relocations->sh_link];
    FOR_EACH_ENTRY (Elf64_Rela, relocation, elf, relocations) {
        size_t index = ELF64_R_SYM(relocation->r_info);
        const Elf64_Sym *symbol = (const Elf64_Sym *)(elf->bytes + symbols->sh_offset) + index;
        bool is_imported = index && symbol->st_shndx == SHN_UNDEF;
        char *target = is_imported ? dlsym(RTLD_DEFAULT, name_of(elf, symbols, symbol)) : base + symbol->st_value;
        if (!target) return false;
        target += relocation->r_addend;
        memcpy(base + relocation->r_offset, (const void *)&target, sizeof target);
    }
    return true;
}

static void *link_object(char *base, const Elf *elf, const char *name) {
    void *found = NULL;
    for (const Elf64_Shdr *section = elf->sections; section < elf->sections + elf->header->e_shnum; section++) {
        if (section->sh_type == SHT_RELA && !relocate(base, elf, section)) return NULL;
        if (section->sh_type == SHT_DYNAMIC)
            FOR_EACH_ENTRY (Elf64_Dyn, entry, elf, section)
                if (entry->d_tag == DT_NEEDED) return NULL;
        if (section->sh_type == SHT_DYNSYM)
            FOR_EACH_ENTRY (Elf64_Sym, symbol, elf, section)
                if (strcmp(name_of(elf, section, symbol), name) == 0) found = base + symbol->st_value;
    }
    return found;
}

void *mapped_object_load(MappedObject *object, int file, size_t file_size, const char *symbol) {
    *object = (MappedObject){0};
    char *bytes = mmap(NULL, file_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) return NULL;
    const Elf64_Ehdr *header = (const void *)bytes;
    Elf elf = {bytes, header, (const void *)(bytes + header->e_phoff), (const void *)(bytes + header->e_shoff)};
    void *found = map_segments(object, &elf, file) ? link_object(object->base, &elf, symbol) : NULL;
    munmap(bytes, file_size);
    if (!found) mapped_object_unload(object);
    return found;
}

void mapped_object_unload(MappedObject *object) {
    if (object->base) munmap(object->base, object->size);
    *object = (MappedObject){0};
}
