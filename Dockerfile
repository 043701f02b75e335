# smoke/container_test.go runs these steps without an engine. It knows only the instructions used here.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/memweir . \
    && MEMWEIR_MODEL_DIR=/out/models /out/memweir init --fetch-model \
    && chmod -R a=rX /out/models \
    && mkdir /out/empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /out/models /models
COPY --from=build /out/memweir /usr/local/bin/memweir
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /tmp
ENV PATH=/usr/local/bin \
    MEMWEIR_ADDR=0.0.0.0:8920 \
    MEMWEIR_DATA_DIR=/data \
    MEMWEIR_MODEL_DIR=/models \
    MEMWEIR_SNAPSHOT_DIR=/data/snapshots \
    MEMWEIR_LOG_FORMAT=json \
    HF_HUB_OFFLINE=1 \
    XDG_CACHE_HOME=/tmp
USER 65532:65532
VOLUME /data
EXPOSE 8920
HEALTHCHECK --interval=15s --timeout=5s --start-period=45s CMD ["/usr/local/bin/memweir", "serve", "--check"]
ENTRYPOINT ["/usr/local/bin/memweir"]
CMD ["serve"]
