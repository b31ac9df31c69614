// Times a padded 3x3 convolution with bias and ReLU, which splits a flat index by division.
//! global 100352
//! local 256
//! arg out float 100352
//! arg in float 100352
//! arg in float 9216
//! arg in float 32
//! arg int 32
//! arg int 56
//! arg int 56
//! arg int 3
//! arg int 1
kernel void k(global float *out, global const float *in, global const float *weights, global const float *bias,
              int channels, int height, int width, int size, int padding) {
    int index = get_global_id(0);
    int x = index % width, y = index / width % height, filter = index / width / height;
    float sum = bias[filter];
    for (int c = 0; c < channels; c++)
        for (int ky = 0; ky < size; ky++)
            for (int kx = 0; kx < size; kx++) {
                int iy = y + ky - padding, ix = x + kx - padding;
                if (iy >= 0 && iy < height && ix >= 0 && ix < width)
                    sum +=
                        in[(c * height + iy) * width + ix] * weights[((filter * channels + c) * size + ky) * size + kx];
            }
    out[index] = fmax(sum, 0.0f);
}
