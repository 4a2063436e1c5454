# Where senders post notifications, and where /health is. Nothing answers until bergwatch.yaml has an `http` section.
apiVersion: v1
kind: Service
metadata:
  name: bergwatch-notifications # Flink makes bergwatch and bergwatch-rest
spec:
  # Flink's own labels. `app` is the FlinkDeployment's name.
  selector:
    app: bergwatch
    component: jobmanager
  ports:
    - name: notifications
      port: 8090
      targetPort: notifications
