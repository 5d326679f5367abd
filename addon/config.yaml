name: Ornimetrics
version: 0.1.0
slug: ornimetrics
description: Names the birds at your feeder, by sight and sound, and tells you when a rat comes.
arch: [aarch64, amd64]
startup: application
timeout: 30
ingress: true
ingress_port: 8099
ingress_stream: true
panel_icon: mdi:bird
watchdog: tcp://[HOST]:[PORT:8099]
ports:
  8099/tcp: null
ports_description:
  8099/tcp: The page and the API, with the token. Ingress and the integration work without it.
homeassistant_api: true
services: [mqtt:want]
discovery: [ornimetrics]
video: true
audio: true
map:
  - type: app_config
    read_only: false
backup: cold
backup_exclude: [cache]
