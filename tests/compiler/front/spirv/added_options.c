// WEFTCL_BUILD_OPTIONS is for source alone. tests/runtime/program/added_options.c has the rest.
#include "tests/compiler/front/spirv/harness/modules.h"

PROCESS_TEST(spirv_does_not_see_them, "WEFTCL_BUILD_OPTIONS=-no-such-option") {
    start_opencl();
    EXPECT_KERNEL(i, .body = "OpStore %mine %i");
    stop_opencl();
}
