spring:
  application.name: policy-service
  main.banner-mode: "off"
rollcall.url: http://localhost:8761
