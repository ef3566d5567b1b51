# Read by the build and by the launcher, which each set $home first.

# Numba keys compiled code by the processor's model, and an image seldom runs where it was built.
# So name a whole family: x86-64 with AVX2, or else the baseline of this architecture.
export NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES=
if grep -w avx2 /proc/cpuinfo | grep -w bmi2 | grep -qw fma; then
    NUMBA_CPU_NAME=x86-64-v3
fi
export NUMBA_CACHE_DIR="$home/kernels"
