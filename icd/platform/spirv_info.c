// Lists the SPIR-V versions, capabilities and extensions that the device accepts. Each capability and extension is
// paired with the OpenCL extension or feature that brings it, as the SPIR-V environment specification lays down.
#include "icd/platform/spirv_info.h"

#include "icd/common/feature_lists.h"
#include "icd/platform/extensions.h"
#include "runtime/compiler_client/translator.h"
#include "support/allocate.h"

#include <spirv/unified1/spirv.h>

#define ALWAYS "cl_khr_il_program"

static const struct {
    SpvCapability capability;
    const char *requirement;
} capabilities[] = {
    {SpvCapabilityAddresses, ALWAYS},
    {SpvCapabilityFloat16Buffer, ALWAYS},
    {SpvCapabilityInt8, ALWAYS},
    {SpvCapabilityInt16, ALWAYS},
    {SpvCapabilityKernel, ALWAYS},
    {SpvCapabilityLinkage, ALWAYS},
    {SpvCapabilityVector16, ALWAYS},
    {SpvCapabilityInt64, "__opencl_c_int64"},
    {SpvCapabilityInt64Atomics, "cl_khr_int64_base_atomics"},
    {SpvCapabilityFloat16, "cl_khr_fp16"},
    {SpvCapabilityFloat64, "cl_khr_fp64"},
    {SpvCapabilityGenericPointer, "__opencl_c_generic_address_space"},
    {SpvCapabilityPipes, "__opencl_c_pipes"},
    {SpvCapabilityDeviceEnqueue, "__opencl_c_device_enqueue"},
    {SpvCapabilityImageBasic, "__opencl_c_images"},
    {SpvCapabilityImage1D, "__opencl_c_images"},
    {SpvCapabilityImageBuffer, "__opencl_c_images"},
    {SpvCapabilityLiteralSampler, "__opencl_c_images"},
    {SpvCapabilitySampled1D, "__opencl_c_images"},
    {SpvCapabilitySampledBuffer, "__opencl_c_images"},
    {SpvCapabilityImageReadWrite, "__opencl_c_read_write_images"},
    {SpvCapabilityImageMipmap, "cl_khr_mipmap_image_writes"},
    {SpvCapabilityGroups, "cl_khr_subgroups"},
    {SpvCapabilitySubgroupDispatch, "cl_khr_subgroups"},
    {SpvCapabilityGroupNonUniform, "cl_khr_subgroup_non_uniform_vote"},
    {SpvCapabilityGroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"},
    {SpvCapabilityGroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"},
    {SpvCapabilityGroupNonUniformBallot, "cl_khr_subgroup_ballot"},
    {SpvCapabilityGroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"},
    {SpvCapabilityGroupNonUniformRotateKHR, "cl_khr_subgroup_rotate"},
    {SpvCapabilityGroupNonUniformShuffle, "cl_khr_subgroup_shuffle"},
    {SpvCapabilityGroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"},
    {SpvCapabilitySubgroupShuffleINTEL, "cl_intel_spirv_subgroups"},
    {SpvCapabilitySubgroupBufferBlockIOINTEL, "cl_intel_spirv_subgroups"},
    {SpvCapabilitySubgroupImageBlockIOINTEL, "cl_intel_spirv_subgroups"},
    {SpvCapabilityAtomicFloat16AddEXT, "cl_ext_float_atomics"},
    {SpvCapabilityAtomicFloat32AddEXT, "cl_ext_float_atomics"},
    {SpvCapabilityAtomicFloat64AddEXT, "cl_ext_float_atomics"},
    {SpvCapabilityAtomicFloat16MinMaxEXT, "cl_ext_float_atomics"},
    {SpvCapabilityAtomicFloat32MinMaxEXT, "cl_ext_float_atomics"},
    {SpvCapabilityAtomicFloat64MinMaxEXT, "cl_ext_float_atomics"},
    {SpvCapabilityBitInstructions, "cl_khr_extended_bit_ops"},
    {SpvCapabilityDotProduct, "cl_khr_integer_dot_product"},
    {SpvCapabilityDotProductInput4x8Bit, "cl_khr_integer_dot_product"},
    {SpvCapabilityDotProductInput4x8BitPacked, "cl_khr_integer_dot_product"},
    {SpvCapabilityExpectAssumeKHR, "cl_khr_expect_assume"},
    {SpvCapabilityShaderClockKHR, "cl_khr_kernel_clock"},
};

static const struct {
    const char *name, *requirement;
} extensions[] = {
    {"SPV_EXT_shader_atomic_float_add", "cl_ext_float_atomics"},
    {"SPV_EXT_shader_atomic_float16_add", "cl_ext_float_atomics"},
    {"SPV_EXT_shader_atomic_float_min_max", "cl_ext_float_atomics"},
    {"SPV_INTEL_subgroups", "cl_intel_spirv_subgroups"},
    {"SPV_KHR_bit_instructions", "cl_khr_extended_bit_ops"},
    {"SPV_KHR_expect_assume", "cl_khr_expect_assume"},
    {"SPV_KHR_integer_dot_product", "cl_khr_integer_dot_product"},
    {"SPV_KHR_linkonce_odr", "cl_khr_spirv_linkonce_odr"},
    {"SPV_KHR_no_integer_wrap_decoration", "cl_khr_spirv_no_integer_wrap_decoration"},
    {"SPV_KHR_shader_clock", "cl_khr_kernel_clock"},
    {"SPV_KHR_subgroup_rotate", "cl_khr_subgroup_rotate"},
};

static cl_int answer_capabilities(const InfoSink *sink) {
    cl_uint offered[COUNT_OF(capabilities)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (device_offers(capabilities[i].requirement)) offered[count++] = capabilities[i].capability;
    return info_bytes(sink, offered, count * sizeof *offered);
}

static cl_int answer_extensions(const InfoSink *sink) {
    const char *offered[COUNT_OF(extensions)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (device_offers(extensions[i].requirement)) offered[count++] = extensions[i].name;
    return info_bytes(sink, (const void *)offered, count * sizeof *offered);
}

#define SPACE_AND_LANGUAGE(name, major, minor, patch) " " #name "_" #major "." #minor

cl_int answer_spirv_query(const InfoSink *sink, cl_device_info query) {
    static const char language_names[] = WEFT_INTERMEDIATE_LANGUAGES(SPACE_AND_LANGUAGE);
    static const cl_name_version languages[] = {WEFT_INTERMEDIATE_LANGUAGES(NAME_VERSION)};
    if (!translator_path()) return query == CL_DEVICE_IL_VERSION ? info_text(sink, "") : info_reserve(sink, 0);
    switch (query) {
    case CL_DEVICE_IL_VERSION: return info_text(sink, language_names + 1);
    case CL_DEVICE_ILS_WITH_VERSION: return info_bytes(sink, languages, sizeof languages);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return answer_capabilities(sink);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return answer_extensions(sink);
    default: return info_pointer(sink, "OpenCL.std");
    }
}
