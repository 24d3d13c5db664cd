# This file is the reference for every value. values-ha.yaml adds what production needs.

# For all images.
imagePullPolicy: IfNotPresent
imagePullSecrets: []

auth:
  # Ask for tokens on the registry's API.
  enabled: true
  # A Secret of your own, laid out as docs/security.md says. Without one, the chart makes
  # RELEASE-tokens and keeps it across upgrades.
  existingSecret: ""

# The namespaces besides Rollcall's own that may use it, and what each may claim: see docs/teams.md.
#   team-a: [web, "web-*"]
#   team-b: {services: [shop], hosts: [shop.example.com], paths: [/api/shop]}
teams: {}

registry:
  replicas: 2
  image:
    repository: rollcall.local/registry-api
    # The chart's version if empty.
    tag: ""
  service:
    # NodePort or LoadBalancer lets machines outside the cluster register.
    type: ClusterIP
    port: 8761
    # Chosen by Kubernetes if 0.
    nodePort: 0
    annotations: {}
  # The networks that instances may be in, as CIDR. Empty allows all but those always refused.
  allowedNetworks: []
  # The Eureka server to copy instances to and from during a move, such as http://eureka:8761/eureka.
  eurekaBridgeUrl: ""
  tls:
    # A kubernetes.io/tls Secret. With it the registry speaks only HTTPS. The demo needs ca.crt in it.
    secretName: ""
  # Every part takes these five. env adds variables, such as the settings in docs/configuration.md.
  env: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 768Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

dns:
  # Answer DNS in the registry, behind the Service RELEASE-dns. It asks for no token: see docs/dns.md.
  enabled: false
  zone: rollcall.internal
  # In seconds.
  ttl: 0
  service:
    type: ClusterIP
    # A fixed address, for CoreDNS to forward to. Chosen by Kubernetes if empty.
    clusterIP: ""
    annotations: {}

controller:
  # One leads and the others stand by. Each keeps instances whose heartbeats cannot get through.
  replicas: 2
  image:
    repository: rollcall.local/nginx-controller
    tag: ""
  # The registry as instances reach it, if that is not its Service: an outside load balancer, say.
  registryUrls: []
  # Give each registered service a Kubernetes Service of its name, which leads to the gateway.
  exportServices: false
  env: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 768Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

guard:
  # How long to keep instances that fall silent together and still answer. 0 turns that off.
  maxHold: 15m

gateway:
  replicas: 2
  image:
    repository: nginxinc/nginx-unprivileged
    tag: 1.30-alpine
  service:
    type: ClusterIP
    port: 80
    nodePort: 0
    annotations: {}
  # The host SERVICE.domain leads to that service.
  domain: localhost
  # Route every registered service by its name. If false, only ServiceRoutes are exposed.
  automaticRoutes: true
  tls:
    # A kubernetes.io/tls Secret. With it the gateway also listens for HTTPS.
    secretName: ""
    # More such Secrets, by the host that each is for, such as {"*.example.com": wildcard-tls}.
    hosts: {}
    port: 443
  # The load balancers whose X-Forwarded-* headers and PROXY protocol are believed, as CIDR.
  trustedProxies: []
  # Require the PROXY protocol on the HTTP and HTTPS ports.
  proxyProtocol: false
  # Your own nginx lines, by a name for each piece. examples/gateway has some.
  extra:
    http: {}
    server: {}
  # Such as "/dev/stdout json". Off if empty.
  accessLog: ""
  # Count requests by service and version, in the controller's metrics.
  trafficMetrics: true
  env: []
  resources:
    requests: {cpu: 100m, memory: 64Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

etcd:
  # 1 or 3. It cannot change after the install.
  members: 1
  image:
    repository: gcr.io/etcd-development/etcd
    tag: v3.6.14
  storage:
    size: 4Gi
    # The cluster's default if empty.
    className: ""
  external:
    # URLs of an etcd of your own, one for each member. With them the chart runs no etcd.
    endpoints: []
    # A Secret with ca.crt, the authority that signed etcd's certificate.
    caSecret: ""
    # A kubernetes.io/tls Secret with a client certificate.
    clientCertSecret: ""
    # A Secret with username and password.
    credentialsSecret: ""
  env: []
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

demo:
  # Run policy-service, which answers with its instance id.
  enabled: false
  replicas: 3
  image:
    repository: rollcall.local/demo
    tag: ""
  env: []
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 384Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

networkPolicy:
  # Let only Rollcall reach etcd and the gateway's admin port. The chart's etcd has no other guard.
  enabled: false

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alertRules: false
  # A ConfigMap with the label that Grafana's dashboard sidecar looks for.
  grafanaDashboard: false
  # Labels by which your Prometheus selects these objects.
  labels: {}
