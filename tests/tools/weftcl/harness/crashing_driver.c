// A mock of another vendor's broken driver, which kills any program that loads it.
#include <signal.h>

__attribute__((constructor)) static void crash(void) { (void)raise(SIGKILL); }
