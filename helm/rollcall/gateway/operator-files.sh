# shellcheck shell=sh
# Takes in the operator's files: extra nginx lines and certificates. gateway.sh sources this.
#
# nginx reads only copies that it has accepted, so a bad file cannot hold up a route. A part is one
# file of lines or one certificate pair, and lists of parts have a line "KIND COPY NAME" for each.

forget_operator_files() {
  rm -rf copies
  (umask 077 && mkdir copies)
  offered='' retry_at=0
  : >in-force
  : >left-out
  printf 0 >left-out-count
  write_includes <in-force
}

# Prints "KIND NAME" for each part in the operator's folders. A glob skips names that begin with a dot.
list_parts() {
  if [ -n "$GATEWAY_TLS_DIR" ]; then
    for path in "$GATEWAY_TLS_DIR" "$GATEWAY_TLS_DIR"/*; do
      if [ -e "$path/tls.crt" ] || [ -e "$path/tls.key" ]; then printf 'tls %s\n' "$path"; fi
    done
  fi
  for kind in ${GATEWAY_EXTRA_DIR:+http server}; do
    for path in "$GATEWAY_EXTRA_DIR/$kind"/*.conf; do
      if [ -f "$path" ]; then printf '%s %s\n' "$kind" "$path"; fi
    done
  done
}

content_of() { # kind, name
  if [ "$1" = tls ]; then cat "$2/tls.crt" && echo && cat "$2/tls.key"; else cat "$2"; fi
}

fingerprint() {
  set --
  [ -z "$GATEWAY_TLS_DIR" ] || set -- "$GATEWAY_TLS_DIR"/tls.* "$GATEWAY_TLS_DIR"/*/tls.*
  [ -z "$GATEWAY_EXTRA_DIR" ] || set -- "$@" "$GATEWAY_EXTRA_DIR"/*/*.conf
  [ $# = 0 ] || cksum "$@" 2>/dev/null || true
}

# A part that was left out is tried again each minute, since the cause may lie outside it.
operator_files_are_due() {
  [ "$(fingerprint)" != "$offered" ] || { [ -s left-out ] && [ "$(date +%s)" -ge "$retry_at" ]; }
}

# A copy is named after its content, so that nginx never sees one change.
copy_parts() {
  list_parts | while read -r kind name; do
    content_of "$kind" "$name" >copies/next 2>/dev/null || [ "$kind" = tls ] || echo "unreadable;" >copies/next
    copy=copies/$(cksum <copies/next | tr ' ' -)
    mv copies/next "$copy"
    printf '%s %s %s\n' "$kind" "$copy" "$name"
  done
}

# Turns a list of parts into the two files that nginx includes.
write_includes() {
  awk '
    function host(    name) { name = tolower($0); sub(/.*\//, "", name); sub(/^_[.]/, "*.", name); return name }
    BEGIN { http = "next-http.conf"; server = "next-server.conf"; printf "" >http; printf "" >server }
    $1 == "http" { print "include " $2 ";" >http }
    $1 == "server" { print "include " $2 ";" >server }
    # A server that sets one header for instances would otherwise lose all the others.
    $1 == "server" && !headers { if ((headers = !system("grep -q _set_header " $2))) print "include headers.conf;" >server }
    $1 == "tls" { if (!first) first = $2 }
    $1 == "tls" && substr($0, length($1 $2) + 3) != ENVIRON["GATEWAY_TLS_DIR"] { hosts = hosts " " host() " " $2 ";" }
    END {
      if (hosts) print "map $ssl_server_name $rollcall_pair { hostnames; default " first ";" hosts " }" >http
      pair = hosts ? "$rollcall_pair" : first
      print (pair ? "ssl_certificate " pair "; ssl_certificate_key " pair ";" : "ssl_reject_handshake on;") >http
    }'
  mv next-http.conf operator-http.conf
  mv next-server.conf operator-server.conf
}

# Tests a list of parts with the published file. It works in another folder, as nginx may be
# reading this one.
accepted_with() (
  mkdir -p trial/temp && cp -f ./*.conf ./*.map trial/ && cd trial && { [ -e copies ] || ln -s ../copies .; } &&
    write_includes && accepted
)

# Prints why a certificate pair cannot be used, if so.
fault_of_pair() { # copy, name
  if [ "$2" != "$GATEWAY_TLS_DIR" ] && ! printf '%s\n' "${2##*/}" | grep -Eqix '(_[.])?[a-z0-9-]+([.][a-z0-9-]+)*'; then
    echo "its name must be a host, or _.example.com for a wildcard"
  elif ! supports "server { listen unix:probe.sock ssl; ssl_certificate $1; ssl_certificate_key $1; }" </dev/null; then
    echo "tls.crt and tls.key must be a PEM certificate and its key, with no passphrase"
  fi
}

# Prints why a part cannot join those chosen so far, if so.
fault_of() { # kind, copy, name
  if [ "$1" = tls ] && fault_of_pair "$2" "$3" | grep .; then return; fi
  output=$({ cat chosen && printf '%s %s %s\n' "$@"; } | accepted_with 2>&1) ||
    printf '%s\n' "${output:-nginx refuses it}" | grep -v 'test failed' | tail -n 1 | sed 's/.*\[emerg\] [0-9#: ]*//; s/ in [^ ]*copies[^ ]*:/ in line /'
}

choose_one_by_one() {
  : >chosen
  while read -r kind copy name; do
    fault=$(fault_of "$kind" "$copy" "$name")
    if [ -n "$fault" ]; then
      copy=$(name=$name awk 'substr($0, length($1 $2) + 3) == ENVIRON["name"] { print $2 }' in-force)
      if [ -z "$copy" ] || [ -n "$(fault_of "$kind" "$copy" "$name")" ]; then copy=; fi
      printf '%s is left out%s: %s\n' "$name" "${copy:+, and its last good version stays}" "$fault"
    fi
    if [ -n "$copy" ]; then printf '%s %s %s\n' "$kind" "$copy" "$name" >>chosen; fi
  done <candidates
}

pairs_are_sound() {
  while read -r kind copy name; do
    [ "$kind" != tls ] || grep -qxF "tls $copy $name" in-force || [ -z "$(fault_of_pair "$copy" "$name")" ] || return
  done <candidates
}

# Puts in force every part that nginx accepts. Succeeds if that changed anything.
take_operator_files() {
  offered=$(fingerprint) retry_at=$(($(date +%s) + 60))
  copy_parts >candidates
  if [ ! -s candidates ] || { pairs_are_sound && accepted_with <candidates 2>/dev/null; }; then
    cp candidates chosen
    : >faults
  elif accepted_with </dev/null 2>/dev/null; then
    choose_one_by_one >faults
  else
    # The published file is at fault, so nothing can be told about the parts until it is mended.
    offered=unknown
    return 1
  fi
  if [ -n "$GATEWAY_TLS_DIR" ] && ! grep -q '^tls ' candidates; then
    printf '%s has no tls.crt and tls.key, so TLS connections are refused\n' "$GATEWAY_TLS_DIR" >>faults
  fi
  cmp -s faults left-out || while read -r fault; do say "$fault"; done <faults
  mv faults left-out
  printf %s $(($(wc -l <left-out))) >next-count && mv next-count left-out-count
  # Workers read a certificate at the handshake, so copies stay until a later change.
  for copy in copies/*; do grep -qF " $copy " chosen in-force || rm -f "$copy"; done
  ! cmp -s chosen in-force || return 1
  mv chosen in-force
  write_includes <in-force
}
