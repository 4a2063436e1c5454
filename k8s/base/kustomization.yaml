apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - flinkdeployment.yaml
  - rbac.yaml
  - service.yaml
# The ConfigMap's name ends in a hash of the file, so an edit changes the FlinkDeployment,
# and the operator restarts the job from its last checkpoint.
configMapGenerator:
  - name: bergwatch-config
    files:
      - bergwatch.yaml
configurations:
  - references.yaml
