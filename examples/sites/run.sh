#!/usr/bin/env bash
# Runs two sites that stand in for each other, on loopback, until Ctrl-C.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/lib/tools.sh
source scripts/lib/tools.sh

state=$PWD/.run/sites
need_runtime
build_jars -pl registry-api,nginx-controller,rollcall-cli,examples/policy-service -am
scripts/peer-certificates "$state/certificates" east=127.0.0.1 west=127.0.0.1 >/dev/null

sites=() instances=()
stop_all() {
  trap '' INT TERM
  # The instances go first, so that they can drain.
  for pid in ${instances[@]+"${instances[@]}"} ${sites[@]+"${sites[@]}"}; do kill "$pid" 2>/dev/null && wait "$pid" || true; done
}
trap stop_all EXIT
trap 'exit 0' INT TERM
# Each child gets a process group of its own, so that Ctrl-C reaches only this script.
set -m

start_site() { # name, registry's port, gateway's port, peers' port, the other site's peers' port
  : >"$state/$1.log"
  ROLLCALL_STATE_DIR=$state/$1 ROLLCALL_API_PORT=$2 ROLLCALL_GATEWAY_PORT=$3 ROLLCALL_PEER_PORT=$4 ROLLCALL_DNS_PORT=0 \
    ROLLCALL_PEER_TLS_DIR=$state/certificates/$1 ROLLCALL_EXPORTS=policy-service \
    ROLLCALL_PEERS_OTHER_URL=https://127.0.0.1:$5 ROLLCALL_PEERS_OTHER_SERVICES=policy-service \
    scripts/run --no-build --no-demo >"$state/$1.log" 2>&1 </dev/null &
  sites+=($!)
  until grep -q 'is ready' "$state/$1.log"; do
    kill -0 $! 2>/dev/null || die "$1 did not start: $(<"$state/$1.log")"
    sleep 0.5
  done
  java -XX:TieredStopAtLevel=1 -Xmx128m -jar "$state/$1/jars/policy-service.jar" --server.address=127.0.0.1 --server.port=0 \
    --rollcall.url="http://127.0.0.1:$2" --rollcall.instance.id="$1-1" >"$state/$1/policy-service.log" 2>&1 </dev/null &
  instances+=($!)
  echo "  $1: dashboard http://localhost:$2/, gateway http://localhost:$3/"
}

start_site east 8761 8000 8444 8454
start_site west 8771 8010 8454 8444
until [[ $(scripts/rollcall peers 2>/dev/null) == *yes*policy-service* ]]; do sleep 1; done
cat <<'TEXT'
Both sites are ready. Ctrl-C stops them. In another terminal:
  curl localhost:8000/policy-service/              # east-1 answers
  scripts/rollcall maintenance start away --site   # drains all of east
  curl localhost:8000/policy-service/              # west-1 answers
  scripts/rollcall peers
  scripts/rollcall maintenance lift away
TEXT
wait
