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
    - revive
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
    depguard:
      rules:
        # The import order of docs/architecture.md, lowest first. Tests may import more. A rule names its own
        # package with an anchor, which only later rules can use. The longest matching prefix wins, and $ ends one.
        fair:
          <<: &ours
            list-mode: lax
            deny: [{pkg: github.com/memweir/memweir/, desc: see the import order in docs/architecture.md}]
          files: ["${base-path}/internal/fair/**", "!$test"]
          allow: [&fair github.com/memweir/memweir/internal/fair]
        lazy: {<<: *ours, files: ["${base-path}/internal/lazy/**", "!$test"],
          allow: [&lazy github.com/memweir/memweir/internal/lazy]}
        lexicon: {<<: *ours, files: ["${base-path}/internal/lexicon/**", "!$test"],
          allow: [&lexicon github.com/memweir/memweir/internal/lexicon, *lazy]}
        tempfile: {<<: *ours, files: ["${base-path}/internal/tempfile/**", "!$test"],
          allow: [&tempfile github.com/memweir/memweir/internal/tempfile]}
        flat: {<<: *ours, files: ["${base-path}/internal/flat/**", "!$test"],
          allow: [&flat github.com/memweir/memweir/internal/flat, *tempfile]}
        language: {<<: *ours, files: ["${base-path}/internal/language/**", "!$test"],
          allow: [&language github.com/memweir/memweir/internal/language]}
        dates: {<<: *ours, files: ["${base-path}/internal/dates/**", "!$test"],
          allow: [&dates github.com/memweir/memweir/internal/dates, *lazy]}
        entity: {<<: *ours, files: ["${base-path}/internal/entity/**", "!$test"],
          allow: [&entity github.com/memweir/memweir/internal/entity, *lazy, *language]}
        terminal: {<<: *ours, files: ["${base-path}/internal/terminal/**", "!$test"],
          allow: [&terminal github.com/memweir/memweir/internal/terminal]}
        contracts: {<<: *ours, files: ["${base-path}/contracts/**", "!$test"],
          allow: [&contracts github.com/memweir/memweir/contracts]}
        vec: {<<: *ours, files: ["${base-path}/internal/vec/**", "!$test"],
          allow: [&vec github.com/memweir/memweir/internal/vec, *flat]}
        wasm: {<<: *ours, files: ["${base-path}/wasm/**", "!$test"],
          allow: [&wasm github.com/memweir/memweir/wasm]}
        memory: {<<: *ours, files: ["${base-path}/internal/memory/**", "!$test"],
          allow: [&memory github.com/memweir/memweir/internal/memory]}
        markdown: {<<: *ours, files: ["${base-path}/internal/markdown/**", "!$test"],
          allow: [&markdown github.com/memweir/memweir/internal/markdown, *lazy, *dates, *memory]}
        api: {<<: *ours, files: ["${base-path}/internal/api/**", "!$test"],
          allow: [&api github.com/memweir/memweir/internal/api, *dates, *memory]}
        store: {<<: *ours, files: ["${base-path}/store/**", "!$test"],
          allow: [&store github.com/memweir/memweir/store$, &backends github.com/memweir/memweir/store/, *memory]}
        model: {<<: *ours, files: ["${base-path}/internal/model/**", "!$test"],
          allow: [&model github.com/memweir/memweir/internal/model, *fair, *language, *vec, *flat]}
        secrets: {<<: *ours, files: ["${base-path}/internal/secrets/**", "!$test"],
          allow: [&secrets github.com/memweir/memweir/internal/secrets, *lazy, *memory]}
        hints: {<<: *ours, files: ["${base-path}/internal/hints/**", "!$test"],
          allow: [&hints github.com/memweir/memweir/internal/hints, *memory]}
        transfer: {<<: *ours, files: ["${base-path}/internal/transfer/**", "!$test"],
          allow: [&transfer github.com/memweir/memweir/internal/transfer, *lazy, *tempfile, *memory, *markdown]}
        judge: {<<: *ours, files: ["${base-path}/internal/judge/**", "!$test"],
          allow: [&judge github.com/memweir/memweir/internal/judge, *lexicon, *lazy, *memory, github.com/memweir/memweir/internal/model$,
            github.com/memweir/memweir/internal/model/chat]}
        corpus: {<<: *ours, files: ["${base-path}/internal/corpus/**", "!$test"],
          allow: [&corpus github.com/memweir/memweir/internal/corpus, *dates, *language, *entity, *vec, *flat, *tempfile, *memory, *store]}
        prompt: {<<: *ours, files: ["${base-path}/internal/prompt/**", "!$test"],
          allow: [&prompt github.com/memweir/memweir/internal/prompt, *lazy, *terminal, *memory, *api]}
        pack: {<<: *ours, files: ["${base-path}/internal/pack/**", "!$test"],
          allow: [&pack github.com/memweir/memweir/internal/pack, *memory, *api, *prompt, *corpus]}
        absorb: {<<: *ours, files: ["${base-path}/internal/absorb/**", "!$test"],
          allow: [&absorb github.com/memweir/memweir/internal/absorb, *vec, *memory, *api, *judge, *corpus]}
        document: {<<: *ours, files: ["${base-path}/internal/document/**", "!$test"],
          allow: [&document github.com/memweir/memweir/internal/document, *memory, *markdown, *api, *secrets, *corpus]}
        activity: {<<: *ours, files: ["${base-path}/internal/activity/**", "!$test"],
          allow: [&activity github.com/memweir/memweir/internal/activity, *memory, *api, *prompt, *secrets]}
        extract: {<<: *ours, files: ["${base-path}/internal/extract/**", "!$test"],
          allow: [&extract github.com/memweir/memweir/internal/extract, *lexicon, *lazy, *memory, *model, *secrets]}
        importer: {<<: *ours, files: ["${base-path}/internal/importer/**", "!$test"],
          allow: [&importer github.com/memweir/memweir/internal/importer, *memory, *api, *store, *transfer, *corpus]}
        commit: {<<: *ours, files: ["${base-path}/internal/commit/**", "!$test"],
          allow: [&commit github.com/memweir/memweir/internal/commit, *fair, *memory, *api, *store, *corpus]}
        audit: {<<: *ours, files: ["${base-path}/internal/audit/**", "!$test"],
          allow: [&audit github.com/memweir/memweir/internal/audit, *memory, *api, *store]}
        auth: {<<: *ours, files: ["${base-path}/internal/auth/**", "!$test"],
          allow: [&auth github.com/memweir/memweir/internal/auth, *memory, *api, *store, *audit]}
        oauth: {<<: *ours, files: ["${base-path}/internal/oauth/**", "!$test"],
          allow: [&oauth github.com/memweir/memweir/internal/oauth, *lazy, *memory, *api, *store, *auth]}
        host: {<<: *ours, files: ["${base-path}/internal/host/**", "!$test"],
          allow: [&host github.com/memweir/memweir/internal/host, *wasm, *memory, *api, *store, *model, *judge, *corpus, *absorb,
            *commit, *auth]}
        admin: {<<: *ours, files: ["${base-path}/internal/admin/**", "!$test"],
          allow: [&admin github.com/memweir/memweir/internal/admin, *wasm, *memory, *api, *store, *model, *secrets, *transfer, *corpus,
            *absorb, *document, *importer, *commit, *audit, *auth, *host]}
        service: {<<: *ours, files: ["${base-path}/internal/service/*.go", "!$test"],
          allow: [&service github.com/memweir/memweir/internal/service, *fair, *dates, *memory, *api, *store, *model, *secrets, *judge,
            *entity, *markdown, *corpus, *prompt, *pack, *absorb, *document, *extract, *activity,
            *commit, *audit, *host, *admin]}
        client: {<<: *ours, files: ["${base-path}/internal/client/**", "!$test"],
          allow: [&client github.com/memweir/memweir/internal/client, *memory, *api]}
        filesync: {<<: *ours, files: ["${base-path}/internal/filesync/**", "!$test"],
          allow: [&filesync github.com/memweir/memweir/internal/filesync, *memory, *markdown, *api, *hints, *transfer]}
        config: {<<: *ours, files: ["${base-path}/internal/config/**", "!$test"],
          allow: [&config github.com/memweir/memweir/internal/config, *dates, *memory, *model]}
        backup: {<<: *ours, files: ["${base-path}/internal/backup/**", "!$test"],
          allow: [&backup github.com/memweir/memweir/internal/backup, *tempfile, *memory, *transfer]}
        connect: {<<: *ours, files: ["${base-path}/internal/connect/**", "!$test"],
          allow: [&connect github.com/memweir/memweir/internal/connect, *memory]}
        contract: {<<: *ours, files: ["${base-path}/internal/contract/**", "!$test"],
          allow: [&contract github.com/memweir/memweir/internal/contract, *lazy, *contracts]}
        hook: {<<: *ours, files: ["${base-path}/internal/hook/**", "!$test"],
          allow: [&hook github.com/memweir/memweir/internal/hook, *lazy, *api, *memory, *hints, *secrets, *prompt,
            github.com/memweir/memweir/internal/corpus/keyword]}
        spool: {<<: *ours, files: ["${base-path}/internal/spool/**", "!$test"],
          allow: [&spool github.com/memweir/memweir/internal/spool, *memory, *api]}
        relay: {<<: *ours, files: ["${base-path}/internal/relay/**", "!$test"],
          allow: [&relay github.com/memweir/memweir/internal/relay, *api]}
        checkout: {<<: *ours, files: ["${base-path}/internal/checkout/**", "!$test"],
          allow: [&checkout github.com/memweir/memweir/internal/checkout, *entity, *memory, *api, *hints, *secrets]}
        app: {<<: *ours, files: ["${base-path}/internal/app/**", "!$test"],
          allow: [&app github.com/memweir/memweir/internal/app, *wasm, *memory, *api, *store,
            &dial github.com/memweir/memweir/store/dial, *model, *judge, *host, *service, *auth, *oauth, *config]}
        doctor: {<<: *ours, files: ["${base-path}/internal/doctor/**", "!$test"],
          allow: [&doctor github.com/memweir/memweir/internal/doctor, *memory, *api, *store,
            &sqlite github.com/memweir/memweir/store/sqlite, *model, *transfer, *absorb, *host, *service, *auth, *oauth, *config,
            *backup]}
        server: {<<: *ours, files: ["${base-path}/server/**", "!$test"],
          allow: [&server github.com/memweir/memweir/server, *fair, *contracts, *memory, *api, *store, *corpus, *absorb, *host,
            *service, *auth, *oauth, *prompt]}
        cli: {<<: *ours, files: ["${base-path}/internal/cli/**", "!$test"],
          allow: [&cli github.com/memweir/memweir/internal/cli$, *tempfile, *dates, *terminal, *wasm, *memory, *api, *store, *dial,
            *model, *secrets, *hints, *transfer, *host, *admin, *client, *auth, *config, *backup, *connect, *contract, *hook, *app,
            *spool, *relay, *checkout, *filesync, *doctor, *server]}
        main: {<<: *ours, files: ["${base-path}/*.go", "!$test"], allow: [*cli]}
        servicetest: {<<: *ours, files: ["${base-path}/internal/service/*/**", "!$test"], allow: [*store, *backends, *model, *host, *service]}
        scripts: {<<: *ours, files: ["${base-path}/scripts/**"]}
        black-box: # smoke tests and benchmarks use the built binary, as a user does
          <<: *ours
          files: ["${base-path}/smoke/**", "${base-path}/bench/**"]
          allow:
            - github.com/memweir/memweir/smoke
            - github.com/memweir/memweir/store/storetest # real engines, and a proxy in front
            - github.com/memweir/memweir/wasm/wasmtest # modules to deploy
            - github.com/memweir/memweir/wasm/scaffold/guesttest
        give-this-package-a-rule: # in a package without one, every import fails
          list-mode: strict
          allow: [C]
          files:
            - $all
            - "!${base-path}/*.go"
            - "!${base-path}/{bench,contracts,scripts,server,smoke,store,wasm}/**"
            - "!${base-path}/internal/{fair,tempfile,flat,language,dates,terminal,vec,memory,api,model,secrets,hints,transfer,judge,corpus,pack,absorb}/**"
            - "!${base-path}/internal/{lazy,lexicon,audit,auth,oauth,markdown,document,filesync,entity,spool,relay,checkout,activity,extract,prompt}/**"
            - "!${base-path}/internal/{importer,commit,host,admin,service,client,config,backup,connect,contract,hook,app,doctor,cli}/**"

        transports:
          list-mode: lax
          files:
            - ${base-path}/server/**
            - ${base-path}/internal/cli/**
            - "!$test"
            - "!${base-path}/server/{server,wire/gate,mcp/http}.go" # get each caller's api.Client from the service
            - "!${base-path}/server/metrics/**" # implements the observers
            - "!${base-path}/internal/cli/{import,import_source,reembed}.go" # strategies, another tool's database, a result
          deny:
            - {pkg: *store, desc: &use-client a transport reaches data only through api.Client}
            - {pkg: *backends, desc: *use-client}
            - {pkg: *corpus, desc: *use-client}
            - {pkg: *absorb, desc: *use-client}
            - {pkg: *host, desc: *use-client}
            - {pkg: *admin, desc: *use-client}
            - {pkg: *service, desc: *use-client}
        sql:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/store/**", "!${base-path}/internal/transfer/**"]
          deny: [{pkg: database/sql, desc: "SQL belongs to store, and to transfer for other tools' files"}]
        echo:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/server/**"]
          deny: [{pkg: github.com/labstack/echo, desc: HTTP routes belong to server}]
        wazero:
          list-mode: lax
          files: ["$all", "!${base-path}/wasm/**"]
          deny: [{pkg: github.com/tetratelabs/wazero, desc: a module runs only in wasm's helper processes}]
  exclusions:
    presets:
      - std-error-handling # unchecked Close, Flush, Remove and prints

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
