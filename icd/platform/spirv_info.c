// Lists the SPIR-V versions, capabilities, instruction sets and extensions whose instructions the compiler supports.
#include "icd/platform/spirv_info.h"

#include "icd/common/feature_lists.h"

#include <spirv/unified1/spirv.h>

// Those that Debian 12's header does not have yet.
enum {
    CAPABILITY_FMA = 6030,
    CAPABILITY_LONG_COMPOSITES = 6089,
    CAPABILITY_BFLOAT16_CONVERSION = 6115,
    CAPABILITY_GLOBAL_VARIABLE_HOST_ACCESS = 6187,
    CAPABILITY_SUBGROUP_BUFFER_PREFETCH = 6220,
    CAPABILITY_TERNARY_BITWISE_FUNCTION = 6241,
    CAPABILITY_CACHE_CONTROLS = 6441,
};

static const cl_uint capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityInt8,
    SpvCapabilityInt16,
    SpvCapabilityKernel,
    SpvCapabilityLinkage,
    SpvCapabilityVector16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityGenericPointer,
    SpvCapabilityPipes,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityImageBasic,
    SpvCapabilityImage1D,
    SpvCapabilityImageBuffer,
    SpvCapabilityLiteralSampler,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityImageReadWrite,
    SpvCapabilityImageMipmap,
    SpvCapabilityGroups,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityUniformDecoration,
    SpvCapabilityBitInstructions,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityMemoryAccessAliasingINTEL,
    SpvCapabilitySplitBarrierINTEL,
    SpvCapabilityUSMStorageClassesINTEL,
    CAPABILITY_FMA,
    CAPABILITY_LONG_COMPOSITES,
    CAPABILITY_BFLOAT16_CONVERSION,
    CAPABILITY_GLOBAL_VARIABLE_HOST_ACCESS,
    CAPABILITY_SUBGROUP_BUFFER_PREFETCH,
    CAPABILITY_TERNARY_BITWISE_FUNCTION,
    CAPABILITY_CACHE_CONTROLS,
};

static const char *const instruction_sets[] = {
    "OpenCL.std",
    "OpenCL.DebugInfo.100",
    "NonSemantic.Shader.DebugInfo.100",
    "NonSemantic.Shader.DebugInfo.200",
};

static const char *const extensions[] = {
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_cache_controls",
    "SPV_INTEL_global_variable_host_access",
    "SPV_INTEL_long_composites",
    "SPV_INTEL_memory_access_aliasing",
    "SPV_INTEL_split_barrier",
    "SPV_INTEL_subgroup_buffer_prefetch",
    "SPV_INTEL_subgroups",
    "SPV_INTEL_ternary_bitwise_function",
    "SPV_INTEL_usm_storage_classes",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_fma",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

#define SPACE_AND_LANGUAGE(name, major, minor, patch) " " #name "_" #major "." #minor

cl_int answer_spirv_query(const InfoSink *sink, cl_device_info query) {
    static const char language_names[] = WEFT_INTERMEDIATE_LANGUAGES(SPACE_AND_LANGUAGE);
    static const cl_name_version languages[] = {WEFT_INTERMEDIATE_LANGUAGES(NAME_VERSION)};
    switch (query) {
    case CL_DEVICE_IL_VERSION: return info_text(sink, language_names + 1);
    case CL_DEVICE_ILS_WITH_VERSION: return info_bytes(sink, languages, sizeof languages);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return info_bytes(sink, capabilities, sizeof capabilities);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return info_bytes(sink, (const void *)extensions, sizeof extensions);
    default: return info_bytes(sink, (const void *)instruction_sets, sizeof instruction_sets);
    }
}
