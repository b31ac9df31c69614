// Another vendor's driver, which ends any program that loads it.
#include <signal.h>

__attribute__((constructor)) static void crash(void) { (void)raise(SIGKILL); }
