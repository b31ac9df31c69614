// The get_image_* functions, which read an image's size and format from its descriptor.
#include "builtins/images/formats.h"
#include "builtins/images/types.h"

// `answer` is an expression in which `image` points to the descriptor.
#define QUERY_AS(access, type, result, name, answer)                                                                   \
    CONST_OVERLOAD result name(access type handle) {                                                                   \
        const global WeftImage *image = __weft_handle(handle);                                                         \
        return answer;                                                                                                 \
    }
#define QUERY(...) QUERY_AS(read_only, __VA_ARGS__) QUERY_AS(write_only, __VA_ARGS__) QUERY_AS(read_write, __VA_ARGS__)

#define HEIGHT(type) QUERY(type, int, get_image_height, image->height)
#define LAYERS(type) QUERY(type, size_t, get_image_array_size, image->layers)

#define QUERIES_1D(type)
#define QUERIES_1D_ARRAY(type) LAYERS(type)
#define QUERIES_2D(type) HEIGHT(type) QUERY(type, int2, get_image_dim, (int2)(image->width, image->height))
#define QUERIES_2D_ARRAY(type) QUERIES_2D(type) LAYERS(type)
#define QUERIES_3D(type)                                                                                               \
    HEIGHT(type)                                                                                                       \
    QUERY(type, int, get_image_depth, image->depth)                                                                    \
    QUERY(type, int4, get_image_dim, (int4)(image->width, image->height, image->depth, 0))

#define QUERIES(type, geometry, n)                                                                                     \
    QUERY(type, int, get_image_width, image->width)                                                                    \
    QUERY(type, int, get_image_channel_order, order_code(__weft_image_format(image)))                                  \
    QUERY(type, int, get_image_channel_data_type, type_code(__weft_image_format(image)))                               \
    QUERIES_##geometry(type)

#define LEVELS(type, geometry, n) QUERY(type, int, get_image_num_mip_levels, image->last_level + 1)

EACH_COLOUR_IMAGE(QUERIES)
EACH_DEPTH_IMAGE(QUERIES)
EACH_SAMPLED_COLOUR_IMAGE(LEVELS)
EACH_DEPTH_IMAGE(LEVELS)
