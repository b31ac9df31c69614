// Times a median filter on bytes, which partly sorts a private window.
//! global 1920 1080
//! local 16 8
//! arg out uchar 2073600
//! arg in uchar 2073600
//! arg int 1920
//! arg int 1080
kernel void k(global uchar *out, global const uchar *in, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), count = 0;
    if (x >= width || y >= height) return;
    uchar window[9];
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            window[count++] = in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                uchar smaller = window[j];
                window[j] = window[i];
                window[i] = smaller;
            }
    out[y * width + x] = window[4];
}
