// Declares the functions that read a colour from an image through a sampler. "Fetch" takes integer coordinates, and
// "sample" takes floats. Only __image_sample_reals can filter; the others take the nearest pixel.
#pragma once

#include "builtins/images/types.h"

SPECIALISED uint4 __image_fetch_integers(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                         int x, int y, int z);
SPECIALISED float4 __image_fetch_reals(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                       int x, int y, int z);
SPECIALISED uint4 __image_sample_integers(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                          float s, float t, float r);
SPECIALISED float4 __image_sample_reals(const global WeftImage *image, Geometry geometry, uint format, uint sampler,
                                        float s, float t, float r);

// A depth image's value is the first component of the colour.
#define RED(colour) (colour).x
