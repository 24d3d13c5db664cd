#!/bin/sh
# Runs stock nginx, and reloads it whenever the controller's file changes.
# With the argument "check" it only tests that file.
# docs/configuration.md lists the settings.
set -eu

: "${GATEWAY_UPSTREAMS_DIR:=/etc/rollcall/upstreams}"
: "${GATEWAY_WORK_DIR:=/tmp/gateway}"
: "${GATEWAY_LISTEN:=8000}"
: "${GATEWAY_ADMIN_LISTEN:=8001}"
: "${GATEWAY_EXPORT_LISTEN:=8002}"
: "${GATEWAY_TLS_LISTEN:=8443}"
: "${GATEWAY_TLS_DIR:=}"
: "${GATEWAY_WORKERS:=2}"
: "${GATEWAY_SHUTDOWN_TIMEOUT:=5m}"
: "${GATEWAY_MAX_OLD_WORKERS:=64}"
: "${GATEWAY_ACCESS_LOG:=off}"
: "${GATEWAY_NGINX:=nginx}"

say() { echo "gateway: $*" >&2; }

become_nginx() { exec "$GATEWAY_NGINX" -p "$PWD" -e stderr -c "$PWD/nginx.conf" "$@"; }

accepted() { (become_nginx -t -q); }

write_settings() {
  cat >main.conf <<CONF
worker_processes $GATEWAY_WORKERS;
worker_shutdown_timeout $GATEWAY_SHUTDOWN_TIMEOUT;
CONF
  # Workers need the work folder, which may be closed to other users.
  if [ "$(id -u)" = 0 ]; then echo "user $(id -un) $(id -gn);" >>main.conf; fi
  echo "access_log $GATEWAY_ACCESS_LOG;" >http.conf
  echo "listen $GATEWAY_LISTEN;" >listen.conf
  echo "listen $GATEWAY_LISTEN default_server backlog=4096;" >listen-default.conf
  echo "listen $GATEWAY_ADMIN_LISTEN;" >listen-admin.conf
  echo "listen $GATEWAY_EXPORT_LISTEN;" >listen-export.conf
  if [ -n "$GATEWAY_TLS_DIR" ]; then
    echo "listen $GATEWAY_TLS_LISTEN ssl;" >>listen.conf
    echo "listen $GATEWAY_TLS_LISTEN ssl default_server backlog=4096;" >>listen-default.conf
    cat >>http.conf <<CONF
ssl_certificate "$GATEWAY_TLS_DIR/tls.crt";
ssl_certificate_key "$GATEWAY_TLS_DIR/tls.key";
ssl_protocols TLSv1.2 TLSv1.3;
CONF
    cat "$GATEWAY_TLS_DIR/tls.crt" >taken.crt
  fi
}

write_linger() { # milliseconds
  echo "map \"\" \$rollcall_linger_millis { default $1; }" >linger.conf
  if [ "$1" != 0 ]; then echo "keepalive_min_timeout ${1}ms;" >>linger.conf; fi
}

write_placeholder() {
  cat >rollcall.conf <<'CONF'
map "" $rollcall_generation { default 0; }
server {
  include listen-default.conf;
  return 503 '{"status":503,"title":"Service Unavailable","detail":"The gateway has no routes from the controller yet."}\n';
}
CONF
}

# Succeeds if there was a new file. It compares content, since a ConfigMap swaps links, not files.
take_new_file() {
  for source in "$GATEWAY_UPSTREAMS_DIR/rollcall.conf" "$GATEWAY_UPSTREAMS_DIR/rollcall.conf.gz"; do
    [ -f "$source" ] || continue
    ! cmp -s "$source" taken || return 1
    cat "$source" >taken || return 1
    case $source in
      *.gz) gzip -dc <taken >next.conf ;;
      *) cp taken next.conf ;;
    esac && mv next.conf rollcall.conf && return
    rm -f taken
    return 1
  done
  return 1
}

take_new_certificate() {
  [ -n "$GATEWAY_TLS_DIR" ] && ! cmp -s "$GATEWAY_TLS_DIR/tls.crt" taken.crt && cat "$GATEWAY_TLS_DIR/tls.crt" >taken.crt
}

# Each reload leaves workers behind for as long as they have open connections.
end_oldest_workers() {
  excess=$(($(pgrep -P "$master" -f 'shutting down' | wc -l) - GATEWAY_MAX_OLD_WORKERS))
  while [ "$excess" -gt 0 ]; do
    oldest=$(pgrep -o -P "$master" -f 'shutting down') || return 0
    say "more than $GATEWAY_MAX_OLD_WORKERS old workers; ending the oldest"
    kill -TERM "$oldest" || true
    excess=$((excess - 1))
    sleep 0.02
  done
}

reload() {
  newest_before_reload=$(pgrep -n -P "$master" || true) ticks=0
  kill -HUP "$master" || true
  end_oldest_workers
}

mkdir -p "$GATEWAY_WORK_DIR/temp"
cp -f "$(dirname "$0")/nginx.conf" "$GATEWAY_WORK_DIR/"
cd "$GATEWAY_WORK_DIR"
rm -f taken required-generation*
write_settings
write_placeholder
write_linger 2000
if ! accepted 2>/dev/null; then
  write_linger 0
  accepted
  say "this nginx lacks keepalive_min_timeout (1.27.4), so a reload can fail a keep-alive request"
fi
if [ "${1:-}" = check ]; then
  take_new_file && accepted
  exit
fi
if take_new_file && ! accepted; then
  say "nginx refuses the published file; answering 503 until the next one"
  write_placeholder
fi

rm -f nginx.pid
become_nginx &
master=$!
stopping=false newest_before_reload=''
trap 'stopping=true' TERM INT QUIT HUP
while ! "$stopping" && kill -0 "$master" 2>/dev/null; do
  # nginx handles signals once it has written its process id.
  if [ -s nginx.pid ] && { take_new_file || take_new_certificate; }; then
    reload
  elif [ -n "$newest_before_reload" ] && [ $((ticks += 1)) -ge 100 ]; then
    # With no new worker the reload failed, perhaps for a passing lack of memory.
    if [ "$(pgrep -n -P "$master")" = "$newest_before_reload" ]; then reload; else newest_before_reload=; fi
  fi
  sleep 0.05 || true
done
trap '' TERM INT QUIT HUP
kill -QUIT "$master" 2>/dev/null || true
wait "$master"
