#!/usr/bin/env bash
# Runs one workload on Flink and prints one JSON line. See README.md.
set -euo pipefail

usage="usage: run.sh WORKLOAD [--events N] [--seed S] [--keys K] [--rate R] [--parallelism P]
              [--api sql|datastream] [--input DIR] [--any.flink.setting VALUE]"
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
build=${BENCH_BUILD:-$root/build/flink-bench}
: "${FLINK_LIB:?set it to the lib folder of Flink 2.2}"
workload=${1:-}

# Each workload's faster API, and a size that takes Flink about 15 s on two cores.
case $workload in
  tumbling)    api=datastream keys=10000   events=200000000 ;;
  sliding)     api=datastream keys=1000    events=90000000 ;;
  sessions)    api=datastream keys=1000000 events=4000000 ;;
  join)        api=datastream keys=1000000 events=5000000 ;;
  keyed-state) api=datastream keys=1000000 events=30000000 ;;
  strings)     api=datastream keys=100000  events=30000000 ;;
  csv)         api=sql        keys=10000   events=12000000 ;;
  json)        api=sql        keys=10000   events=12000000 ;;
  *) echo "$usage" >&2; exit 2 ;;
esac
shift

services=$build/classes/META-INF/services/org.apache.flink.table.factories.Factory
if [[ ! -e $services || -n $(find "$here/flink" -name '*.java' -newer "$services") ]]; then
  mkdir -p "$(dirname "$services")"
  javac -proc:none -cp "$FLINK_LIB/*" -d "$build/classes" "$here"/flink/*.java
  echo BenchConnector > "$services"
fi
if [[ $workload =~ ^(csv|json)$ ]]; then
  "$root/tools/build" limit >&2
fi

scratch=$(mktemp -d "$build/run.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
read -ra jvm <<< "${JVM_OPTIONS:--XX:+UseParallelGC -XX:+UseTransparentHugePages -Xms6g -Xmx6g}"
line=$(java "${jvm[@]}" -Djava.io.tmpdir="$scratch" -cp "$build/classes:$FLINK_LIB/*" Peer "$workload" \
  --api "$api" --keys "$keys" --events "$events" --script "$here/sql/$workload.sql" \
  --checkpoints "$scratch/checkpoints" --output "$scratch/output" "$@")

# The file workloads leave their rows in a folder.
if [[ $workload =~ ^(csv|json)$ ]]; then
  found=$("$root/build/bin/limit" checksum "$workload" --output "$scratch/output" | tr -d '{}')
  line=${line/'"rows":0,"checksum":"0000000000000000"'/$found}
fi
echo "$line"
