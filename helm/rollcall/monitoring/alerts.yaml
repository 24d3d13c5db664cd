# Prometheus alert rules. docs/on-call.md says what to do about each.
groups:
  - name: rollcall
    rules:
      - alert: RollcallStale
        expr: rollcall_catalog_stale == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach etcd. Drains are not confirmed."
      - alert: RollcallNoController
        expr: rollcall_controllers == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No controller is running, so changes do not reach the gateways.
      - alert: RollcallNoLeader
        expr: rollcall_controllers_leading == 0 and rollcall_controllers > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Controllers run but none leads, so changes do not reach the gateways.
      - alert: RollcallInstancesKept
        expr: max by (cause) (rollcall_instances_kept) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} instances are kept without heartbeats. The cause: {{ $labels.cause }}."
      - alert: RollcallRegistryDown
        expr: rollcall_guard_active == 1 and on (job, instance) rate(rollcall_guard_canary_failures_total[1m]) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Heartbeats do not get through the registry, so instances are kept while they answer.
      - alert: RollcallReaperStopped
        expr: rollcall_reaper_working == 0 and rollcall_catalog_stale == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No process is the reaper, or it cannot write to etcd, so dead instances do not leave.
      - alert: RollcallGatewayLagging
        expr: rollcall_gateway_lag_seconds > 10 or rollcall_gateways_unreachable > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A gateway of the pool {{ $labels.pool }} has not loaded the current routes, so drains are not confirmed."
      - alert: RollcallPoolUnattended
        expr: rollcall_pools_unattended > 0 and rollcall_controllers_leading == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: An installation on this etcd has no leading controller, so its pools hold up drains.
      - alert: RollcallPublishFailing
        expr: rate(rollcall_publication_failures_total[1m]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The controller cannot publish the file of the pool {{ $labels.pool }}."
      - alert: RollcallMassRemoval
        expr: rollcall_instances < 0.5 * max_over_time(rollcall_instances[5m]) and max_over_time(rollcall_instances[5m]) >= 10
        labels: {severity: warning}
        annotations:
          summary: More than half of all instances left within five minutes.
      - alert: RollcallRouteProblem
        expr: rollcall_route_problems > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A declared route is invalid or in conflict.
      - alert: RollcallInstanceRefused
        expr: rollcall_declared_refused > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A pod or a static instance is refused.
      - alert: RollcallNoInstance
        expr: max by (service) (rollcall_service_routable_instances) == 0 unless on (service) rollcall_peer_serving
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} has no routable instance."
      - alert: RollcallInstanceEjected
        expr: max by (service) (max_over_time(rollcall_service_ejected_instances[1m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Instances of {{ $labels.service }} keep being ejected."
      - alert: RollcallErrorShare
        expr: >-
          sum by (service, version) (rate(rollcall_gateway_requests_total{service!="",code=~"5.."}[5m]))
          / (sum by (service, version) (rate(rollcall_gateway_requests_total[5m])) > 0.1) > 0.05
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.service }} {{ $labels.version }} fail."
      - alert: RollcallGatewayFileLeftOut
        expr: rollcall_gateway_files_left_out > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A gateway cannot use one of the extra files or certificates.
      - alert: RollcallCanaryFailed
        expr: max by (service) (rollcall_canary_state{state="failed"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "A new version of {{ $labels.service }} has failed its trial."
      - alert: RollcallCanaryStalled
        expr: max by (service) (max_over_time(rollcall_canary_state{state="running"}[1m])) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "A new version of {{ $labels.service }} has been on trial for an hour."
      - alert: RollcallServedByPeer
        expr: max by (service, peer) (rollcall_peer_serving) and on (service) rollcall_service_routable_instances == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has no routable instance here, and is served by {{ $labels.peer }}."
      - alert: RollcallPeerUnreachable
        expr: max by (peer) (rollcall_peer_reachable) == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The peer {{ $labels.peer }} cannot stand in."
