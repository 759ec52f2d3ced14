version: 2
project_name: devctl

before:
  hooks:
    - make manuals

builds:
  - &build
    id: devctl
    main: ./cmd/devctl
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *build
    id: static
    tags: [static]
    goos: [linux]

archives:
  - &archive
    id: devctl
    ids: [devctl]
    name_template: "devctl_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - NOTICE
      - README.md
      - CHANGELOG.md
      - docs
      - examples/*
      - {src: build/man/*, dst: man, strip_parent: true}
      - {src: build/completions/*, dst: completions, strip_parent: true}
  - <<: *archive
    id: static
    ids: [static]
    name_template: "devctl_{{ .Version }}_{{ .Os }}_{{ .Arch }}_static"

nfpms:
  - &package
    id: glibc
    ids: [devctl]
    formats: [deb, rpm]
    package_name: devctl
    description: Lists GPUs under all their names, picks the best, and says why one cannot be used.
    maintainer: The devctl authors
    license: MIT
    section: utils
    contents:
      - {src: build/man/*.gz, dst: /usr/share/man/man1/}
      - {src: build/completions/devctl.bash, dst: /usr/share/bash-completion/completions/devctl}
      - {src: build/completions/devctl.fish, dst: /usr/share/fish/vendor_completions.d/devctl.fish}
      - {src: build/completions/devctl.zsh, dst: /usr/share/zsh/vendor-completions/_devctl, packager: deb}
      - {src: build/completions/devctl.zsh, dst: /usr/share/zsh/site-functions/_devctl, packager: rpm}
      - {src: build/completions/devctl.zsh, dst: /usr/share/zsh/site-functions/_devctl, packager: apk}
      - {src: LICENSE, dst: /usr/share/doc/devctl/copyright}
      - {src: NOTICE, dst: /usr/share/doc/devctl/NOTICE}
      - {src: README.md, dst: /usr/share/doc/devctl/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/devctl/CHANGELOG.md}
      - {src: LICENSE, dst: /usr/share/doc/devctl/LICENSE}
      - {src: docs, dst: /usr/share/doc/devctl/docs, type: tree}
      - {src: examples, dst: /usr/share/doc/devctl/examples, type: tree}
      - {src: packaging/tmpfiles.conf, dst: /usr/lib/tmpfiles.d/devctl.conf}
    scripts:
      postinstall: packaging/postinstall
  # Alpine has no glibc.
  - <<: *package
    id: musl
    ids: [static]
    formats: [apk]

checksum:
  name_template: checksums.txt

snapshot:
  # The numbers are 0 where the latest tag is not a version.
  version_template: '{{ printf "%d.%d.%d" .Major .Minor .Patch | incpatch }}-snapshot'

changelog:
  disable: true
