# Where a FlinkDeployment names other things. Kustomize knows this only of the built-in kinds.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/podTemplate/spec/volumes/configMap/name
  - kind: Secret
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/podTemplate/spec/volumes/secret/secretName
  - kind: ServiceAccount
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/serviceAccount
  - kind: FlinkDeployment
    fieldSpecs:
      - kind: Service
        path: spec/selector/app
images:
  - kind: FlinkDeployment
    path: spec/image
