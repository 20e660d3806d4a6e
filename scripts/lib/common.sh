# shellcheck shell=bash
# Sourced by every script: where things are, and the toolchain on PATH.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

# Under root, PostgreSQL runs as another user, who cannot read root's home.
if ((EUID == 0)); then
  cache=${HOLDFAST_CACHE:-/var/cache/holdfast}
else
  cache=${HOLDFAST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/holdfast}
fi
[[ $cache == /* ]] || cache=$PWD/$cache
toolchain=$cache/toolchain

export PATH=$toolchain/bin:$PATH
export JAVA_HOME=$toolchain/lib/jvm
export CXX=$toolchain/bin/x86_64-conda-linux-gnu-g++ CMAKE_PREFIX_PATH=$toolchain
# Every checkout on a machine shares the compiled files. LANG is part of their hash.
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 LANG=C.UTF-8
export GOCACHE=$cache/go/build GOMODCACHE=$cache/go/modules GOTOOLCHAIN=local

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

kafka_version=$(sed -n '/kafka_2.13/{n;s/.*<version>\(.*\)<.*/\1/p}' "$root/scripts/kafka/pom.xml")
kafka_home=$cache/kafka-$kafka_version

# The JVM for the broker's jars, with flags that favour a quick start.
# shellcheck disable=SC2034 # Not every script starts Kafka.
kafka_java=(java -Xms128m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData
  -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.showDateTime=true
  "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
  -cp "$kafka_home/libs/*")
