"""Model manifests, downloads and runtimes."""
