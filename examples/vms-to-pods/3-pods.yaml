# Stock nginx as the service "web". Only the four commented parts concern Rollcall.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels:
        app: web
        # Makes each pod an instance.
        rollcall.dev/service: web
      annotations:
        # For the split.
        rollcall.dev/version: pod
    spec:
      # A rollout goes on only once every gateway has the new pod.
      readinessGates: [{conditionType: rollcall.dev/routed}]
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: web
          image: nginxinc/nginx-unprivileged:1.30.4-alpine
          command: [nginx, -e, stderr, -c, /etc/web/nginx.conf]
          ports: [{containerPort: 8080}]
          readinessProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 1}
          lifecycle:
            # An old pod serves until every gateway has let go of it.
            preStop: {sleep: {seconds: 6}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: config, mountPath: /etc/web}, {name: tmp, mountPath: /tmp}]
      volumes: [{name: config, configMap: {name: web}}, {name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  nginx.conf: |
    daemon off;
    pid /tmp/nginx.pid;
    events {}
    http {
      access_log off;
      client_body_temp_path /tmp/body;
      proxy_temp_path /tmp/proxy;
      fastcgi_temp_path /tmp/fastcgi;
      uwsgi_temp_path /tmp/uwsgi;
      scgi_temp_path /tmp/scgi;
      server {
        listen 8080;
        return 200 '{"instance": "$hostname"}\n';
      }
    }
