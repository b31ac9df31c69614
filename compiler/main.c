// weftcl-compiler: the program in which the driver compiles kernels.
int main(void) { return 1; }
