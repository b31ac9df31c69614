// Tests that WEFTCL_BUILD_OPTIONS does not apply to SPIR-V programs. tests/runtime/program/added_options.c tests its
// effect on source.
#include "tests/compiler/front/spirv/harness/modules.h"

PROCESS_TEST(spirv_does_not_see_them, "WEFTCL_BUILD_OPTIONS=-no-such-option") {
    start_opencl();
    EXPECT_KERNEL(i, .body = "OpStore %mine %i");
    stop_opencl();
}
