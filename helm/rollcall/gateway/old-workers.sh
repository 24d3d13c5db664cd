# shellcheck shell=sh
# Each reload leaves old workers behind for as long as they have open connections. This bounds them
# in age, memory and number, and counts those that it ends. gateway.sh sources it.

# Reads a time as nginx writes it, such as 90, 5m or "1h 30m", and rounds it up to seconds.
seconds_in() {
  echo "$1" | awk '
    BEGIN { split("ms 0.001 s 1 m 60 h 3600 d 86400 w 604800 M 2592000 y 31536000", list, " ")
            for (i = 1; i in list; i += 2) unit[list[i]] = list[i + 1]; unit[""] = 1 }
    { gsub(/[" \r]/, "") }
    !/^([0-9]+(ms|[smhdwMy])?)+$/ { exit 1 }
    { while (match($0, /[0-9]+[a-zM]*/)) {
        name = count = substr($0, RSTART, RLENGTH); $0 = substr($0, RSTART + RLENGTH)
        sub(/[0-9]+/, "", name); sub(/[a-zM]+/, "", count); total += count * unit[name]
      }
      printf "%d\n", total + 0.999 }'
}

# The container's limit if it has one, or else the machine's memory. 0 if neither is known.
memory_kilobytes() {
  cat /proc/meminfo /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null | awk '
    $1 == "MemTotal:" { least = $2 }
    /^[0-9]+$/ && $1 / 1024 < least { least = $1 / 1024 }
    END { printf "%.0f\n", least }'
}

# Reads a share of the memory, such as 50%, or a size, such as 512Mi.
kilobytes_in() {
  echo "$1" | awk -v memory="$(memory_kilobytes)" '
    { $0 = tolower($0); gsub(/[ \r]/, ""); count = $0; sub(/[^0-9].*/, "", count) }
    /^[0-9]+%$/ { printf "%.0f\n", memory * count / 100; exit }
    /^[0-9]+[mg]i?b?$/ { printf "%.0f\n", count * (/g/ ? 1048576 : 1024); exit }
    { exit 1 }'
}

old_worker_seconds=$(seconds_in "$GATEWAY_SHUTDOWN_TIMEOUT") ||
  die "GATEWAY_SHUTDOWN_TIMEOUT must be a time such as 90s or 1h, not '$GATEWAY_SHUTDOWN_TIMEOUT'"
old_worker_kilobytes=$(kilobytes_in "$GATEWAY_OLD_WORKER_MEMORY") ||
  die "GATEWAY_OLD_WORKER_MEMORY must be a share such as 50% or a size such as 512Mi, not '$GATEWAY_OLD_WORKER_MEMORY'"

forget_old_workers() {
  cuts=0
  : >old-workers
  printf 0 >cuts
}

# Takes the process ids of old workers. Rewrites old-workers, which lists each with the time at which
# it became old, oldest first, and prints those to end with the reason.
choose_cuts() {
  awk -v now="$(date +%s)" -v seconds="$old_worker_seconds" -v kilobytes="$old_worker_kilobytes" \
    -v most="$GATEWAY_MAX_OLD_WORKERS" '
    function own_kilobytes(pid,    file, line, field, found) {
      file = "/proc/" pid "/status"
      while ((getline line <file) > 0) if (split(line, field, " ") && field[1] == "RssAnon:") found = field[2]
      close(file)
      return found
    }
    function list(pid, time) { order[++count] = pid; since[pid] = time; used += size[pid] = own_kilobytes(pid) }
    { running[$1]; found[NR] = $1 }
    END {
      while ((getline <"old-workers") > 0) if ($1 in running) list($1, $2)
      close("old-workers")
      for (i = 1; i in found; i++) if (!(found[i] in since)) list(found[i], now)
      printf "" >"old-workers"
      for (i = 1; i <= count; i++) {
        pid = order[i]
        if (seconds && now - since[pid] >= seconds) print pid, "an old worker has lasted " seconds " s"
        else if (kilobytes && used > kilobytes) print pid, "old workers hold more than " int(kilobytes / 1024) " MiB"
        else if (count - i >= most + 0) print pid, "more than " most " old workers"
        else { print pid, since[pid] >"old-workers"; continue }
        used -= size[pid]
      }
    }'
}

bound_old_workers() { # the master's process id
  # Some builds of BusyBox have no pgrep.
  workers=$(ps -A -o pid,ppid,args | awk -v master="$1" '$2 == master && /shutting down/ { print $1 }')
  [ -n "$workers" ] || [ -s old-workers ] || return 0
  printf %s "$workers" | choose_cuts >to-cut
  while read -r worker reason; do
    kill -TERM "$worker" 2>/dev/null || continue
    say "$reason; ending the oldest"
    printf %s $((cuts += 1)) >next-count && mv next-count cuts
  done <to-cut
}
