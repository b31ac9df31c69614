// Prints the GFLOP/s that all cores reach on independent multiply-adds in the widest registers.
#include "bench/native/host.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

// Enough chains to cover the latency of two pipes, and few enough for 16 registers.
enum { CHAINS = 12, STEPS = 20000000, ATTEMPTS = 10 };
typedef float Register __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

static void *multiply_and_add(void *unused) {
    volatile Register unknown = {0};
    Register chains[CHAINS], factor = unknown + 0.5F, term = unknown + 1;
    for (int i = 0; i < CHAINS; i++) chains[i] = unknown;
    for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * factor + term;
    }
    for (int i = 0; i < CHAINS; i++) unknown = chains[i];
    return unused;
}

int main(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) fail("cannot count the cores: %m");
    int cores = CPU_COUNT(&allowed);
    const size_t lanes = sizeof(Register) / sizeof(float);
    double best = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        static pthread_t threads[CPU_SETSIZE];
        double start = now_ms();
        for (int i = 0; i < cores; i++)
            if (pthread_create(&threads[i], NULL, multiply_and_add, NULL)) fail("cannot start a thread");
        for (int i = 0; i < cores; i++) pthread_join(threads[i], NULL);
        double rate = 2.0 * lanes * CHAINS * STEPS * cores / (now_ms() - start) / 1e6;
        if (rate > best) best = rate;
    }
    printf("%.1f\n", best);
}
