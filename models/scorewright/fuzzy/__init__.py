"""The rule base: terms, the rule language, its compiler and its kernels."""
