# shellcheck shell=sh
# Retires the old workers after a reload. A retired worker relays each new request to the current ones
# (relay.conf), so no request is routed by an old file. gateway.sh sources this.

forget_handovers() {
  rm -rf relay retired
  # Whoever reaches the relay's sockets gets past the operator's access checks.
  (umask 077 && mkdir relay retired)
  all_relay=true
}

read_workers() { # the master's process id
  workers=
  if [ -e "/proc/$1/task/$1/children" ]; then
    read -r workers <"/proc/$1/task/$1/children" || true
  else
    workers=$(ps -A -o pid,ppid | awk -v master="$1" '$2 == master { printf "%s ", $1 }')
  fi
}

# Succeeds if a retired worker still runs.
has_retired_workers() {
  ended='' running=false
  for mark in retired/*; do
    if kill -0 "${mark#*/}" 2>/dev/null; then running=true; else ended="$ended $mark"; fi
  done
  # shellcheck disable=SC2086 # There are several.
  rm -f $ended
  "$running"
}

# Tells the admin port that no file before rollcall.conf routes a new request. The workers of a file
# from release 0.2.0 do not relay, so after one of those the controller has to go by the clock.
# shellcheck disable=SC2154 # published-file.sh sets them.
note_handover() {
  if "$all_relay"; then printf %s "$generation"; else printf null; fi >next-count && mv next-count handed-over
  all_relay=$relays
}

# nginx ends an HTTP/2 connection that it accepts just before it quits. So a relayed gRPC call would fail
# if an outgoing worker could still accept it. A worker that is stuck holds this up for about two seconds.
await_closed_listeners() { # process ids
  waits=0
  while [ $((waits += 1)) -le 100 ] && ps -A -o pid,args | awk -v workers=" $1 " '
    index(workers, " " $1 " ") && /worker process *$/ { accepts = 1 }
    END { exit !accepts }'; do
    sleep 0.015 || true
  done
}

# Reloads nginx, and waits until it has new workers or has refused. Fails if neither happens in a minute.
hand_over() { # the master's process id
  has_retired_workers || true
  read_workers "$1"
  before=$workers tries=0
  kill -HUP "$1" || return
  until [ -s emergencies ]; do
    sleep 0.015 || true
    [ $((tries += 1)) -le 4000 ] && kill -0 "$1" 2>/dev/null || return
    read_workers "$1"
    outgoing='' replaced=false
    for worker in $workers; do
      case " $before " in *" $worker "*) outgoing="$outgoing $worker" ;; *) replaced=true ;; esac
    done
    "$replaced" || continue
    # nginx itself would leave new connections to the old workers for another 100 ms.
    # shellcheck disable=SC2086 # There are several.
    kill -QUIT $outgoing 2>/dev/null || true
    await_closed_listeners "$outgoing"
    for worker in $outgoing; do true >"retired/$worker" || return; done
    note_handover
    return
  done
}
