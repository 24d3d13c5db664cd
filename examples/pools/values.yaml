# A public pool beside the default one, which stays inside the cluster and serves every service.
pools:
  public:
    service: {type: LoadBalancer}
