#!/bin/bash
# Tests that clinfo makes every query that it knows on WeftCL, and builds a kernel, without an error.
set -euo pipefail
report=$(clinfo --raw 2>&1)
echo "$report"

expect() {
    grep -qE "\b$1 +($2)\$" <<<"$report" && return
    echo "FAILED: $1 is not $2"
    exit 1
}
expect PLATFORMS 1
expect CL_PLATFORM_NAME WeftCL
expect CL_DEVICE_TYPE CL_DEVICE_TYPE_CPU
expect CL_DEVICE_VERSION 'OpenCL 3\.1 .*'
expect CL_DEVICE_MAX_COMPUTE_UNITS "$(seq -s '|' "$(nproc)")"
expect CL_DEVICE_IMAGE_SUPPORT CL_TRUE
expect CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED v0000-01-01-00
expect CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE '[1-9][0-9]*'

# Only the plain report tries contexts with no platform given.
if grep -iE 'error|<.*>' <<<"$report$(clinfo 2>&1)" | grep -viE 'error.correction'; then
    echo "FAILED: clinfo printed the errors above"
    exit 1
fi
