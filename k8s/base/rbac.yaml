apiVersion: v1
kind: ServiceAccount
metadata:
  name: bergwatch
---
# What Flink needs; bergwatch itself never calls Kubernetes.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: bergwatch
rules:
  # The JobManager starts and ends its TaskManagers,
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  # and makes its own Deployment their owner.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    verbs: [update]
  # High availability keeps the leader and the newest checkpoint's address in ConfigMaps.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: bergwatch
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: bergwatch
subjects:
  - kind: ServiceAccount
    name: bergwatch
