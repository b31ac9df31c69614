// Macros that turn the lists in contracts/features.h into the two forms that queries return: an array of
// cl_name_version, and a string of names.
#pragma once

#include "contracts/features.h"
#include "icd/common/info.h"

#define DRIVER_NAME "WeftCL"

// An initialiser of a cl_name_version.
#define NAME_VERSION(name, major, minor, patch, ...) {CL_MAKE_VERSION(major, minor, patch), #name},
// A piece of a string literal whose first character is to be skipped.
#define SPACE_AND_NAME(name, ...) " " #name
