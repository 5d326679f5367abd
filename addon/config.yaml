name: Ornimetrics
version: 0.2.0
slug: ornimetrics
description: Names the birds at your feeder, by sight and sound, and tells you when a rat comes.
arch: [aarch64, amd64]
startup: application
timeout: 30
ingress: true
ingress_port: 8099
ingress_stream: true
panel_icon: mdi:bird
# The Supervisor asks from the address that ingress uses, so it needs no token.
watchdog: http://[HOST]:[PORT:8099]/api/v1/info
ports:
  8099/tcp: null
homeassistant_api: true # for the home's place and time zone
services: [mqtt:want]
discovery: [ornimetrics]
devices: [/dev/hailo0]
video: true
audio: true
map:
  - type: app_config
    read_only: false
  - type: media # for cameras that upload to a folder
    read_only: true
  - type: share
    read_only: true
backup: hot # so that alerts go on
backup_pre: ornimetrics backup-step pre --data /config
backup_post: ornimetrics backup-step post --data /config
# A stopped add-on gets neither step, so what is left must be a whole station. Protected clips have a second name.
backup_exclude:
  - "*.mp4"
  - "*.partial*"
  - backup.hold
  - cache
  - import
  - journal-copy.db
  - journal.db-shm
  - outbox.json
  - pushed
  - upload
options:
  doctor: false
schema:
  doctor: bool
