# One node, with its SQLite store and its tokens in a volume. See docs/operations.md.
name: memweir

services:
  memweir:
    build: ..
    ports: ["127.0.0.1:8920:8920"]
    volumes: ["data:/data"]
    read_only: true
    tmpfs: ["/tmp:uid=65532,gid=65532,mode=0700"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 130s # requests in progress get two minutes

volumes:
  data:
