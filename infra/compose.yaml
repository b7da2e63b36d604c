# A team's stack on one host: see docs/how-to/work-as-a-team.md.
# Its four secrets have no defaults, and its ports are on loopback.
name: shelftalk

x-keys: &keys
  AWS_ACCESS_KEY_ID: shelftalk
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in infra/.env}

x-store: &store
  <<: *keys
  AWS_DEFAULT_REGION: us-east-1
  AWS_ENDPOINT_URL: http://s3:8333
  PGPASSWORD: ${DATABASE_PASSWORD:?set it in infra/.env}
  SHELFTALK_BUCKET: s3://shelftalk/store
  SHELFTALK_DATABASE: postgresql://shelftalk@database/shelftalk

x-health: &health {interval: 10s, timeout: 10s, retries: 5, start_period: 3m}

x-shelftalk: &shelftalk
  build: {context: .., dockerfile: infra/Dockerfile}
  init: true
  restart: unless-stopped
  depends_on:
    database: {condition: service_healthy}
    bucket: {condition: service_completed_successfully}

services:
  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: shelftalk
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in infra/.env}
    volumes: ["database:/var/lib/postgresql"]
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, shelftalk]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only its S3 port asks for a key, so the others stay inside the container.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024
      -volume.max=0 -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0
    environment: *keys
    volumes: ["s3:/data"]
    ports: ["127.0.0.1:8333:8333"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  bucket:
    <<: *shelftalk
    restart: on-failure
    depends_on:
      s3: {condition: service_healthy}
    environment: *store
    command:
      - python
      - -c
      - |
        import boto3
        s3 = boto3.client("s3")
        if "shelftalk" not in [bucket["Name"] for bucket in s3.list_buckets().get("Buckets", [])]:
            s3.create_bucket(Bucket="shelftalk")

  flows:
    <<: *shelftalk
    command: [shelftalk, up, --host, flows, --config, /etc/shelftalk/team.yaml]
    environment:
      <<: *store
      PREFECT_API_AUTH_STRING: shelftalk:${PREFECT_PASSWORD:?set it in infra/.env}
      PREFECT_API_URL: http://flows:4200/api
      SHELFTALK_DASK: tcp://scheduler:8786
      SHELFTALK_MLFLOW_ADDRESS: http://127.0.0.1:5000
    volumes: ["./team.yaml:/etc/shelftalk/team.yaml:ro"]
    ports: ["127.0.0.1:4200:4200", "127.0.0.1:5000:5000", "127.0.0.1:8765:8765"]
    stop_grace_period: 90s
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://flows:4200/api/health').raise_for_status()"]

  api:
    <<: *shelftalk
    environment:
      <<: *store
      SHELFTALK_TOKEN: ${SHELFTALK_TOKEN:?set it in infra/.env}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/health').raise_for_status()"]

  # Whoever reaches Dask can run code, so it publishes no port.
  scheduler:
    <<: *shelftalk
    depends_on: {}
    command: [dask, scheduler, --port, "8786", --dashboard-address, "127.0.0.1:8787"]
    healthcheck: &dask-health
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8787/health').raise_for_status()"]

  worker:
    <<: *shelftalk
    depends_on:
      scheduler: {condition: service_healthy}
    # With one thread, Dask's own limit would be one core's share of the memory.
    command: >-
      dask worker tcp://scheduler:8786 --nthreads 1 --no-nanny --memory-limit 0 --dashboard-address 127.0.0.1:8787
    environment: *store
    deploy: {replicas: 2}
    healthcheck: *dask-health

volumes:
  database:
  s3:
