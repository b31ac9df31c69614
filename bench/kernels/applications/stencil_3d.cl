// Times a seven-point stencil in double precision, with one work-item for each inner cell.
//! global 192 192 126
//! local 64 4 1
//! arg out double 4718592
//! arg in double 4718592
//! arg int 192
//! arg int 192
//! arg int 128
//! tolerance 1e-12 0
#define AT(x, y, z) ((x) + nx * ((y) + ny * (z)))
kernel void k(global double *next, global double *grid, int nx, int ny, int nz) {
    int x = get_global_id(0) + 1, y = get_global_id(1) + 1, z = get_global_id(2) + 1;
    if (x < nx - 1 && y < ny - 1 && z < nz - 1)
        next[AT(x, y, z)] = (grid[AT(x, y, z + 1)] + grid[AT(x, y, z - 1)] + grid[AT(x, y + 1, z)] +
                             grid[AT(x, y - 1, z)] + grid[AT(x + 1, y, z)] + grid[AT(x - 1, y, z)]) /
                                6.0 -
                            grid[AT(x, y, z)] / 36.0;
}
