# An overlay replaces this file. Every setting is in docs/configuration.md.
catalogs:
  lake:
    type: rest
    uri: http://iceberg-rest:8181
kafka:
  bootstrap.servers: kafka:9092
