// Tests that only what a kernel needs can fail the build of a SPIR-V module, and that the log then names it.
// Debian 12's assembler does not know every number here, so some are given as raw words, after an exclamation mark.
#include "tests/compiler/front/spirv/harness/modules.h"

#define STORE_ID "OpStore %mine %i"

static void expect_needs(Kernel kernel, const char *what) {
    char *text = format_text("needs %s, which is not supported", what);
    expect_build_failure(load_il(assemble_kernel(kernel)), CL_BUILD_PROGRAM_FAILURE, text);
    free(text);
}

TEST(what_is_only_declared_does_no_harm) {
    EXPECT_KERNEL(i,
                  .decorations = "OpCapability !60000; OpCapability Shader; OpExtension \"SPV_unknown\";"
                                 "%glsl = OpExtInstImport \"GLSL.std.450\"; OpExecutionMode %k !60000 !1;"
                                 "OpDecorate %i !60000 !1 !2; OpDecorate %o FuncParamAttr !60000;"
                                 "OpDecorate %place BuiltIn FragCoord",
                  .declarations = "%matrix = OpTypeMatrix %uint4 4; %uniform = OpTypePointer Uniform %matrix;"
                                  "%unused = OpVariable %uniform Uniform; %place = OpVariable %input Input;"
                                  "%huge = OpTypeInt 4096 0; OpNoLine; !0x0003ea60 %uint %novel",
                  .body = STORE_ID);
}

TEST(what_no_kernel_reaches_does_no_harm) {
    EXPECT_KERNEL(i, .decorations = "OpDecorate %exported LinkageAttributes \"exported\" Export",
                  .functions = "%exported = OpFunction %uint None %unary; %x = OpFunctionParameter %uint;"
                               "%first = OpLabel; %slope = OpDPdx %uint %x; OpReturnValue %slope; OpFunctionEnd;"
                               "%unused = OpFunction %uint None %unary; %y = OpFunctionParameter %uint;"
                               "%second = OpLabel; !0x0003ea60 %uint %novel; OpReturnValue %novel; OpFunctionEnd",
                  .body = "OpBranch %live; %dead = OpLabel; OpEmitVertex; OpBranch %live; %live = OpLabel;" STORE_ID);
}

TEST(the_log_names_what_is_needed) {
    expect_needs((Kernel){.body = "%r = OpDPdx %uint %i"}, "OpDPdx");
    expect_needs((Kernel){.body = "OpNop; !0x0003ea60 %uint %r"}, "opcode 60000");
    expect_needs((Kernel){.declarations = "OpNoLine; !0x0003ea60 %uint %novel", .body = "OpStore %mine %novel"},
                 "opcode 60000");
    expect_needs((Kernel){.declarations = "%matrix = OpTypeMatrix %uint4 4", .body = "%r = OpUndef %matrix"},
                 "OpTypeMatrix");
    expect_needs((Kernel){.decorations = "%glsl = OpExtInstImport \"GLSL.std.450\"",
                          .body = "%r = OpExtInst %uint %glsl SAbs %i"},
                 "the instruction set \"GLSL.std.450\"");
    expect_needs((Kernel){.decorations = "OpDecorate %place BuiltIn FragCoord",
                          .declarations = "%place = OpVariable %input Input",
                          .body = "%r = OpLoad %ulong3 %place"},
                 "the built-in variable FragCoord");
    expect_needs((Kernel){.declarations = "%uniform = OpTypePointer Uniform %uint; %v = OpVariable %uniform Uniform",
                          .body = "%r = OpLoad %uint %v"},
                 "the storage class Uniform");
}

TEST(the_log_names_the_function_that_needs_it) {
    Kernel kernel = {.decorations = "OpName %slope \"slope\"",
                     .functions = "%slope = OpFunction %uint None %unary; %x = OpFunctionParameter %uint;"
                                  "%first = OpLabel; %y = OpDPdx %uint %x; OpReturnValue %y; OpFunctionEnd",
                     .body = "%r = OpFunctionCall %uint %slope %i; OpStore %mine %r"};
    expect_build_failure(load_il(assemble_kernel(kernel)), CL_BUILD_PROGRAM_FAILURE, "'slope' needs OpDPdx");
}

// To ignore one would change results.
TEST(a_rounding_mode_for_arithmetic_is_no_hint) {
#define DOUBLE "%x = OpConvertUToF %float %i; %y = OpFAdd %float %x %x; %r = OpConvertFToU %uint %y; OpStore %mine %r"
    expect_needs((Kernel){.decorations = "OpDecorate %y FPRoundingMode RTZ", .body = DOUBLE},
                 "OpFAdd with a rounding mode other than RTE");
    expect_needs((Kernel){.decorations = "OpExecutionMode %k RoundingModeRTZ 32", .body = DOUBLE},
                 "a default rounding mode other than RTE");
    EXPECT_KERNEL(2 * i, .decorations = "OpExecutionMode %k RoundingModeRTE 32; OpDecorate %y FPRoundingMode RTE",
                  .body = DOUBLE);
}

TEST(aliasing_hints_are_passed_over) {
    EXPECT_KERNEL(i + 1,
                  .declarations = "%domain = OpAliasDomainDeclINTEL; %scope = OpAliasScopeDeclINTEL %domain;"
                                  "%list = OpAliasScopeListDeclINTEL %scope",
                  .body = "OpStore %mine %i Aligned|AliasScopeINTELMask 4 %list;"
                          "%old = OpLoad %uint %mine Aligned|AliasScopeINTELMask|NoAliasINTELMask 4 %list %list;"
                          "%r = OpIAdd %uint %old %c1; OpStore %mine %r");
}

TEST(wrong_hints_of_uniformity_do_no_harm) {
    EXPECT_KERNEL(3 * i + 1, .decorations = "OpDecorate %x Uniform; OpDecorateId %r UniformId %c2",
                  .body = "%x = OpIMul %uint %i %c3; %r = OpIAdd %uint %x %c1; OpStore %mine %r");
}

TEST(a_block_may_come_before_the_one_that_dominates_it) {
    EXPECT_KERNEL(i + 2, .body = "OpBranch %early; %late = OpLabel; OpStore %mine %r; OpBranch %end; %early = OpLabel;"
                                 "%r = OpIAdd %uint %i %c2; OpBranch %late; %end = OpLabel");
}
