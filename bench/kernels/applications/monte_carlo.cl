// Times the pricing of an Asian option, from paths drawn with a 64-bit generator and the Box-Muller transform.
//! global 16384
//! local 64
//! arg out float 16384
//! arg in uint 16384
//! arg int 4
//! arg int 32
//! tolerance 1e-3 0
typedef struct {
    ulong state;
} Generator;
float uniform(Generator *generator) {
    ulong old = generator->state;
    generator->state = old * 6364136223846793005UL + 1442695040888963407UL;
    uint bits = rotate((uint)(((old >> 18) ^ old) >> 27), 32 - (uint)(old >> 59));
    return ((bits >> 8) + 1) / 16777216.0f;
}
float gaussian(Generator *generator) {
    float radius = sqrt(-2.0f * log(uniform(generator)));
    return radius * cos(2.0f * M_PI_F * uniform(generator));
}
kernel void k(global float *price, global const uint *seeds, int paths, int days) {
    int id = get_global_id(0);
    Generator generator = {upsample(seeds[id], (uint)id)};
    float dt = 1.0f / days, drift = (0.05f - 0.5f * 0.2f * 0.2f) * dt, spread = 0.2f * sqrt(dt), payoff = 0;
    for (int path = 0; path < paths; path++) {
        float spot = 100, total = 0;
        for (int day = 0; day < days; day++) {
            spot *= exp(drift + spread * gaussian(&generator));
            total += spot;
        }
        payoff += fmax(total / days - 100, 0.0f);
    }
    price[id] = exp(-0.05f) * payoff / paths;
}
