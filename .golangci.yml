version: "2"

run:
  timeout: 15m

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - makezero
    - nilnesserr
    - nolintlint
    - reassign
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way, down the picture in docs/architecture.md. Tests may import more.
    # In each rule the longest matching prefix wins, so "allow" lists the exceptions to "deny".
    depguard:
      rules:
        memory:
          list-mode: lax
          files: ["${base-path}/internal/memory/**", "!$test"]
          deny:
            - pkg: github.com/memweir/memweir/
              desc: memory holds types and rules, and imports nothing of ours
        store:
          list-mode: lax
          files: ["${base-path}/store/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/memory
            - github.com/memweir/memweir/store
          deny:
            - pkg: github.com/memweir/memweir/
              desc: store imports only internal/memory and its own packages
        kernels-and-models:
          list-mode: lax
          files: ["${base-path}/internal/vec/**", "${base-path}/internal/model/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/fair
            - github.com/memweir/memweir/internal/model
            - github.com/memweir/memweir/internal/vec
          deny:
            - pkg: github.com/memweir/memweir/
              desc: kernels and models know nothing of memories or stores
        corpus:
          list-mode: lax
          files: ["${base-path}/internal/corpus/**", "!$test"]
          deny:
            - pkg: github.com/memweir/memweir/internal/absorb
              desc: absorb reads a corpus snapshot, never the reverse
        wazero:
          list-mode: lax
          files: ["$all", "!${base-path}/wasm/**"]
          deny:
            - pkg: github.com/tetratelabs/wazero
              desc: a module runs only in wasm's helper processes
        wasm:
          list-mode: lax
          files: ["${base-path}/wasm/**", "!$test"]
          allow:
            - github.com/memweir/memweir/wasm
          deny:
            - pkg: github.com/memweir/memweir/
              desc: wasm knows the ABI, and nothing of stores or memories
        judge:
          list-mode: lax
          files: ["${base-path}/internal/judge/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/judge
            - github.com/memweir/memweir/internal/memory$
            - github.com/memweir/memweir/internal/model$
            - github.com/memweir/memweir/internal/model/openai
          deny:
            - pkg: github.com/memweir/memweir/
              desc: a judge sees only pairs of texts
        transfer:
          list-mode: lax
          files: ["${base-path}/internal/transfer/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/memory
            - github.com/memweir/memweir/internal/tempfile
            - github.com/memweir/memweir/internal/transfer
          deny:
            - pkg: github.com/memweir/memweir/
              desc: transfer is a file format for memory's types
        importer:
          list-mode: lax
          files: ["${base-path}/internal/importer/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/corpus
            - github.com/memweir/memweir/internal/memory
            - github.com/memweir/memweir/internal/transfer
            - github.com/memweir/memweir/store$
          deny:
            - pkg: github.com/memweir/memweir/
              desc: service calls importer, never the reverse
        backup:
          list-mode: lax
          files: ["${base-path}/internal/backup/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/memory
            - github.com/memweir/memweir/internal/transfer
          deny:
            - pkg: github.com/memweir/memweir/
              desc: backup knows files, and is handed the export
        view:
          list-mode: lax
          files: ["${base-path}/internal/view/**", "!$test"]
          allow:
            - github.com/memweir/memweir/internal/absorb$
            - github.com/memweir/memweir/internal/secrets$
            - github.com/memweir/memweir/internal/corpus$
            - github.com/memweir/memweir/internal/memory
            - github.com/memweir/memweir/internal/service
          deny:
            - pkg: github.com/memweir/memweir/
              desc: transports call view, never the reverse
        below-service:
          list-mode: lax
          files: ["${base-path}/internal/corpus/**", "${base-path}/internal/absorb/**", "!$test"]
          deny:
            - pkg: github.com/memweir/memweir/internal/service
              desc: service calls this package, never the reverse
        below-transports:
          list-mode: lax
          files: ["${base-path}/internal/corpus/**", "${base-path}/internal/absorb/**", "${base-path}/internal/service/**", "!$test"]
          deny:
            - pkg: github.com/memweir/memweir/server
              desc: transports call service, never the reverse
            - pkg: github.com/memweir/memweir/internal/cli
              desc: transports call service, never the reverse
            - pkg: github.com/labstack/echo
              desc: HTTP belongs to server
        server:
          list-mode: lax
          files: ["${base-path}/server/**", "!$test"]
          deny:
            - pkg: github.com/memweir/memweir/internal/cli
              desc: cli starts the server, never the reverse
            - pkg: github.com/memweir/memweir/store/
              desc: server reaches data through service
        transports:
          list-mode: lax
          files: ["${base-path}/server/**", "${base-path}/internal/cli/**", "!$test"]
          allow:
            - github.com/memweir/memweir/store/dial
          deny:
            - pkg: github.com/memweir/memweir/store/
              desc: open a store with store/dial and reach its data through service
            - pkg: github.com/memweir/memweir/internal/corpus/
              desc: search through service
            - pkg: database/sql
              desc: SQL belongs to store
        black-box:
          list-mode: lax
          files: ["${base-path}/smoke/**", "${base-path}/bench/**"]
          allow:
            - github.com/memweir/memweir/smoke
            - github.com/memweir/memweir/store/storetest # real engines, and a proxy in front
            - github.com/memweir/memweir/wasm/wasmtest # modules to deploy
            - github.com/memweir/memweir/wasm/scaffold/guesttest
          deny:
            - pkg: github.com/memweir/memweir/
              desc: smoke tests and benchmarks use the built binary, as a user does
  exclusions:
    presets:
      - std-error-handling # unchecked Close, Flush, Remove and prints

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
