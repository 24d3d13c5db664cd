# This file is the reference for every value. values-ha.yaml adds what production needs, and
# values-openshift.yaml leaves out the user ids.

# For every object and pod.
commonLabels: {}

# For all images.
imagePullPolicy: IfNotPresent
imagePullSecrets: []

auth:
  # Ask for tokens on the registry's API.
  enabled: true
  # A Secret of your own, laid out as docs/security.md says. Without one, the chart makes
  # RELEASE-tokens, and the first registry pod puts tokens in it.
  existingSecret: ""

# The namespaces besides Rollcall's own that may use it, and what each may claim: see docs/teams.md.
#   team-a: [web, "web-*"]
#   team-b: {services: [shop], hosts: [shop.example.com], paths: [/api/shop], pools: [default, public], auth: [login]}
teams: {}

registry:
  replicas: 2
  image:
    repository: rollcall.local/registry-api
    # The chart's version if empty.
    tag: ""
    # Such as sha256:…, which then decides.
    digest: ""
  service:
    # NodePort or LoadBalancer lets machines outside the cluster register.
    type: ClusterIP
    port: 8761
    # Chosen by Kubernetes if 0.
    nodePort: 0
    # The Services of the gateway and of DNS take the rest too. Kubernetes' defaults if empty.
    annotations: {}
    externalTrafficPolicy: ""
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    ipFamilyPolicy: ""
    ipFamilies: []
  ingress:
    # An Ingress for the API and the dashboard. docs/kubernetes.md says what it must allow.
    enabled: false
    className: ""
    hosts: []
    # As in an Ingress, such as [{secretName: rollcall-tls, hosts: [rollcall.example.com]}].
    tls: []
    annotations: {}
  # The networks that instances may be in, as CIDR. Empty allows all but those always refused.
  allowedNetworks: []
  # The Eureka server to copy instances to and from during a move, such as http://eureka:8761/eureka.
  eurekaBridgeUrl: ""
  tls:
    # A kubernetes.io/tls Secret. With it the registry speaks only HTTPS. The demo needs ca.crt in it.
    secretName: ""
  # Every workload takes the rest. env adds or replaces variables, such as the settings in
  # docs/configuration.md.
  env: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 768Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # The pods spread over nodes where they can, if empty. A missing labelSelector is filled in.
  topologySpreadConstraints: []
  priorityClassName: ""
  # For the Deployment or StatefulSet itself.
  annotations: {}
  podAnnotations: {}
  podLabels: {}
  # Besides those for all images.
  imagePullSecrets: []
  # Helm merges yours into these two. Set a field to null to leave it out.
  podSecurityContext: &pod
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  securityContext: &container
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []
  extraInitContainers: []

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
    externalTrafficPolicy: ""
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    ipFamilyPolicy: ""
    ipFamilies: []

controller:
  # One leads and the others stand by. Each keeps instances whose heartbeats cannot get through.
  replicas: 2
  image:
    repository: rollcall.local/nginx-controller
    tag: ""
    digest: ""
  # The registry as instances reach it, if that is not its Service: an outside load balancer, say.
  registryUrls: []
  # Give each registered service a Kubernetes Service of its name, which leads to the gateway.
  exportServices: false
  # Give a pod with no zone its node's. That takes a ClusterRole to list nodes.
  nodeZones: true
  env: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 768Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  priorityClassName: ""
  annotations: {}
  podAnnotations: {}
  podLabels: {}
  imagePullSecrets: []
  podSecurityContext: *pod
  securityContext: *container
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []
  extraInitContainers: []

guard:
  # How long to keep instances that fall silent together and still answer. 0 turns that off.
  maxHold: 15m

gateway:
  replicas: 2
  image:
    repository: nginxinc/nginx-unprivileged
    tag: 1.30.4-alpine
    digest: ""
  service:
    type: ClusterIP
    port: 80
    nodePort: 0
    annotations: {}
    externalTrafficPolicy: ""
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    ipFamilyPolicy: ""
    ipFamilies: []
  autoscaling:
    # A HorizontalPodAutoscaler in place of replicas. It needs the cluster's metrics server.
    enabled: false
    minReplicas: 2
    maxReplicas: 10
    # As a share of resources.requests.cpu, so set that to what one pod should use.
    targetCPUUtilizationPercentage: 70
    # As in a HorizontalPodAutoscaler.
    behavior: {}
  # The host SERVICE.domain leads to that service.
  domain: localhost
  # Route every registered service by its name. If false, only ServiceRoutes are exposed. Unset, it is
  # true, but a Service of type LoadBalancer must choose.
  automaticRoutes: null
  # Verify the certificates of https instances, unless their service's defaults say otherwise.
  verifyTls: true
  # A Secret with ca.crt: the authorities to verify them by, besides the image's own.
  caSecret: ""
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
  # Your own nginx lines, by a name for each piece. examples/gateway has some. A change rolls the
  # gateways. They are kept in the pods' annotations, which hold 256 KiB in all.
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
  topologySpreadConstraints: []
  priorityClassName: ""
  annotations: {}
  podAnnotations: {}
  podLabels: {}
  imagePullSecrets: []
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 101
    runAsGroup: 101
    fsGroup: 101
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  securityContext: *container
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []
  extraInitContainers: []

# More pools of gateways, by name: see docs/pools.md. Each takes every value of gateway, and services.
#   public: {service: {type: LoadBalancer}, services: [shop, "web-*"]}
pools: {}

# Other sites that stand in for this one, and this one for them: see docs/sites.md.
sites:
  # A Secret with ca.crt, tls.crt and tls.key, by which the sites know each other.
  tlsSecret: ""
  # The services that peers may call: names, or prefixes such as web-*.
  exports: []
  # The other sites, by name.
  #   west: {url: "https://west.example.com:8444", services: [pay, "web-*"], priority: 0}
  peers: {}
  # RELEASE-sites, by which peers reach the gateways. It exists if there are exports.
  service:
    type: ClusterIP
    port: 8444
    nodePort: 0
    annotations: {}
    externalTrafficPolicy: ""
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    ipFamilyPolicy: ""
    ipFamilies: []

etcd:
  # 1 or 3. It cannot change after the install.
  members: 1
  # Encrypt, and refuse whoever lacks Rollcall's certificate. If false, whoever reaches etcd can write it.
  tls: true
  # A Secret of your own with that certificate, laid out as docs/security.md says. Without one, the chart
  # makes RELEASE-etcd-tls, and the first registry pod fills it.
  existingSecret: ""
  image:
    repository: gcr.io/etcd-development/etcd
    tag: v3.6.14
    digest: ""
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
  topologySpreadConstraints: []
  priorityClassName: ""
  annotations: {}
  podAnnotations: {}
  podLabels: {}
  imagePullSecrets: []
  podSecurityContext: *pod
  securityContext: *container
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []
  extraInitContainers: []

demo:
  # Run policy-service, which answers with its instance id.
  enabled: false
  replicas: 3
  image:
    repository: rollcall.local/demo
    tag: ""
    digest: ""
  env: []
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 384Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  priorityClassName: ""
  annotations: {}
  podAnnotations: {}
  podLabels: {}
  imagePullSecrets: []
  podSecurityContext: *pod
  securityContext: *container
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []
  extraInitContainers: []

networkPolicy:
  # Let only Rollcall reach etcd and the gateway's admin port.
  enabled: true

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alertRules: false
  # A ConfigMap with the label that Grafana's dashboard sidecar looks for.
  grafanaDashboard: false
  # Labels by which your Prometheus selects these objects.
  labels: {}
