"""The rule base at work: the compiler of its rules, and its kernels."""
