// Calls lld's C++ entry point with only its ELF driver linked in, and collects its messages.
#include "compiler/bridge/lld.h"

#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(elf)

bool lld_link(const char *const *arguments, size_t count, FILE *errors) {
    std::string log;
    llvm::raw_string_ostream stream(log);
    bool linked = lld::lldMain({arguments, count}, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode == 0;
    if (!linked) (void)fputs(log.c_str(), errors);
    return linked;
}
