// Times a D2Q9 lattice Boltzmann step over an array of structs, with wrapped neighbours and obstacles.
//! global 1000 1000
//! arg out float 9000000
//! arg in float 9000000
//! arg in int 1000000 20
//! arg int 1000
//! arg int 1000
//! arg float 1.85
typedef struct {
    float speeds[9];
} Cell;
constant int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
kernel void k(global Cell *next, global const Cell *cells, global const int *terrain, int nx, int ny, float omega) {
    int x = get_global_id(0), y = get_global_id(1);
    float f[9];
    for (int q = 0; q < 9; q++) f[q] = cells[(y - cy[q] + ny) % ny * nx + (x - cx[q] + nx) % nx].speeds[q];
    if (terrain[y * nx + x] == 0) {
        for (int q = 0; q < 9; q++) next[y * nx + x].speeds[q] = f[opposite[q]];
        return;
    }
    float density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        density += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
        float along = cx[q] * ux + cy[q] * uy;
        float balance = weight[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
        next[y * nx + x].speeds[q] = f[q] + omega * (balance - f[q]);
    }
}
