apiVersion: apps/v1
kind: Deployment
metadata:
  name: bridle
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: bridle
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: bridle
    spec:
      # The pause before stopping, bridle.timeouts.drain, the last spans, and some slack.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      # Service links would add variables such as BRIDLE_PORT, which read as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: bridle
      containers:
        - name: bridle
          image: bridle
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: bridle-settings
            - secretRef:
                name: bridle-secrets
          startupProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              # The Service stops sending connections here before the server begins to drain.
              exec:
                command: [sleep, "5"]
          # The agents' commands run in this container, and count against its limits.
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi, ephemeral-storage: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: workspace, mountPath: /workspace}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: workspace
          persistentVolumeClaim:
            claimName: bridle-workspace
        - name: data
          emptyDir: {}
        - name: tmp
          emptyDir: {}
---
# Any replica serves any session, so no affinity is needed.
apiVersion: v1
kind: Service
metadata:
  name: bridle
spec:
  selector:
    app.kubernetes.io/name: bridle
  ports:
    - {name: http, port: 8080, targetPort: http}
---
# A run may go on in another replica, which must see the same files.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bridle-workspace
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bridle
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: bridle
