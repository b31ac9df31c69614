// Clang calls this for a sampler that the source declares.
constant void *__translate_sampler_initializer(uint bits) { return (constant void *)(size_t)bits; }
