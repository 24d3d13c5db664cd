apiVersion: v2
name: rollcall
description: A service registry on etcd, with an nginx gateway that follows it within about a second
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.27.0-0"
