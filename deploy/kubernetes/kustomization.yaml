# Three replicas of Bridle on PostgreSQL. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bridle
resources:
  - namespace.yaml
  - bridle.yaml
  - postgres.yaml

# Gives agents bash, on clusters that meet the needs in sandbox/kustomization.yaml.
# components:
#   - sandbox

images:
  - name: bridle
    newName: registry.example.com/bridle # Where you pushed the image.
    newTag: 0.1.0

# A change to either makes a new name, and so a rolling restart.
configMapGenerator:
  - name: bridle-settings
    envs: [settings.env]
secretGenerator:
  - name: bridle-secrets
    envs: [secrets.env] # Copy secrets.env.example and fill it in.
  - name: postgres-secrets
    envs: [secrets.env]
    options:
      disableNameSuffixHash: true # A new token is no reason to restart the database.
