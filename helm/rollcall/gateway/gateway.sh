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
# shellcheck source=helm/rollcall/gateway/certificates.sh
. "$here/certificates.sh"
# shellcheck source=helm/rollcall/gateway/includes.sh
. "$here/includes.sh"
# shellcheck source=helm/rollcall/gateway/old-workers.sh
. "$here/old-workers.sh"
# shellcheck source=helm/rollcall/gateway/handover.sh
. "$here/handover.sh"

reload() {
  retry_at_tick=0
  # Some of the operator's lines are repeated, and a file that theirs include may have changed unseen.
  [ ! -s has-includes.conf ] || write_includes <in-force
  hand_over "$master" || retry_at_tick=$((ticks + 100))
}

# For the next 30 s, the change takes the blame for a reload that fails with no other cause.
reload_operator_files() {
  take_operator_files || return 0
  on_trial_until=$((ticks + 600))
  reload
}

# nginx has written to "emergencies" why it refused a reload.
mend_reload() {
  why=$(head -n 1 emergencies | cause)
  : >emergencies
  # The cause may pass, as a lack of memory does.
  retry_at_tick=$((ticks + 100))
  [ -s in-force ] || return 0
  if [ "$ticks" -lt "$on_trial_until" ] && accepted 2>/dev/null; then
    # Only a running nginx finds that a port is taken, or that a zone has changed its key.
    give_up_on_last_change "$why"
    on_trial_until=0
    reload
  fi
}

tick() {
  if [ -s emergencies ]; then mend_reload; fi
  if take_published_file || [ "$retry_at_tick" = $((ticks + 1)) ]; then reload; fi
  if [ $(((ticks += 1) % 10)) = 0 ]; then
    doubt_published_file
    if operator_files_are_due; then reload_operator_files; fi
    bound_old_workers "$master"
  fi
}

# Succeeds once nginx has written its process id, from which time it handles signals.
start_nginx() {
  rm -f nginx.pid emergencies relay/*
  note_handover
  become_nginx &
  master=$!
  until [ -s nginx.pid ]; do
    kill -0 "$master" 2>/dev/null || return
    sleep 0.05 || true
  done
}

if [ "${1:-}" = check ]; then
  # A gateway may be running in the usual work folder.
  GATEWAY_WORK_DIR=$(mktemp -d)
  trap 'rm -rf "$GATEWAY_WORK_DIR"' EXIT
fi
mkdir -p "$GATEWAY_WORK_DIR/temp"
cp -f "$here"/*.conf "$GATEWAY_WORK_DIR/"
cd "$GATEWAY_WORK_DIR"
rm -f required-generation*
write_grpc_host >grpc-host.conf
forget_handovers
forget_published_file
forget_operator_files
forget_old_workers
apply_settings
if [ "${1:-}" = check ]; then
  take_published_file || [ -n "$GATEWAY_EXTRA_DIR$GATEWAY_TLS_DIR$GATEWAY_CA_FILE$ROLLCALL_PEER_TLS_DIR" ] || die "$GATEWAY_UPSTREAMS_DIR has no published file"
  accepted
  take_operator_files || true
  [ ! -s left-out ]
  exit
fi
if take_published_file && ! accepted; then
  say "nginx refuses the published file; answering 503 until the next one"
  write_placeholder
fi
take_operator_files || true

stopping=false ticks=0 retry_at_tick=0 on_trial_until=0
trap 'stopping=true' TERM INT QUIT HUP
# nginx's test passes over a port that is taken.
if ! start_nginx && give_up_on_listeners; then start_nginx || true; fi
while ! "$stopping" && kill -0 "$master" 2>/dev/null; do
  tick || true
  sleep 0.05 || true
done
trap '' TERM INT QUIT HUP
# Retired workers need current ones to relay to, for as long as they have connections.
if kill -0 "$master" 2>/dev/null && has_retired_workers; then
  close_listeners
  reload
  while [ "$retry_at_tick" = 0 ] && kill -0 "$master" 2>/dev/null && has_retired_workers; do
    tick || true
    sleep 0.05 || true
  done
fi
kill -QUIT "$master" 2>/dev/null || true
wait "$master"
