#!/bin/sh
# Builds a release archive for each OS/ARCH, and their checksums. `make dist` sets VERSION and LDFLAGS.
set -eu
rm -rf dist
mkdir dist
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT

cp LICENSE NOTICE README.md "$stage"
mkdir "$stage/completions"
for shell in bash zsh fish powershell; do
  bin/kfgke completion "$shell" >"$stage/completions/kfgke.$shell"
done

for platform; do
  os="${platform%/*}"
  arch="${platform#*/}"
  archive="$PWD/dist/kfgke_${VERSION}_${os}_${arch}"
  program=kfgke
  [ "$os" != windows ] || program=kfgke.exe
  CGO_ENABLED=0 GOOS="$os" GOARCH="$arch" go build -trimpath -ldflags "$LDFLAGS" -o "$stage/$program" ./cmd/kfgke
  tar -czf "$archive.tar.gz" -C "$stage" "$program" LICENSE NOTICE README.md completions
  rm "$stage/$program"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum kfgke_*; else shasum -a 256 kfgke_*; fi >checksums.txt
cat checksums.txt
