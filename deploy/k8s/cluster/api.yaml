# Turns the base's lone server into stateless API replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: loeve
spec:
  replicas: null # the autoscaler decides
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: api}
      containers:
        - name: loeve
          env:
            - {name: LOEVE_ROLE, value: api}
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: loeve-nats, key: password}}
            - name: LOEVE_NATS_URL
              value: nats://loeve:$(NATS_PASSWORD)@nats-0.nats,nats://loeve:$(NATS_PASSWORD)@nats-1.nats,nats://loeve:$(NATS_PASSWORD)@nats-2.nats
          resources:
            requests: {cpu: 500m}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # until the Service sends it no more requests
          volumeMounts:
            - {mountPath: /data, $patch: delete}
      volumes:
        - {name: data, $patch: delete}
