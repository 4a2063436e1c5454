# Copy this folder and change the image, the bucket and bergwatch.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bergwatch
resources:
  - ../../base
images:
  - name: bergwatch
    newName: registry.example.com/data/bergwatch
    newTag: 0.1.0
configMapGenerator:
  - name: bergwatch-config
    behavior: replace
    files:
      - bergwatch.yaml
patches:
  - path: flinkdeployment.yaml
