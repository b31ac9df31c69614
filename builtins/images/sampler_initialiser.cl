// Defines the function that Clang calls to make a sampler_t from a constant in the source. A sampler is a pointer whose
// address is the sampler's bits.
constant void *__translate_sampler_initializer(uint bits) { return (constant void *)(size_t)bits; }
