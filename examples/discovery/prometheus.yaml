# Scrapes every instance, also one that gets no traffic. Add &service=NAME to the URL for only some.
scrape_configs:
  - job_name: rollcall
    metrics_path: /actuator/prometheus
    http_sd_configs:
      - url: http://localhost:8761/v1/prometheus/targets?status=any
        refresh_interval: 10s
        # A token with the scope "read"; leave this out if the registry asks for none. Prometheus 2.42 needs the type spelled out.
        authorization: {type: Bearer, credentials_file: /etc/prometheus/rollcall-token}
    relabel_configs:
      - {source_labels: [__meta_rollcall_protocol], regex: http, action: keep}
      - {source_labels: [__meta_rollcall_scheme], target_label: __scheme__}
      - {source_labels: [__meta_rollcall_service], target_label: service}
      - {source_labels: [__meta_rollcall_id], target_label: instance}
      - {source_labels: [__meta_rollcall_version], target_label: version}
