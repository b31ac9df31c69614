// Times a symmetric rank-k update that accumulates in global memory, through pointers that may alias.
//! global 320 320
//! local 32 8
//! arg out float 102400
//! arg in float 96000
//! arg float 1.5
//! arg float 0.5
//! arg int 320
//! arg int 300
kernel void k(global float *c, global float *a, float alpha, float beta, int n, int m) {
    int j = get_global_id(0), i = get_global_id(1);
    if (i < n && j < n) {
        c[i * n + j] *= beta;
        for (int p = 0; p < m; p++) c[i * n + j] += alpha * a[i * m + p] * a[j * m + p];
    }
}
