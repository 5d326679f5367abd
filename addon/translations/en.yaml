configuration:
  doctor:
    name: Check everything at start
    description: >-
      Writes a report to the log, without secrets: on the Hailo, models, cameras, microphones, broker and disk, and on
      how many cameras this machine can carry. It delays the start, so turn it off afterwards.
network:
  8099/tcp: The page and the API, with the token. Ingress and the integration work without it.
