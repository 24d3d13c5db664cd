# shellcheck shell=sh
# Copies the controller's file into the work folder, as rollcall.conf. gateway.sh sources this.

write_placeholder() {
  cat >next.conf <<'CONF'
map "" $rollcall_generation { default 0; }
server {
  include listen-default.conf;
  return 503 '{"status":503,"title":"Service Unavailable","detail":"The gateway has no routes from the controller yet.","cause":"no-routes-yet","requestId":"$rollcall_shown_id"}\n';
  # As in a published file, so that an extra file with this location is refused from the start.
  location / {}
}
CONF
  install_next
  relays=true
}

# Puts next.conf in place, with a copy of its servers for the requests that retired workers relay.
install_next() {
  sed -n '/^server {$/,/^}/ { s/include listen/include relay-listen/; /include if-/d; s/include inherited-[a-z]*/include inherited-relayed/; s/rollcall_next /rollcall_relayed_next /; p; }' \
    next.conf >rollcall-relayed.conf && mv next.conf rollcall.conf || return
  generation=$(awk '$3 == "$rollcall_generation" { print $6; exit }' rollcall.conf)
  generation=${generation%;} generation=${generation:-0} relays=true
  # shellcheck disable=SC2034 # handover.sh reads it.
  grep -q rollcall_relayed_next rollcall-relayed.conf || relays=false
}

forget_published_file() {
  rm -f taken
  doubt_published_file
  : >instances.map
  write_placeholder
}

# A file that was rewritten in place is still the same file, so only its content shows the change.
doubt_published_file() { exec 3</dev/null; }

# Succeeds if there was a new file. The last one stays open as descriptor 3, since comparing the
# content of a large file at every tick would take processor time from the workers.
take_published_file() {
  for source in "$GATEWAY_UPSTREAMS_DIR/rollcall.conf" "$GATEWAY_UPSTREAMS_DIR/rollcall.conf.gz"; do
    [ -f "$source" ] || continue
    # shellcheck disable=SC3013 # dash, BusyBox and bash all have -ef.
    [ ! "$source" -ef /dev/fd/3 ] || return 1
    command exec 3<"$source" || return 1
    ! cmp -s "$source" taken || return 1
    cat "$source" >taken || return 1
    case $source in
      *.gz) gzip -dc <taken >next.conf ;;
      *) cp taken next.conf ;;
    esac && name_instances && install_next && return
    rm -f taken
    return 1
  done
  return 1
}

# The JSON log takes each instance's id and version from the file's comments. A map of every
# instance slows each reload, so only a gateway that writes that log has one.
name_instances() {
  case " $GATEWAY_ACCESS_LOG " in *" json "*) ;; *) return ;; esac
  awk '
    $1 == "upstream" { service = "" }
    $1 == "#" && $2 == "service" { service = $3 }
    $1 == "server" && service != "" && split($0, halves, " # ") == 2 && !seen[service, $2]++ {
      print "\"" service " " $2 "\" \"" service " " halves[2] "\";"
    }' next.conf >next.map && mv next.map instances.map
}
