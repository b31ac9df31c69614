// Reading a colour through a sampler. Only reals at float coordinates are filtered; the others take the nearest pixel.
#pragma once

#include "builtins/images/types.h"

SPECIALISED uint4 __image_fetch_integers(const global WeftImage *image, Shape shape, uint format, uint sampler, int x,
                                         int y, int z);
SPECIALISED float4 __image_fetch_reals(const global WeftImage *image, Shape shape, uint format, uint sampler, int x,
                                       int y, int z);
SPECIALISED uint4 __image_sample_integers(const global WeftImage *image, Shape shape, uint format, uint sampler,
                                          float s, float t, float r);
SPECIALISED float4 __image_sample_reals(const global WeftImage *image, Shape shape, uint format, uint sampler, float s,
                                        float t, float r);

// A read loads one `kind` of channels, and `finish` makes its result of them.
#define RED(colour) (colour).x
