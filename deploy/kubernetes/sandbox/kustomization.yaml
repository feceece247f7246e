# What bubblewrap needs in a pod. It takes Kubernetes 1.33 or later, and a workspace volume that supports ID-mapped
# mounts, which NFS does not. The pod gains no capability, and its users are unprivileged on the node.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: bridle
      spec:
        template:
          spec:
            hostUsers: false
            containers:
              - name: bridle
                securityContext:
                  procMount: Unmasked
                  seccompProfile:
                    type: Unconfined
                  appArmorProfile:
                    type: Unconfined
  # No stricter Pod Security level admits an unconfined profile.
  - patch: |-
      apiVersion: v1
      kind: Namespace
      metadata:
        name: bridle
        labels:
          pod-security.kubernetes.io/enforce: privileged
