# HailoRT 4.x is built for Debian 12 and Python 3.11.
ARG BUILD_FROM=python:3.11-slim-bookworm
FROM ${BUILD_FROM}

# Add-ons reach microphones through PulseAudio. ALSA's device names are for plain Docker.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl libasound2-data libatomic1 libgomp1 pulseaudio-utils \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /app/
COPY unused-files.txt /app/
# The pins leave out the packages that the station never imports, and the list has the large files that it never opens.
RUN python3 -m pip install --no-cache-dir --no-deps --only-binary :all: --requirement /app/requirements.txt \
    && cd "$(python3 -c 'import sysconfig; print(sysconfig.get_path("platlib"))')" \
    && rm -r $(cat /app/unused-files.txt)

# It must equal the version of the host's driver. Empty leaves HailoRT out.
ARG HAILORT_VERSION=4.21.0
COPY install-hailort /app/
RUN sh /app/install-hailort "${HAILORT_VERSION}" \
    || echo "WARNING: HailoRT could not be installed. This image will use the processor only." >&2

COPY start /app/
COPY ornimetrics /app/ornimetrics
RUN python3 -m compileall -q /app/ornimetrics \
    && printf '#!/bin/sh\nexec python3 -P -m ornimetrics "$@"\n' >/usr/local/bin/ornimetrics \
    && chmod +x /usr/local/bin/ornimetrics \
    && mkdir -p /config /root/.local/share \
    && ln -s /config /root/.local/share/ornimetrics

ENV PYTHONPATH=/app XDG_CACHE_HOME=/data/cache ORNIMETRICS_MODELS=/config/models

ARG BUILD_VERSION
ARG BUILD_ARCH
LABEL io.hass.version="${BUILD_VERSION}" io.hass.arch="${BUILD_ARCH}" io.hass.type="app"

EXPOSE 8099
CMD ["sh", "/app/start"]
