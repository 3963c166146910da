spring:
  datasource.url: jdbc:postgresql://localhost/uploads

cordon:
  sandbox:
    heap: 64m
    processes: 2
  kinds:
    count-words.queue: pages

management:
  endpoints.web.exposure.include: health, metrics, cordon
  endpoint.health.show-components: always
