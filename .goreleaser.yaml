# Release archives; docs/install.md has the commands. Nothing is published.
version: 2
project_name: hexane

before:
  hooks:
    - go run ./tools/licences licences.txt ./cmd/hexane linux/amd64 darwin/arm64 windows/amd64

builds:
  - main: ./cmd/hexane
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -X hexane/internal/support/version.{{ if .IsSnapshot }}commit=+{{ else }}tag={{ end }}{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files: [README.md, LICENSE, licences.txt, docs]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
