catalogs:
  lake:
    type: rest
    uri: https://catalog.example.com
    warehouse: lake
    credential: ${file:/etc/bergwatch/secrets/catalog-credential}
    scope: PRINCIPAL_ROLE:ALL   # For Polaris
    header.X-Iceberg-Access-Delegation: vended-credentials
watch:
  include: ["lake.sales.*", "lake.finance.*"]
  exclude: ["*__dbt_tmp"]
kafka:
  bootstrap.servers: kafka.example.com:9093
  security.protocol: SASL_SSL
  sasl.mechanism: SCRAM-SHA-512
  sasl.jaas.config: >-
    org.apache.kafka.common.security.scram.ScramLoginModule required
    username="bergwatch" password="${file:/etc/bergwatch/secrets/kafka-password}";
  topics:
    replication: 3
http:
  port: 8090
  bind: 0.0.0.0
  token: ${file:/etc/bergwatch/secrets/notification-token}
notifications:
  hook: {format: plain}   # POST http://bergwatch-notifications.bergwatch:8090/v1/notifications/hook
