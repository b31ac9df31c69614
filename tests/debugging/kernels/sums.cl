#define GROUP 8
typedef struct {
    int count;
    float scale;
} Settings;

global int launches = 41;
constant int weights[3] = {10, 20, 30};

static int weigh(int value, int which) {
    int weight = weights[which % 3];
    return value * weight;
}

kernel void sums(global int *out, Settings settings, float4 v, local int *extra, read_only image2d_t image) {
    local int tile[GROUP];
    int id = get_local_id(0);
    int mine = weigh(get_global_id(0), id);
    tile[id] = mine;
    extra[id] = -id;
    barrier(CLK_LOCAL_MEM_FENCE);
    int total = 0;
    for (int i = 0; i < GROUP; i++) total += tile[i];
    out[get_global_id(0)] = total + launches;
}
