# API replicas and workers on three NATS servers. Any pod may be killed at any time.
# It needs the Secrets loeve-keys and loeve-nats: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: loeve
resources: [../base, worker.yaml, nats.yaml, scaling.yaml, network.yaml]
patches:
  - path: api.yaml
  - patch: '{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "loeve-data"}, "$patch": "delete"}'
images:
  - {name: loeve, newName: loeve, newTag: latest} # point this at your registry
configMapGenerator:
  - name: loeve
    behavior: merge
    literals:
      - LOEVE_NATS_CAPACITY=64GiB
  - name: nats
    files: [nats.conf]
