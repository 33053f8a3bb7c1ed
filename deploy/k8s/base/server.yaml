apiVersion: apps/v1
kind: Deployment
metadata:
  name: loeve
spec:
  replicas: 1
  strategy: {type: Recreate} # one process uses the volume at a time
  selector:
    matchLabels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: api}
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
            - {name: LOEVE_KEYS_FILE, value: /keys/keys}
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
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            - {name: data, mountPath: /data}
      volumes:
        - name: keys
          secret: {secretName: loeve-keys, defaultMode: 288}
        - name: scratch
          emptyDir: {}
        - name: data
          persistentVolumeClaim: {claimName: loeve-data}
---
apiVersion: v1
kind: Service
metadata:
  name: loeve
spec:
  selector: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 80, targetPort: http}
