# Model-translated from en.yaml.
configuration:
  doctor:
    name: Beim Start alles prüfen
    description: >-
      Schreibt einen Bericht ohne Zugangsdaten ins Protokoll: zu Hailo, Modellen, Kameras, Mikrofonen, Broker und
      Speicherplatz und dazu, wie viele Kameras dieses Gerät schafft. Das verzögert den Start, schalte es also danach
      wieder aus.
network:
  8099/tcp: Die Seite und die API, mit dem Token. Ingress und die Integration funktionieren auch ohne diesen Port.
