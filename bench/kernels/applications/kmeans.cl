// Times the assignment step of k-means clustering, with the points stored feature by feature.
//! global 100096
//! local 256
//! arg out int 100000
//! arg in float 3400000
//! arg in float 544
//! arg int 100000
//! arg int 16
//! arg int 34
//! tolerance 0 0.001
kernel void k(global int *membership, global float *features, global float *centres, int points, int clusters,
              int dimensions) {
    unsigned int point = get_global_id(0);
    if (point < points) {
        float nearest = FLT_MAX;
        int choice = 0;
        for (int c = 0; c < clusters; c++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float difference = features[d * points + point] - centres[c * dimensions + d];
                distance += difference * difference;
            }
            if (distance < nearest) {
                nearest = distance;
                choice = c;
            }
        }
        membership[point] = choice;
    }
}
