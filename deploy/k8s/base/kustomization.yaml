# One server with its data on a volume. It needs the Secret loeve-keys: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: loeve
resources: [namespace.yaml, server.yaml, volume.yaml, network.yaml]
images:
  - {name: loeve, newName: loeve, newTag: latest} # point this at your registry
configMapGenerator:
  - name: loeve
    literals:
      - LOEVE_RETENTION=720h
      - LOEVE_RATE_LIMIT=200
      - LOEVE_STORAGE_QUOTA=10GiB
