# Rollcall without Kubernetes. It asks for no tokens, so its ports are published on loopback only.
name: rollcall

x-health: &health
  interval: 2s
  timeout: 3s
  retries: 5
  start_period: 2m

services:
  etcd:
    image: gcr.io/etcd-development/etcd:v3.6.14
    command:
      - etcd
      - --data-dir=/data/etcd
      - --listen-client-urls=http://0.0.0.0:2379
      - --advertise-client-urls=http://etcd:2379
      - --auto-compaction-retention=5m
    volumes: [etcd:/data]
    healthcheck:
      <<: *health
      test: [CMD, etcdctl, endpoint, health]
    restart: unless-stopped

  registry:
    image: rollcall.local/registry-api:0.3.0
    build: {context: ., target: registry-api}
    pull_policy: build
    environment:
      ROLLCALL_ETCD_ENDPOINTS: http://etcd:2379
      ROLLCALL_SECURITY_OPEN: "true"
      # DNS is off unless you set this variable to the port to publish.
      ROLLCALL_DNS_PORT: ${ROLLCALL_DNS_PORT:+8600}
    ports:
      - 127.0.0.1:${ROLLCALL_API_PORT:-8761}:8761
      - 127.0.0.1:${ROLLCALL_DNS_PORT:-}:8600/udp
      - 127.0.0.1:${ROLLCALL_DNS_PORT:-}:8600/tcp
    depends_on: [etcd]
    healthcheck:
      <<: *health
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:8761/actuator/health/readiness"]
    restart: unless-stopped

  controller:
    image: rollcall.local/nginx-controller:0.3.0
    build: {context: ., target: nginx-controller}
    pull_policy: build
    environment:
      ROLLCALL_ETCD_ENDPOINTS: http://etcd:2379
      ROLLCALL_GUARD_REGISTRY_URLS: http://registry:8761
      ROLLCALL_FOLDER_GATEWAYS: http://gateway:8001
    volumes:
      - upstreams:/app/upstreams
      - ${ROLLCALL_ROUTES_DIR:-./examples/routes}:/app/routes:ro
    depends_on: [etcd]
    healthcheck:
      <<: *health
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:8762/actuator/health/readiness"]
    restart: unless-stopped

  gateway:
    image: nginxinc/nginx-unprivileged:1.30.4-alpine
    entrypoint: [sh, /etc/rollcall/gateway/gateway.sh]
    environment:
      GATEWAY_ADMIN_LISTEN: "8001"
    volumes:
      - ./helm/rollcall/gateway:/etc/rollcall/gateway:ro
      - upstreams:/etc/rollcall/upstreams:ro
    ports: ["127.0.0.1:${ROLLCALL_GATEWAY_PORT:-8000}:8000"]
    depends_on: [controller]
    healthcheck:
      <<: *health
      test: [CMD, sh, /etc/rollcall/gateway/caught-up.sh]
    restart: unless-stopped

  # Scale it with: docker compose up -d --scale demo=5
  demo:
    image: rollcall.local/demo:0.3.0
    build: {context: ., target: demo}
    pull_policy: build
    environment:
      ROLLCALL_URL: http://registry:8761
    deploy: {replicas: 2}
    # Stopped first, so that it can drain.
    depends_on:
      registry: {condition: service_healthy}
      gateway: {condition: service_healthy}
    stop_grace_period: 30s
    healthcheck:
      <<: *health
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:8080/ready"]

volumes:
  etcd:
  upstreams:
