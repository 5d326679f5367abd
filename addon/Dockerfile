ARG BUILD_FROM=docker.io/library/python:3.11-slim-bookworm
FROM ${BUILD_FROM}

# Add-ons reach microphones through PulseAudio.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libatomic1 libgomp1 pulseaudio-utils \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /app/
RUN python3 -m pip install --no-cache-dir --no-deps --requirement /app/requirements.txt

COPY ornimetrics /app/ornimetrics
RUN python3 -m compileall -q /app/ornimetrics

ENV PYTHONPATH=/app XDG_CACHE_HOME=/data/cache ORNIMETRICS_MODELS=/config/models

ARG BUILD_VERSION BUILD_ARCH
LABEL io.hass.version="${BUILD_VERSION}" io.hass.arch="${BUILD_ARCH}" io.hass.type="app"

CMD ["python3", "-m", "ornimetrics", "serve", "--data", "/config"]
