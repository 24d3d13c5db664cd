#!/bin/sh
# Succeeds once this gateway serves a published file that is no older than any confirmed drain.
set -eu
required=${GATEWAY_WORK_DIR:-/tmp/gateway}/required-generation

# Answered once, so that constant changes cannot keep a gateway from ever starting. After ten tries
# there is no working controller, so nothing is being confirmed and the mounted file will do.
if [ -n "${GATEWAY_CONTROLLER_URL:-}" ] && [ ! -s "$required" ]; then
  timeout 2 wget -Y off -qO "$required" "$GATEWAY_CONTROLLER_URL/generation?pool=${GATEWAY_POOL:-default}" || {
    echo >>"$required.tries"
    [ "$(wc -l <"$required.tries")" -ge 10 ]
  }
fi
minimum=$(cat "$required" 2>/dev/null || true)
serving=$(wget -Y off -qO- http://127.0.0.1:8001/status | sed 's/.*"generation":\([0-9]*\).*/\1/')
[ "${serving:-0}" -gt 0 ] && [ "$serving" -ge "${minimum:-0}" ]
