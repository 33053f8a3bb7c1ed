apiVersion: apps/v1
kind: Deployment
metadata:
  name: loeve-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # their variables would begin with LOEVE_
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: loeve
          image: loeve
          envFrom:
            - configMapRef: {name: loeve}
          env:
            - {name: LOEVE_ROLE, value: worker}
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: loeve-nats, key: password}}
            - name: LOEVE_NATS_URL
              value: nats://loeve:$(NATS_PASSWORD)@nats-0.nats,nats://loeve:$(NATS_PASSWORD)@nats-1.nats,nats://loeve:$(NATS_PASSWORD)@nats-2.nats
            - {name: GOMAXPROCS, value: "2"} # the CPU request, or it takes jobs for every core of the node
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi} # the server reads this, and admits work to fit
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
