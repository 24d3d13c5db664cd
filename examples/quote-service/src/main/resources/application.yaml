spring:
  application.name: quote-service
  main.banner-mode: "off"
rollcall.url: http://localhost:8761
