# Model-translated from en.yaml.
configuration:
  doctor:
    name: Tout vérifier au démarrage
    description: >-
      Écrit dans le journal un rapport sans identifiants : sur le Hailo, les modèles, les caméras, les microphones, le
      broker et le disque, et sur le nombre de caméras que cette machine peut gérer. Cela retarde le démarrage,
      désactivez donc cette option ensuite.
network:
  8099/tcp: La page et l'API, avec le jeton. Ingress et l'intégration fonctionnent sans ce port.
