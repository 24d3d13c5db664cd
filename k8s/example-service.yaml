# A service that finds the registry through cluster DNS, signs in with its ServiceAccount and
# registers its pod's address.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: policy-service
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: policy-service}
  template:
    metadata:
      labels: {app: policy-service}
    spec:
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: policy-service
          image: rollcall.local/demo:0.3.0
          env:
            # From another namespace: http://rollcall-registry.NAMESPACE.svc:8761
            - {name: ROLLCALL_URL, value: "http://rollcall-registry:8761"}
            - {name: ROLLCALL_INSTANCE_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: ROLLCALL_INSTANCE_ID, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: ROLLCALL_TOKEN_FILE, value: /var/run/rollcall/token}
          volumeMounts:
            - {name: rollcall, mountPath: /var/run/rollcall}
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
            periodSeconds: 1
          resources:
            requests: {cpu: 20m, memory: 128Mi}
            limits: {memory: 384Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      volumes:
        - name: rollcall
          projected:
            sources:
              - serviceAccountToken: {audience: rollcall, path: token}
