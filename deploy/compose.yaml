# One server with its data in a volume:
#   LOEVE_KEYS=team:$(openssl rand -hex 24) docker compose -f deploy/compose.yaml up
name: loeve
services:
  loeve:
    image: loeve
    build: {context: .., dockerfile: deploy/Dockerfile}
    environment:
      LOEVE_KEYS: ${LOEVE_KEYS:?set it to owner:secret}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data", "scratch:/tmp"]
    mem_limit: 4g
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
volumes:
  data:
  scratch:
