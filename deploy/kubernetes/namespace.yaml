apiVersion: v1
kind: Namespace
metadata:
  name: bridle
  labels:
    pod-security.kubernetes.io/enforce: restricted
