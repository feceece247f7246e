#!/bin/sh
# Runs the Maven version that this build needs, fetching it once into ~/.m2/wrapper.
# A Maven on PATH fetches it, so that its mirrors and proxies apply; without one, Apache's archive does.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
dists=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists
home=$dists/apache-maven-$version

unpack_with_maven() {
  (cd "$1" && mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack \
    "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" "-DoutputDirectory=$1" \
    "-DmarkersDirectory=$1/markers" "-Dproject.basedir=$1")
}

unpack_from_archive() {
  curl -fsSL -o "$1/maven.tar.gz" \
    "https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz"
  actual=$( (sha512sum "$1/maven.tar.gz" 2>/dev/null || shasum -a 512 "$1/maven.tar.gz") | cut -d ' ' -f 1)
  if [ "$actual" != "$sha512" ]; then
    echo "mvnw: the downloaded Maven $version has the wrong checksum" >&2
    exit 1
  fi
  tar -xzf "$1/maven.tar.gz" -C "$1"
}

if [ ! -x "$home/bin/mvn" ]; then
  echo "mvnw: fetching Maven $version" >&2
  mkdir -p "$dists"
  scratch=$(mktemp -d "$dists/fetch.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  { command -v mvn >/dev/null && unpack_with_maven "$scratch" >&2; } || unpack_from_archive "$scratch"
  mv "$scratch/apache-maven-$version" "$home"
  rm -rf "$scratch"
fi

exec "$home/bin/mvn" "$@"
