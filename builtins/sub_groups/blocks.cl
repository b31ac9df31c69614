// The block reads and writes of cl_intel_subgroups and its relatives, for buffers and images. A sub-group moves a block
// of rows together: lane i takes element i of each row, and keeps row r in component r of its vector.
#include "builtins/images/formats.h"
#include "builtins/sub_groups/lanes.h"

// Clamps a byte's offset to its row. A byte beyond either end becomes the same byte of the pixel at that end.
INLINE int clamp_byte(int x, int row_size, int size_of_pixel) {
    return clamp(x & -size_of_pixel, 0, row_size - size_of_pixel) + (x & (size_of_pixel - 1));
}

// In an image, x counts bytes, so an element may be unaligned. Its bits are copied without conversion.
#define IMAGE_ELEMENTS(type)                                                                                           \
    typedef type PIXEL Unaligned_##type;                                                                               \
    SPECIALISED type __image_read_##type(const global WeftImage *image, uint format, int x, int y) {                   \
        const global uchar *row = row_address(image, clamp(y, 0, (int)image->height - 1), 0);                          \
        int row_size = image->width * pixel_size(format);                                                              \
        if (x >= 0 && x <= row_size - (int)sizeof(type)) return *(const global Unaligned_##type *)(row + x);           \
        type element = 0;                                                                                              \
        for (uint i = 0; i < sizeof(type); i++)                                                                        \
            element |= (type)row[clamp_byte(x + i, row_size, pixel_size(format))] << 8 * i;                            \
        return element;                                                                                                \
    }                                                                                                                  \
    SPECIALISED void __image_write_##type(const global WeftImage *image, uint format, int x, int y, type element) {    \
        if (!within(y, image->height)) return;                                                                         \
        global uchar *row = row_address(image, y, 0);                                                                  \
        int row_size = image->width * pixel_size(format);                                                              \
        if (x >= 0 && x <= row_size - (int)sizeof(type))                                                               \
            *(global Unaligned_##type *)(row + x) = element;                                                           \
        else                                                                                                           \
            for (uint i = 0; i < sizeof(type); i++)                                                                    \
                if (within(x + i, row_size)) row[x + i] = element >> 8 * i;                                            \
    }
EACH_UNSIGNED(IMAGE_ELEMENTS)

// Runs the statement for each `row`, with `element` pointing to that component of the scalar or vector.
#define EACH_ROW(n, type, vector, statement)                                                                           \
    _Pragma("unroll") for (uint row = 0; row < vec_step(type##n); row++) {                                             \
      private                                                                                                          \
        type *element = (private type *)&vector + row;                                                                 \
        statement;                                                                                                     \
    }

#define BUFFER_BLOCKS(n, type, suffix, space)                                                                          \
    OVERLOAD type##n intel_sub_group_block_read##suffix##n(const space type *p) {                                      \
        type##n block;                                                                                                 \
        EACH_ROW(n, type, block, *element = p[row * __weft_lane_count() + __weft_lane()])                              \
        return block;                                                                                                  \
    }                                                                                                                  \
    OVERLOAD void intel_sub_group_block_write##suffix##n(space type *p, type##n block) {                               \
        EACH_ROW(n, type, block, p[row * __weft_lane_count() + __weft_lane()] = *element)                              \
    }

#define ELEMENT_PLACE(type)                                                                                            \
    __weft_handle(image), __weft_image_format(__weft_handle(image)), at.x + __weft_lane() * sizeof(type), at.y + row
#define IMAGE_READ(n, type, suffix, access)                                                                            \
    OVERLOAD type##n intel_sub_group_block_read##suffix##n(access image2d_t image, int2 at) {                          \
        type##n block;                                                                                                 \
        EACH_ROW(n, type, block, *element = __image_read_##type(ELEMENT_PLACE(type)))                                  \
        return block;                                                                                                  \
    }
#define IMAGE_WRITE(n, type, suffix, access)                                                                           \
    OVERLOAD void intel_sub_group_block_write##suffix##n(access image2d_t image, int2 at, type##n block) {             \
        EACH_ROW(n, type, block, __image_write_##type(ELEMENT_PLACE(type), *element))                                  \
    }

#define BLOCKS(n, ...)                                                                                                 \
    BUFFER_BLOCKS(n, __VA_ARGS__, global)                                                                              \
    BUFFER_BLOCKS(n, __VA_ARGS__, local)                                                                               \
    IMAGE_READ(n, __VA_ARGS__, read_only)                                                                              \
    IMAGE_READ(n, __VA_ARGS__, read_write)                                                                             \
    IMAGE_WRITE(n, __VA_ARGS__, write_only)                                                                            \
    IMAGE_WRITE(n, __VA_ARGS__, read_write)
#define BLOCKS_OF_TYPE(...) BLOCKS(, __VA_ARGS__) EACH_POWER_OF_TWO(BLOCKS, __VA_ARGS__)
BLOCKS_OF_TYPE(uint, )
BLOCKS_OF_TYPE(uchar, _uc)
BLOCKS_OF_TYPE(ushort, _us)
BLOCKS_OF_TYPE(uint, _ui)
BLOCKS_OF_TYPE(ulong, _ul)
