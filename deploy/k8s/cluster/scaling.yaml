apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: loeve
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: loeve}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
---
# A worker with a backlog is at full CPU, so CPU stands for the queue's depth with no metrics adapter.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: loeve-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: loeve-worker}
  minReplicas: 2
  maxReplicas: 50
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 600} # a job that is interrupted starts over
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: loeve
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: api}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: loeve-worker
spec:
  maxUnavailable: 25%
  selector:
    matchLabels: {app.kubernetes.io/name: loeve, app.kubernetes.io/component: worker}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1 # two of three are a quorum
  selector:
    matchLabels: {app.kubernetes.io/name: nats}
