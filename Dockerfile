ARG BASE=python:3.11-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends binutils
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/scorewright \
    && /opt/scorewright/bin/pip install --no-compile --constraint constraints.txt . \
    && /opt/scorewright/bin/pip uninstall --yes pip setuptools \
    && sh container/trim.sh
# Bytecode for just the modules that are used, and for the standard library's: the base has none.
ENV PYTHONPYCACHEPREFIX=/opt/scorewright/bytecode
RUN sh container/compile.sh

FROM ${BASE}
ENV PYTHONPYCACHEPREFIX=/opt/scorewright/bytecode
COPY --from=build /opt/scorewright /opt/scorewright
COPY --chmod=755 container/scorewright /usr/local/bin/scorewright
# Group 0 may write too, for platforms that run containers under a user id of their own.
RUN useradd --uid 10001 --gid 0 --no-create-home --home-dir /data scorewright \
    && install --directory --owner 10001 --group 0 --mode 770 /data
USER 10001
VOLUME /data
WORKDIR /data
EXPOSE 8000
# The long start is for a processor on which the compiled code must be made again.
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health/ready'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["scorewright"]
CMD ["serve", "--host", "0.0.0.0"]
