// Times structs, float3, called functions and nested divergent branches, in a small ray tracer.
//! global 512 512
//! local 8 8
//! arg out float 262144
//! arg in float 256
//! arg int 64
//! tolerance 1e-2 0.01
typedef struct {
    float3 from, towards;
} Ray;
int nearest(const Ray *ray, global const float4 *balls, int count, float *distance) {
    int found = -1;
    *distance = 1e9f;
    for (int i = 0; i < count; i++) {
        float3 to = balls[i].xyz - ray->from;
        float along = dot(to, ray->towards), radius = 0.02f + 0.08f * balls[i].w;
        float inside = radius * radius - dot(to, to) + along * along;
        if (inside < 0) continue;
        float t = along - sqrt(inside);
        if (t > 1e-3f && t < *distance) {
            *distance = t;
            found = i;
        }
    }
    return found;
}
kernel void k(global float *out, global const float4 *balls, int count) {
    int x = get_global_id(0), y = get_global_id(1);
    Ray ray = {(float3)(0.5f, 0.5f, -1), normalize((float3)(x / 600.0f - 0.43f, y / 600.0f - 0.43f, 1))};
    float light = 0.1f, weight = 1, t;
    for (int bounce = 0; bounce < 3; bounce++) {
        int hit = nearest(&ray, balls, count, &t);
        if (hit < 0) break;
        ray.from += t * ray.towards;
        float3 normal = normalize(ray.from - balls[hit].xyz);
        light += weight * fmax(0.0f, -normal.z);
        ray.towards -= 2 * dot(ray.towards, normal) * normal;
        weight *= 0.5f;
    }
    out[y * 512 + x] = light;
}
