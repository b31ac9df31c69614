// Times one level of a breadth-first search, in which a quarter of the nodes mark their unvisited neighbours.
//! global 1048576
//! local 256
//! arg out int 1048576
//! arg out uchar 1048576
//! arg in uchar 1048576
//! arg in uchar 1048576
//! arg in int 1048576 12
//! arg in int 12582912 1048576
//! arg int 1048576
//! arg int 5
kernel void k(global int *cost, global uchar *next_frontier, global const uchar *frontier, global const uchar *visited,
              global const int *degree, global const int *edges, int nodes, int level) {
    int node = get_global_id(0);
    if (node < nodes && frontier[node] < 64) {
        int first = node * 12;
        for (int e = first; e < first + degree[node]; e++) {
            int neighbour = edges[e];
            if (visited[neighbour] < 128) {
                cost[neighbour] = level + 1;
                next_frontier[neighbour] = 1;
            }
        }
    }
}
