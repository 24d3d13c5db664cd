# Made from helm/rollcall by scripts/render-k8s. Change the chart, not this file.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: controller
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollcall-gateway
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: gateway
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollcall-registry
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: registry
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: registry

---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: rollcall-gateway
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
data:
  caught-up.sh: |
    #!/bin/sh
    # Succeeds once this gateway serves a published file that is no older than any confirmed drain.
    set -eu
    required=${GATEWAY_WORK_DIR:-/tmp/gateway}/required-generation
  
    # Asked once, so that constant changes cannot keep a gateway from ever starting. With no controller,
    # nothing is being confirmed, and the mounted file will do.
    if [ -n "${GATEWAY_CONTROLLER_URL:-}" ] && [ ! -s "$required" ]; then
      timeout 2 wget -qO "$required" "$GATEWAY_CONTROLLER_URL/generation" || true
    fi
    minimum=$(cat "$required" 2>/dev/null || true)
    serving=$(wget -qO- http://127.0.0.1:8001/status | sed 's/.*"generation":\([0-9]*\).*/\1/')
    [ "${serving:-0}" -gt 0 ] && [ "$serving" -ge "${minimum:-0}" ]
  gateway.sh: |
    #!/bin/sh
    # Runs stock nginx, and reloads it whenever the controller's file changes.
    # With the argument "check" it only tests that file.
    # docs/configuration.md lists the settings.
    set -eu
  
    : "${GATEWAY_UPSTREAMS_DIR:=/etc/rollcall/upstreams}"
    : "${GATEWAY_WORK_DIR:=/tmp/gateway}"
    : "${GATEWAY_LISTEN:=8000}"
    : "${GATEWAY_ADMIN_LISTEN:=8001}"
    : "${GATEWAY_WORKERS:=2}"
    : "${GATEWAY_SHUTDOWN_TIMEOUT:=5m}"
    : "${GATEWAY_MAX_OLD_WORKERS:=64}"
    : "${GATEWAY_ACCESS_LOG:=off}"
    : "${GATEWAY_NGINX:=nginx}"
  
    say() { echo "gateway: $*" >&2; }
  
    become_nginx() { exec "$GATEWAY_NGINX" -p "$PWD" -e stderr -c "$PWD/nginx.conf" "$@"; }
  
    accepted() { (become_nginx -t -q); }
  
    write_settings() {
      cat >main.conf <<CONF
    worker_processes $GATEWAY_WORKERS;
    worker_shutdown_timeout $GATEWAY_SHUTDOWN_TIMEOUT;
    CONF
      # Workers need the work folder, which may be closed to other users.
      if [ "$(id -u)" = 0 ]; then echo "user $(id -un) $(id -gn);" >>main.conf; fi
      echo "access_log $GATEWAY_ACCESS_LOG;" >http.conf
      echo "listen $GATEWAY_LISTEN;" >listen.conf
      echo "listen $GATEWAY_LISTEN default_server backlog=4096;" >listen-default.conf
      echo "listen $GATEWAY_ADMIN_LISTEN;" >listen-admin.conf
    }
  
    write_linger() { # milliseconds
      echo "map \"\" \$rollcall_linger_millis { default $1; }" >linger.conf
      if [ "$1" != 0 ]; then echo "keepalive_min_timeout ${1}ms;" >>linger.conf; fi
    }
  
    write_placeholder() {
      cat >rollcall.conf <<'CONF'
    map "" $rollcall_generation { default 0; }
    server {
      include listen-default.conf;
      return 503 '{"status":503,"title":"Service Unavailable","detail":"The gateway has no routes from the controller yet."}\n';
    }
    CONF
    }
  
    # Succeeds if there was a new file. It compares content, since a ConfigMap swaps links, not files.
    take_new_file() {
      for source in "$GATEWAY_UPSTREAMS_DIR/rollcall.conf" "$GATEWAY_UPSTREAMS_DIR/rollcall.conf.gz"; do
        [ -f "$source" ] || continue
        ! cmp -s "$source" taken || return 1
        cat "$source" >taken || return 1
        case $source in
          *.gz) gzip -dc <taken >next.conf ;;
          *) cp taken next.conf ;;
        esac && mv next.conf rollcall.conf
        return
      done
      return 1
    }
  
    # Each reload leaves workers behind for as long as they have open connections.
    end_oldest_workers() {
      excess=$(($(pgrep -P "$master" -f 'shutting down' | wc -l) - GATEWAY_MAX_OLD_WORKERS))
      while [ "$excess" -gt 0 ]; do
        oldest=$(pgrep -o -P "$master" -f 'shutting down') || return 0
        say "more than $GATEWAY_MAX_OLD_WORKERS old workers; ending the oldest"
        kill -TERM "$oldest" || true
        excess=$((excess - 1))
        sleep 0.02
      done
    }
  
    mkdir -p "$GATEWAY_WORK_DIR/temp"
    cp -f "$(dirname "$0")/nginx.conf" "$GATEWAY_WORK_DIR/"
    cd "$GATEWAY_WORK_DIR"
    rm -f taken required-generation
    write_settings
    write_placeholder
    write_linger 2000
    if ! accepted 2>/dev/null; then
      write_linger 0
      accepted
      say "this nginx lacks keepalive_min_timeout (1.27.4), so a reload can fail a keep-alive request"
    fi
    if [ "${1:-}" = check ]; then
      take_new_file && accepted
      exit
    fi
    if take_new_file && ! accepted; then
      say "nginx refuses the published file; answering 503 until the next one"
      write_placeholder
    fi
  
    rm -f nginx.pid
    become_nginx &
    master=$!
    stopping=false
    trap 'stopping=true' TERM INT QUIT HUP
    while ! "$stopping" && kill -0 "$master" 2>/dev/null; do
      # nginx handles signals once it has written its process id.
      if [ -s nginx.pid ] && take_new_file; then
        kill -HUP "$master" || true
        end_oldest_workers
      fi
      sleep 0.05 || true
    done
    trap '' TERM INT QUIT HUP
    kill -QUIT "$master" 2>/dev/null || true
    wait "$master"
  nginx.conf: |
    # The gateway's base configuration. gateway.sh writes the files that it includes.
    daemon off;
    error_log stderr warn;
    pid nginx.pid;
    include main.conf;
  
    events {
      worker_connections 8192;
    }
  
    http {
      include http.conf;
  
      server_tokens off;
      default_type application/problem+json;
      types {}
  
      client_body_temp_path temp/body;
      proxy_temp_path temp/proxy;
      fastcgi_temp_path temp/fastcgi;
      uwsgi_temp_path temp/uwsgi;
      scgi_temp_path temp/scgi;
  
      # nginx refuses a file with a name that does not fit a bucket.
      map_hash_bucket_size 512;
      map_hash_max_size 65536;
      server_names_hash_bucket_size 512;
      server_names_hash_max_size 16384;
      variables_hash_bucket_size 128;
  
      client_max_body_size 64m;
      client_body_buffer_size 128k;
      keepalive_requests 100000;
      underscores_in_headers on;
  
      map $http_upgrade $rollcall_connection {
        "" "";
        default upgrade;
      }
      map $http_host $rollcall_host {
        "" $server_addr;
        default $http_host;
      }
      include linger.conf;
      # Routes set these.
      map "" $rollcall_prefix { default ""; }
      map "" $rollcall_uri { default ""; }
  
      proxy_http_version 1.1;
      proxy_set_header Host $rollcall_host;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $rollcall_connection;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
      proxy_set_header X-Forwarded-Host $rollcall_host;
      proxy_set_header X-Forwarded-Proto $scheme;
      proxy_set_header X-Forwarded-Prefix $rollcall_prefix;
      # Instances would trust these from the gateway, so a caller may not send them.
      proxy_set_header Forwarded "";
      proxy_set_header X-Forwarded-Port "";
  
      proxy_buffering off;
      proxy_buffer_size 16k;
      proxy_buffers 4 16k;
      proxy_connect_timeout 1s;
      proxy_read_timeout 60s;
      # nginx never repeats a POST or PATCH that it has begun to send.
      proxy_next_upstream error timeout;
      proxy_next_upstream_timeout 10s;
  
      server {
        include listen-admin.conf;
        access_log off;
        # On a kept connection the controller would keep hearing from an old worker.
        keepalive_timeout 0;
        default_type application/json;
  
        # Anyone who may register could otherwise name this port as an instance.
        if ($http_x_forwarded_for) {
          return 403;
        }
        location = /status {
          return 200 '{"generation":$rollcall_generation,"lingerMillis":$rollcall_linger_millis}\n';
        }
        location / {
          return 404;
        }
      }
  
      include rollcall.conf;
    }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
rules:
  # Kubernetes cannot limit create to a name.
  - {apiGroups: [""], resources: [configmaps, events], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [rollcall-upstreams], verbs: [get, update]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [rollcall-controller], verbs: [get, patch]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [rollcall-controller], verbs: [get]}
  # To find the gateways, and to change an annotation that makes the kubelet refresh their file.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rollcall-controller}
subjects:
  - {kind: ServiceAccount, name: rollcall-controller}

---
apiVersion: v1
kind: Service
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
  ports:
    - {name: http, port: 8762, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: rollcall-etcd
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: etcd
    app.kubernetes.io/version: "0.1.0"
spec:
  # Members must find each other to become ready, and clients judge a member for themselves.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: etcd
  ports:
    - {name: client, port: 2379}
---
apiVersion: v1
kind: Service
metadata:
  name: rollcall-etcd-peers
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: etcd-peers
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  # Members must find each other to become ready, and clients judge a member for themselves.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: etcd
  ports:
    - {name: client, port: 2379}
---
apiVersion: v1
kind: Service
metadata:
  name: rollcall-gateway
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: gateway
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: rollcall-registry
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: registry
    app.kubernetes.io/version: "0.1.0"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: registry
  ports:
    - name: http
      port: 8761
      targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollcall-controller
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: controller
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollcall
        app.kubernetes.io/instance: "rollcall"
        app.kubernetes.io/component: controller
    spec:
      automountServiceAccountToken: true
      # Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollcall
              app.kubernetes.io/instance: "rollcall"
              app.kubernetes.io/component: controller
      serviceAccountName: rollcall-controller
      containers:
        - name: controller
          image: rollcall.local/nginx-controller:0.1.0
          imagePullPolicy: IfNotPresent
          resources: {"limits":{"memory":"768Mi"},"requests":{"cpu":"100m","memory":"256Mi"}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          ports:
            - {name: http, containerPort: 8762}
          env:
            - {name: ROLLCALL_ETCD_ENDPOINTS, value: "http://rollcall-etcd:2379"}
            - {name: ROLLCALL_CONTROLLER_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: ROLLCALL_KUBERNETES_ENABLED, value: "true"}
            - {name: ROLLCALL_KUBERNETES_CONFIG_MAP, value: rollcall-upstreams}
            - {name: ROLLCALL_KUBERNETES_DEPLOYMENT, value: rollcall-controller}
            - name: ROLLCALL_KUBERNETES_GATEWAY_SELECTOR
              value: app.kubernetes.io/name=rollcall,app.kubernetes.io/instance=rollcall,app.kubernetes.io/component=gateway
            - {name: ROLLCALL_GATEWAY_DOMAIN, value: "localhost"}
            - name: ROLLCALL_GUARD_REGISTRY_URLS
              value: "http://rollcall-registry:8761"
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: HTTP}
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: HTTP}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http, scheme: HTTP}
            periodSeconds: 2
            timeoutSeconds: 3
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}

---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollcall-gateway
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: gateway
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollcall
        app.kubernetes.io/instance: "rollcall"
        app.kubernetes.io/component: gateway
      annotations:
        rollcall.dev/base-checksum: bb8d5fc284263044e9827d90ae1e489d33b901dd867f6bc372aa084896244ab1
    spec:
      automountServiceAccountToken: false
      # Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
        runAsGroup: 101
        fsGroup: 101
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollcall
              app.kubernetes.io/instance: "rollcall"
              app.kubernetes.io/component: gateway
      terminationGracePeriodSeconds: 70
      containers:
        - name: nginx
          image: nginxinc/nginx-unprivileged:1.30-alpine
          imagePullPolicy: IfNotPresent
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"64Mi"}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          command: [sh, /etc/rollcall/gateway/gateway.sh]
          ports:
            - {name: http, containerPort: 8000}
            - {name: admin, containerPort: 8001}
          env:
            - {name: GATEWAY_CONTROLLER_URL, value: "http://rollcall-controller:8762"}
          startupProbe:
            exec: {command: [sh, /etc/rollcall/gateway/caught-up.sh]}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          livenessProbe:
            httpGet: {path: /status, port: admin}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /status, port: admin}
            periodSeconds: 2
            timeoutSeconds: 3
          lifecycle:
            # Kubernetes does not say when every node has taken this pod out of the Service.
            preStop: {exec: {command: [sleep, "5"]}}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: base, mountPath: /etc/rollcall/gateway, readOnly: true}
            - {name: upstreams, mountPath: /etc/rollcall/upstreams, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: base, configMap: {name: rollcall-gateway}}
        # The controller creates it and Helm does not, so that an upgrade cannot reset it.
        - {name: upstreams, configMap: {name: rollcall-upstreams, optional: true}}

---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollcall-registry
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: registry
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: registry
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollcall
        app.kubernetes.io/instance: "rollcall"
        app.kubernetes.io/component: registry
    spec:
      automountServiceAccountToken: false
      # Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollcall
              app.kubernetes.io/instance: "rollcall"
              app.kubernetes.io/component: registry
      containers:
        - name: registry
          image: rollcall.local/registry-api:0.1.0
          imagePullPolicy: IfNotPresent
          resources: {"limits":{"memory":"768Mi"},"requests":{"cpu":"100m","memory":"256Mi"}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          ports:
            - {name: http, containerPort: 8761}
          env:
            - {name: ROLLCALL_ETCD_ENDPOINTS, value: "http://rollcall-etcd:2379"}
            - {name: ROLLCALL_SECURITY_TOKENS, value: /etc/rollcall/tokens}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: HTTP}
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http, scheme: HTTP}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http, scheme: HTTP}
            periodSeconds: 2
            timeoutSeconds: 3
          lifecycle:
            # Kubernetes does not say when every node has taken this pod out of the Service.
            preStop: {exec: {command: [sleep, "3"]}}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: tokens, mountPath: /etc/rollcall/tokens, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: tokens, secret: {secretName: "rollcall-tokens"}}

---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rollcall-etcd
  labels:
    app.kubernetes.io/name: rollcall
    app.kubernetes.io/instance: "rollcall"
    app.kubernetes.io/component: etcd
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 1
  serviceName: rollcall-etcd-peers
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: rollcall
      app.kubernetes.io/instance: "rollcall"
      app.kubernetes.io/component: etcd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollcall
        app.kubernetes.io/instance: "rollcall"
        app.kubernetes.io/component: etcd
    spec:
      automountServiceAccountToken: false
      # Kubernetes would set ROLLCALL_* variables for the Services, which Spring reads as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollcall
              app.kubernetes.io/instance: "rollcall"
              app.kubernetes.io/component: etcd
      containers:
        - name: etcd
          image: gcr.io/etcd-development/etcd:v3.6.14
          imagePullPolicy: IfNotPresent
          resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"128Mi"}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          command:
            - etcd
            - --name=$(POD_NAME)
            - --data-dir=/data/etcd
            - --listen-client-urls=http://0.0.0.0:2379
            - --listen-peer-urls=http://0.0.0.0:2380
            - --advertise-client-urls=http://$(POD_NAME).rollcall-etcd-peers:2379
            - --initial-advertise-peer-urls=http://$(POD_NAME).rollcall-etcd-peers:2380
            - --initial-cluster=rollcall-etcd-0=http://rollcall-etcd-0.rollcall-etcd-peers:2380
            - --auto-compaction-retention=5m
            # A member that returns must not unseat a sound leader.
            - --pre-vote=true
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports:
            - {name: client, containerPort: 2379}
            - {name: peer, containerPort: 2380}
          livenessProbe:
            tcpSocket: {port: client}
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health, port: client}
            periodSeconds: 2
            timeoutSeconds: 3
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: "4Gi"}
