# A shared server. It needs three secrets in .env; docs/operations.md has the commands.
name: compatrix

x-build: &build
  context: .
  dockerfile: images/Dockerfile
  network: host
  args: { BASE: '${COMPATRIX_BUILD_FROM:-debian:trixie-slim}' }
  secrets: [site-ca]

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

# A name without a value is passed on from .env, if it is set there.
x-environment: &environment
  COMPATRIX_REDIS_URL: redis://:${COMPATRIX_REDIS_PASSWORD:?put a secret in .env}@redis:6379
  COMPATRIX_LOG_LEVEL:
  COMPATRIX_DISK_BUDGET:
  NODE_EXTRA_CA_CERTS: ${COMPATRIX_SITE_CA:+/run/secrets/site-ca}
  http_proxy:
  https_proxy:
  no_proxy:

x-worker-environment: &worker-environment
  <<: *environment
  COMPATRIX_URL: http://api:7878
  no_proxy: api,${no_proxy:-}
  COMPATRIX_TOKEN: ${COMPATRIX_WORKER_TOKEN:?put a secret in .env}
  COMPATRIX_LABELS:
  COMPATRIX_SLOTS:
  COMPATRIX_INSTALLER_IMAGE:
  COMPATRIX_INSTALL_NETWORK:
  CONDA_CHANNEL_ALIAS:

x-worker: &worker
  <<: *service
  build: { <<: *build, target: worker }
  init: true
  secrets: [site-ca]
  volumes: ['${COMPATRIX_ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock']
  # To open the socket of a rootless engine too.
  cap_add: [DAC_OVERRIDE]
  depends_on: { api: { condition: service_healthy } }
  # For the work in hand. What takes longer goes to another worker.
  stop_grace_period: 10m

services:
  redis:
    <<: *service
    build: { <<: *build, target: redis }
    command: [--requirepass, '${COMPATRIX_REDIS_PASSWORD:?put a secret in .env}']
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s }

  api:
    <<: *service
    build: { <<: *build, target: api }
    init: true
    secrets: [site-ca]
    ports: ['${COMPATRIX_PUBLISH:-127.0.0.1:7878}:7878']
    volumes: ['record:/data']
    depends_on: { redis: { condition: service_healthy } }
    environment:
      <<: *environment
      COMPATRIX_ADMIN_TOKEN: ${COMPATRIX_ADMIN_TOKEN:?put a secret in .env}
      COMPATRIX_WORKER_TOKEN: ${COMPATRIX_WORKER_TOKEN:?put a secret in .env}
      COMPATRIX_ALLOWED_BASES:
      COMPATRIX_ALLOWED_HOSTS:
      COMPATRIX_SOURCE_CREDENTIALS:
      COMPATRIX_DEBIAN_MIRROR:
      COMPATRIX_GPU_WAIT:
      COMPATRIX_WORKER_TIMEOUT:

  worker:
    <<: *worker
    environment: { <<: *worker-environment, COMPATRIX_GPUS: none }

  # Its own container needs no GPU: it has the engine pass them to the tests.
  gpu-worker:
    <<: *worker
    profiles: [gpu]
    environment: { <<: *worker-environment, COMPATRIX_GPUS: '${COMPATRIX_GPUS:-auto}' }

volumes:
  record:

secrets:
  site-ca: { file: '${COMPATRIX_SITE_CA:-/dev/null}' }
