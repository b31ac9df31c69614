// Prints the selected driver's platform and version, as plain text.
#include "bench/native/host.h"

#include <stdio.h>

int main(void) {
    Host host = open_host();
    char platform[256], version[256];
    CHECK(clGetPlatformInfo(host.platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    CHECK(clGetDeviceInfo(host.device, CL_DRIVER_VERSION, sizeof version, version, NULL));
    printf("%s %s\n", platform, version);
}
