spring:
  datasource:
    url: jdbc:postgresql://localhost/shop
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate

cordon:
  queues:
    mail.concurrency: 2
  kinds:
    confirm:
      queue: mail
      backoff.first: 10s

management:
  endpoints.web.exposure.include: health, metrics, cordon
  endpoint.health.show-components: always
