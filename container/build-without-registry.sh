#!/bin/sh
# Build the image `scorewright` with buildah alone: no Docker engine, and no image to pull.
# Run it as root on Debian, with buildah, debootstrap and pip. FOLDER keeps the base and the wheels.
#
#     container/build-without-registry.sh FOLDER
set -eu
folder=$(realpath "${1:?name a folder to work in}")
cd "$(dirname "$0")/.."
export BUILDAH_ISOLATION=chroot

if ! buildah inspect --type image scorewright-base >/dev/null 2>&1; then
    debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates \
        bookworm "$folder/root"
    # As in the official slim images: no manuals, translations or bytecode, but the licences.
    (
        cd "$folder/root"
        rm -r var/cache/apt/* var/lib/apt/lists/* usr/share/info/* usr/share/locale/* usr/share/man/*
        find usr/share/doc -type f ! -name copyright -delete
        find usr -name __pycache__ -prune -exec rm -r {} +
    )
    base=$(buildah from scratch)
    buildah add --quiet "$base" "$folder/root" /
    buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin \
        --env PIP_NO_INDEX=1 --env PIP_FIND_LINKS=/wheels "$base"
    buildah commit --quiet --rm "$base" scorewright-base
fi

python3 -m pip download --quiet --dest "$folder/wheels" --python-version 3.11 --only-binary :all: \
    --constraint constraints.txt . hatchling
# The Docker format, because OCI's has no health check.
buildah build --format docker --pull-never --build-arg BASE=scorewright-base \
    --volume "$folder/wheels:/wheels:ro" --tag scorewright .
