# Three nodes on PostgreSQL. First push the image, and make the secret:
#   kubectl create secret generic cadastre \
#     --from-literal=store=postgresql://USER:PASSWORD@HOST/DATABASE \
#     --from-literal=admin-secret="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cadastre
spec:
  replicas: 3
  selector:
    matchLabels: { app: cadastre }
  template:
    metadata:
      labels: { app: cadastre }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: cadastre
          image: cadastre:0.1.0
          env:
            - name: CADASTRE_STORE
              valueFrom:
                secretKeyRef: { name: cadastre, key: store }
            - { name: CADASTRE_ADMIN_SECRET_FILE, value: /secrets/admin-secret }
            - { name: CADASTRE_LOG_FORMAT, value: json }
            - { name: CADASTRE_THREADS, value: "2" }
          ports:
            - { name: http, containerPort: 8081 }
          # A node answers only once it has replayed the store. After that it stays in the service
          # even if the store is down, because it still serves the schemas that it knows.
          startupProbe:
            httpGet: { path: /cadastre/health/ready, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /cadastre/health/live, port: http }
          livenessProbe:
            httpGet: { path: /cadastre/health/live, port: http }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: cadastre, defaultMode: 0440 }
---
apiVersion: v1
kind: Service
metadata:
  name: cadastre
spec:
  selector: { app: cadastre }
  ports:
    - { name: http, port: 8081, targetPort: http }
