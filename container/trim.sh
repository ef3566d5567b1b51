# Remove what running never reads. Licences, and every module but tests, stay.
set -eu
cd /opt/scorewright/lib
find . -type d \( -name tests -o -name __pycache__ \) -prune -exec rm -r {} +
find . -type f -regextype posix-extended -regex '.*\.(a|c|cpp|h|hpp|pxd|pxi|pyx)' -delete

# strip can corrupt a library that was patched for its wheel, and then moves what is loaded.
segments() { readelf --program-headers --wide "$1" | grep LOAD; }
find . -type f -name '*.so' | while read -r library; do
    strip --strip-unneeded -o /tmp/stripped "$library"
    if [ "$(segments "$library")" = "$(segments /tmp/stripped)" ]; then
        mv /tmp/stripped "$library"
    fi
done
