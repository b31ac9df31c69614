"""Scripts that drive a library on the selected driver, each in a process of its own."""
