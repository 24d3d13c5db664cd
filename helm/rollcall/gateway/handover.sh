# shellcheck shell=sh
# At a reload, nginx leaves new connections to its old workers for 100 ms after the new ones have
# started. This spares a change that wait, where Linux lists a process's children. gateway.sh sources it.

read_workers() { # the master's process id
  workers=
  { read -r workers <"/proc/$1/task/$1/children"; } 2>/dev/null || true
}

# Waits up to a second for a new worker, and then tells the old ones to finish their requests and end.
hand_over() { # the master's process id, its workers from before the reload
  tries=0
  while [ -n "$2" ] && [ ! -s emergencies ] && [ $((tries += 1)) -le 60 ]; do
    sleep 0.015 || true
    read_workers "$1"
    outgoing='' replaced=false
    for worker in $workers; do
      case " $2 " in *" $worker "*) outgoing="$outgoing $worker" ;; *) replaced=true ;; esac
    done
    if "$replaced"; then
      # shellcheck disable=SC2086 # There are several.
      kill -QUIT $outgoing 2>/dev/null || true
      return
    fi
  done
}
