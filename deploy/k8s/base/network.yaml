# Nothing goes in or out but what a policy allows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# Label the namespaces of your ingress controller, clients and Prometheus with loeve-client=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: loeve-clients
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: loeve}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {loeve-client: "true"}
      ports:
        - {port: http}
