#!/bin/sh
# Keeps any server registered while it runs, and drains it before it stops:
#   SERVICE=pay HOST=10.0.1.11 PORT=8080 with-rollcall.sh python3 server.py
set -u
url=${ROLLCALL_URL:-http://localhost:8761}/v1/services/$SERVICE/instances/${ID:-$HOST:$PORT}

call() { # method, URL, more curl arguments; prints the status, and logs why a token is refused
  # Kubernetes replaces a projected token, so its file is read each time.
  token=${ROLLCALL_TOKEN:-}
  [ -z "${ROLLCALL_TOKEN_FILE:-}" ] || token=$(head -n 1 "$ROLLCALL_TOKEN_FILE" | tr -d '[:space:]')
  answer=$(curl -gs -w '%{http_code}' --max-time 3 ${token:+-H "Authorization: Bearer $token"} -X "$@")
  case $answer in *401 | *403) printf 'rollcall: %s\n' "${answer%???}" >&2 ;; esac
  printf %s "$answer" | tail -c 3
}

stopping=false
trap 'stopping=true' TERM INT
"$@" &
server=$!

status=404
while ! $stopping && kill -0 $server 2>/dev/null; do
  [ "$status" = 404 ] || status=$(call PUT "$url/heartbeat")
  if [ "$status" = 404 ]; then
    # The health check holds traffic back until the server answers.
    status=$(call PUT "$url" -d "{\"host\": \"$HOST\", \"port\": $PORT, \"healthCheck\": {\"path\": \"${HEALTH_PATH:-/}\"}}")
  fi
  case $status in
    2*) sleep 5 & ;;
    *) echo "rollcall: got status $status; trying again" >&2; sleep 1 & ;;
  esac
  wait $! || kill $! 2>/dev/null
done

deadline=$(($(date +%s) + 15))
until [ "$(call DELETE "$url?wait=5s" --max-time 8)" = 200 ]; do
  [ "$(date +%s)" -lt $deadline ] || { echo "rollcall: the drain was not confirmed" >&2 && break; }
  sleep 1
done
# Callers that look instances up need a moment to learn of it.
sleep 1
kill -TERM $server 2>/dev/null
wait $server
