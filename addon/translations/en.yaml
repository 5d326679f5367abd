configuration:
  doctor:
    name: Check everything at start
    description: >-
      Writes a report on the Hailo, models, cameras, microphones, broker and disk to the log, without secrets.
      It delays the start, so turn it off afterwards.
network:
  8099/tcp: The page and the API, with the token. Ingress and the integration work without it.
