#!/bin/sh
# Runs stock nginx, and reloads it whenever the controller's file or one of the operator's changes.
# With the argument "check" it only tests those files.
# docs/configuration.md lists the settings.
set -eu

here=$(cd "$(dirname "$0")" && pwd)

say() { printf 'gateway: %s\n' "$*" >&2; }

die() { say "$@" && exit 1; }

become_nginx() { exec "$GATEWAY_NGINX" -p "$PWD" -e stderr -c "$PWD/nginx.conf" "$@"; }

accepted() { (become_nginx -t -q); }

# shellcheck source=helm/rollcall/gateway/settings.sh
. "$here/settings.sh"
# shellcheck source=helm/rollcall/gateway/published-file.sh
. "$here/published-file.sh"
# shellcheck source=helm/rollcall/gateway/operator-files.sh
. "$here/operator-files.sh"
# shellcheck source=helm/rollcall/gateway/old-workers.sh
. "$here/old-workers.sh"

reload() {
  newest_before_reload=$(pgrep -n -P "$master" || true) ticks_since_reload=0
  kill -HUP "$master" || true
}

# With no new worker, the reload is slow or has failed.
follow_reload() {
  if [ "$(pgrep -n -P "$master")" != "$newest_before_reload" ]; then
    newest_before_reload=
  elif [ "$ticks_since_reload" = 20 ] && [ -s in-force ] && ! accepted 2>/dev/null; then
    # One of the operator's files may clash with the new routes, or name a host that has gone.
    if take_operator_files; then reload; fi
  elif [ "$ticks_since_reload" -ge 100 ]; then
    # The cause may have passed, as a lack of memory does.
    reload
  fi
}

tick() {
  if take_published_file; then
    reload
  elif [ -n "$newest_before_reload" ] && [ $(((ticks_since_reload += 1) % 20)) = 0 ]; then
    follow_reload
  fi
  if [ $(((ticks += 1) % 10)) = 0 ]; then
    if operator_files_are_due && take_operator_files; then reload; fi
    bound_old_workers "$master"
  fi
}

mkdir -p "$GATEWAY_WORK_DIR/temp"
cp -f "$here"/*.conf "$GATEWAY_WORK_DIR/"
cd "$GATEWAY_WORK_DIR"
rm -f required-generation*
forget_published_file
forget_operator_files
forget_old_workers
apply_settings
if [ "${1:-}" = check ]; then
  take_published_file && accepted || exit
  take_operator_files || true
  [ ! -s left-out ]
  exit
fi
if take_published_file && ! accepted; then
  say "nginx refuses the published file; answering 503 until the next one"
  write_placeholder
fi
take_operator_files || true

rm -f nginx.pid
become_nginx &
master=$!
stopping=false newest_before_reload='' ticks=0
trap 'stopping=true' TERM INT QUIT HUP
while ! "$stopping" && kill -0 "$master" 2>/dev/null; do
  # nginx handles signals once it has written its process id.
  if [ -s nginx.pid ]; then tick || true; fi
  sleep 0.05 || true
done
trap '' TERM INT QUIT HUP
kill -QUIT "$master" 2>/dev/null || true
wait "$master"
