// Times indirect loads in a divergent loop, in a sparse matrix-vector product with rows of uneven length.
//! global 131072
//! local 128
//! arg out float 131072
//! arg in int 131072 32
//! arg in int 4194304 131072
//! arg in float 4194304
//! arg in float 131072
kernel void k(global float *y, global const int *length, global const int *column, global const float *value,
              global const float *x) {
    int row = get_global_id(0);
    float sum = 0;
    for (int j = row * 32; j < row * 32 + length[row]; j++) sum += value[j] * x[column[j]];
    y[row] = sum;
}
