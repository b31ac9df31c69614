# Lists the test programs that run again under other settings. Each runs once with the defaults in any case.
# harness/register.cmake explains weftcl_add_mode.

# Programs that check the values which compiled code computes, at the usual width and without vectorisation.
set(value_tests builtins/*/* builtins/vendor_extensions
  compiler/fast/regions/* compiler/fast/widen/* compiler/lower/* compiler/pipeline/report compiler/program/arguments
  device/waiting/work_items)
weftcl_add_mode(width1 ENVIRONMENT WEFTCL_WIDTH=1 PROGRAMS ${value_tests})

# These features reach into every executor, so their tests run in every mode.
set(every_mode device/services/pipes runtime/command_buffer/* runtime/device_enqueue/*)
weftcl_add_mode(checked ENVIRONMENT WEFTCL_CHECK=1 WEFTCL_ON_FAULT=fail PROGRAMS ${every_mode})
weftcl_add_mode(debugged ENVIRONMENT WEFTCL_DEBUG=1 PROGRAMS ${every_mode})

weftcl_add_mode(plain ENVIRONMENT WEFTCL_EXECUTOR=plain PROGRAMS ${every_mode}
  builtins/atomics/floating_point builtins/images/halves builtins/images/mipmaps builtins/images/writing
  builtins/integer/extensions builtins/memory/pointers builtins/sub_groups/extensions builtins/vendor_extensions
  builtins/work_groups/synchronisation
  compiler/fast/regions/lock_step compiler/lower/convergence compiler/lower/halves compiler/lower/undefined_behaviour
  compiler/front/spirv/cxx compiler/front/spirv/from_clang compiler/front/spirv/instructions
  compiler/front/spirv/merged_loops compiler/front/spirv/spir compiler/front/spirv/sub_group_dispatch
  device/loader/loading:data_* device/services/printf device/waiting/stalls device/waiting/work_items
  icd/kernel/kernels icd/memory/device_address icd/memory/unified_memory icd/platform/opencl_3_1
  runtime/memory/initialize_memory runtime/schedule/local_thread runtime/schedule/termination
  system/guest/isolation system/guest/maxima)

# Sound kernels have no report at the bounds level, and give the same results.
weftcl_add_mode(bounds ENVIRONMENT WEFTCL_CHECK=bounds WEFTCL_ON_FAULT=fail PROGRAMS device/services/pipes)

# A profile's poison must not pass for writes by the host program.
weftcl_add_mode(profile ENVIRONMENT WEFTCL_PROFILE=amd PROGRAMS runtime/check/host_memory:coarse_svm_*)

# Collectives, locks and waits must give the same results in any order.
weftcl_add_mode(shuffled ENVIRONMENT WEFTCL_SHUFFLE=1 PROGRAMS builtins/work_groups/synchronisation)

# Unlike in the mode "checked", a fault does not fail its launch.
weftcl_add_mode(check ENVIRONMENT WEFTCL_CHECK=1 PROGRAMS
  icd/platform/opencl_3_1 runtime/memory/initialize_memory runtime/schedule/termination)

if(CMAKE_CROSSCOMPILING)
  # AArch64 systems have pages of 4, 16 or 64 KiB.
  foreach(size 16 64)
    math(EXPR bytes "${size} * 1024")
    weftcl_add_mode(pages_${size}k ENVIRONMENT QEMU_PAGESIZE=${bytes} WEFTCL_EXECUTOR=plain PROGRAMS
      builtins/work_groups/synchronisation device/check/accesses device/loader/loading:data_* device/services/printf
      icd/memory/buffers)
  endforeach()
  weftcl_add_mode(calls PROGRAMS compiler/debug/gdb:f*_vectors_and_structures)
endif()

# The instruction sets of older CPUs.
set(every_isa
  builtins/conversions/rounding:*hal[fv]* builtins/images/halves:every_half_* builtins/images/reading:specialised_*
  builtins/images/writing:along_rows_*
  compiler/fast/regions/barriers compiler/fast/regions/lock_step compiler/fast/widen/lanes compiler/lower/halves)

if(WEFTCL_ARCHITECTURE STREQUAL aarch64)
  # It has no arithmetic on halves, and its atomics are loops.
  weftcl_add_mode(armv8-a ENVIRONMENT WEFTCL_ISA=armv8-a PROGRAMS ${every_isa}
    builtins/atomics/* builtins/maths/halves:operations_* device/waiting/work_items)
  return()
endif()

# x86-64-v2 has no masks, gathers, FMA or half conversions, and plain x86-64 cannot even round to an integer.
weftcl_add_mode(x86-64 ENVIRONMENT WEFTCL_ISA=x86-64 PROGRAMS ${every_isa}
  builtins/atomics/floating_point builtins/maths/accuracy:*exact builtins/maths/halves:operations_*
  builtins/sub_groups/extensions:votes_* compiler/lower/undefined_behaviour:casts_*)
weftcl_add_mode(x86-64-v2 ENVIRONMENT WEFTCL_ISA=x86-64-v2 PROGRAMS ${every_isa}
  builtins/maths/accuracy:scalars_* builtins/maths/fast_forms:*_scalars builtins/maths/worst_floats
  builtins/sub_groups/extensions:intel_*)
weftcl_add_mode(x86-64-v3 ENVIRONMENT WEFTCL_ISA=x86-64-v3 PROGRAMS ${every_isa}
  builtins/maths/accuracy:vectors compiler/front/spirv/sub_group_dispatch device/waiting/work_items)
