apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: loeve-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
