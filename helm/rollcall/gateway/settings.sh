# shellcheck shell=sh
# Turns the environment into the files that nginx.conf includes. gateway.sh sources this.

: "${GATEWAY_UPSTREAMS_DIR:=/etc/rollcall/upstreams}"
: "${GATEWAY_WORK_DIR:=/tmp/gateway}"
: "${GATEWAY_LISTEN:=8000}"
: "${GATEWAY_ADMIN_LISTEN:=127.0.0.1:8001}"
: "${GATEWAY_EXPORT_LISTEN:=8002}"
: "${GATEWAY_TLS_LISTEN:=8443}"
: "${GATEWAY_TLS_DIR:=}"
: "${GATEWAY_PEER_LISTEN:=unix:relay/no-peers}"
: "${ROLLCALL_PEER_TLS_DIR:=}"
: "${GATEWAY_CA_FILE:=}"
: "${GATEWAY_EXTRA_DIR:=}"
: "${GATEWAY_TRUSTED_PROXIES:=}"
: "${GATEWAY_PROXY_PROTOCOL:=false}"
: "${GATEWAY_WORKERS:=2}"
: "${GATEWAY_SHUTDOWN_TIMEOUT:=1h}"
: "${GATEWAY_OLD_WORKER_MEMORY:=50%}"
# nginx cannot have more than 1,024 processes.
: "${GATEWAY_MAX_OLD_WORKERS:=768}"
: "${GATEWAY_ACCESS_LOG:=off}"
: "${GATEWAY_NGINX:=nginx}"

# Twice worker_connections, since each connection can also hold a temporary file.
open_files=16384

# Succeeds if this nginx, on this host, takes the given lines in its http block.
supports() {
  printf 'pid probe.pid; include main.conf; events {} http { access_log off; include temp-paths.conf; %s }' "$1" >probe.conf
  "$GATEWAY_NGINX" -p "$PWD" -e stderr -c "$PWD/probe.conf" -t -q 2>/dev/null
}

apply_settings() {
  case $(echo "$GATEWAY_PROXY_PROTOCOL" | tr -d '[:space:]' | tr '[:upper:]' '[:lower:]') in
    true | yes | on | 1) proxy_protocol=proxy_protocol ;;
    false | no | off | 0) proxy_protocol= ;;
    *) die "GATEWAY_PROXY_PROTOCOL must be true or false, not '$GATEWAY_PROXY_PROTOCOL'" ;;
  esac
  [ -z "$GATEWAY_EXTRA_DIR" ] || [ -d "$GATEWAY_EXTRA_DIR" ] ||
    die "GATEWAY_EXTRA_DIR must be the absolute path of a folder, not '$GATEWAY_EXTRA_DIR'"
  raise_file_limit
  write_main >main.conf
  write_http >http.conf
  write_trust >trust.conf
  write_listeners
  write_relay
  accepted
}

# shellcheck disable=SC3045 # dash, BusyBox and bash all have these options.
raise_file_limit() {
  [ "$(ulimit -S -n)" = unlimited ] || [ "$(ulimit -S -n)" -ge $open_files ] || {
    ulimit -S -n $open_files || ulimit -n $open_files || ulimit -S -n "$(ulimit -H -n)"
  } 2>/dev/null
  [ "$(ulimit -S -n)" = unlimited ] || [ "$(ulimit -S -n)" -ge $open_files ] ||
    say "a worker may open only $(ulimit -S -n) files; raise the hard limit to $open_files"
}

write_main() {
  echo "worker_processes $GATEWAY_WORKERS;"
  # The script ends old workers itself, to count them. nginx's later limit is for a shutdown.
  # shellcheck disable=SC2154 # old-workers.sh sets it.
  if [ "$old_worker_seconds" != 0 ]; then echo "worker_shutdown_timeout $((old_worker_seconds + 5))s;"; fi
  # Workers need the work folder, which may be closed to other users.
  if [ "$(id -u)" = 0 ]; then echo "user $(id -un) $(id -gn);"; fi
}

write_http() {
  # A plain "off" would also silence the log by which the controller's file counts requests.
  if [ "$GATEWAY_ACCESS_LOG" = off ]; then
    echo "access_log /dev/null combined if=0;"
  else
    echo "access_log $GATEWAY_ACCESS_LOG;"
  fi
  if supports "keepalive_min_timeout 2s; ssl_certificate_cache max=1000;"; then
    echo "keepalive_min_timeout 2s; ssl_certificate_cache max=1000;"
    echo "map \"\" \$rollcall_linger_millis { default 2000; }"
  else
    echo "map \"\" \$rollcall_linger_millis { default 0; }"
    say "this nginx lacks keepalive_min_timeout (1.27.4), so a reload can fail a keep-alive request"
  fi
  if supports "http2 on;"; then
    echo "http2 on;"
  else
    say "this nginx lacks 'http2 on' (1.25.3), so callers cannot use HTTP/2 or gRPC"
  fi
}

# Before 1.31.4, nginx leaves :authority out if it is given a Host. Later it makes one of it, and would send two.
# shellcheck disable=SC2016 # It is nginx's variable.
write_grpc_host() {
  case $("$GATEWAY_NGINX" -v 2>&1 | sed -n 's|.*nginx/\([0-9.]*\).*|\1|p') in
    1.2?.* | 1.30.[0-4] | 1.31.[0-3]) echo 'grpc_set_header :authority $rollcall_host; grpc_set_header Host "";' ;;
    *) echo 'grpc_set_header Host $rollcall_host;' ;;
  esac
}

# Defines $rollcall_sender, who sent the request to the gateway, and $rollcall_caller, who made it.
# shellcheck disable=SC2016 # They are nginx's variables.
write_trust() {
  : >trusted.map
  for network in $(echo "$GATEWAY_TRUSTED_PROXIES" | tr ',\r' '  '); do
    case $network in *[!0-9a-fA-F:./]*) false ;; *) supports "geo \$probe { $network 1; }" ;; esac ||
      die "GATEWAY_TRUSTED_PROXIES must be networks such as 10.0.0.0/8, not '$network'"
    echo "$network 1;" >>trusted.map
    echo "set_real_ip_from $network;"
  done
  if [ ! -s trusted.map ]; then
    echo 'map "" $rollcall_sender { default $remote_addr; }'
    echo 'map "" $rollcall_caller { default $remote_addr; }'
  elif [ -z "$proxy_protocol" ]; then
    echo 'real_ip_header X-Forwarded-For; real_ip_recursive on;'
    echo 'map "" $rollcall_sender { default $realip_remote_addr; }'
    echo 'map "" $rollcall_caller { default $remote_addr; }'
  else
    echo 'real_ip_header proxy_protocol;'
    echo 'map "" $rollcall_sender { default $remote_addr; }'
    echo 'include proxy-chain.conf;'
  fi
}

listen() { # port or address, options
  echo "listen $*;"
  case $1 in *[!0-9]*) return ;; esac
  if supports "server { listen [::]:$1; }"; then echo "listen [::]:$*;"; fi
}

public_listeners() { # options
  listen "$GATEWAY_LISTEN" "$proxy_protocol $*"
  if [ -n "$GATEWAY_TLS_DIR" ]; then listen "$GATEWAY_TLS_LISTEN" "ssl $proxy_protocol $*"; fi
  # shellcheck disable=SC2016 # They are nginx's variables. Reading the second fixes it, before any rewrite.
  echo 'set $rollcall_path $rollcall_first_path;'
  echo "include closed.conf; include server-default.conf; include problem-pages.conf; include relay.conf;"
}

write_listeners() {
  public_listeners "" >listen.conf
  public_listeners default_server backlog=4096 >listen-default.conf
  listen "$GATEWAY_ADMIN_LISTEN" >listen-admin.conf
  {
    listen "$GATEWAY_EXPORT_LISTEN"
    echo "include closed.conf; include server-export.conf; include problem-pages.conf;"
    sed s/public.sock/export.sock/ relay.conf
  } >listen-export.conf
  listen "$GATEWAY_PEER_LISTEN" ssl >hold-peer-port.conf
  {
    listen "$GATEWAY_PEER_LISTEN" ssl default_server
    echo "include peer-port-tls.conf; include from-peer.conf;"
    echo "include closed.conf; include server-peer.conf; include problem-pages.conf;"
    sed s/public.sock/peer.sock/ relay.conf
  } >listen-peer.conf
}

write_relay() {
  echo "listen unix:relay/public.sock; include relayed.conf;" >relay-listen.conf
  echo "listen unix:relay/public.sock default_server; include relayed.conf;" >relay-listen-default.conf
  echo "listen unix:relay/export.sock default_server; include relayed.conf;" >relay-listen-export.conf
  echo "listen unix:relay/peer.sock default_server; include relayed.conf; proxy_cache off;" >relay-listen-peer.conf
  if supports "auth_request off;"; then echo "auth_request off;"; fi >no-auth-request.conf
}

# From the next reload on, callers can no longer connect.
close_listeners() {
  : >relay/stopping
  GATEWAY_LISTEN=unix:relay/closed GATEWAY_TLS_LISTEN=unix:relay/closed-tls GATEWAY_EXPORT_LISTEN=unix:relay/closed-export
  GATEWAY_PEER_LISTEN=unix:relay/closed-peer
  write_listeners
}
