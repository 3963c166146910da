server.address: 127.0.0.1
management.endpoint.health.probes.enabled: true

cordon:
  worker.concurrency: 4
  sandbox:
    heap: 128m
    processes: 4
  kinds.text:
    timeout: 10s
    poison.quarantine-after-failures: 3
