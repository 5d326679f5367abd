# Model-translated from en.yaml.
configuration:
  doctor:
    name: Alles controleren bij het starten
    description: >-
      Schrijft een rapport zonder inloggegevens naar het logboek: over de Hailo, modellen, camera's, microfoons, broker
      en schijf, en over hoeveel camera's dit apparaat aankan. Dit vertraagt het starten, dus zet het daarna weer uit.
network:
  8099/tcp: De pagina en de API, met het token. Ingress en de integratie werken ook zonder deze poort.
