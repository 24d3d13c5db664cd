# shellcheck shell=sh
# Takes in the operator's files: extra nginx lines and certificates. gateway.sh sources this.
#
# nginx reads only copies that it has accepted, so a bad file cannot hold up a route. A part is one
# file of lines, one certificate pair, the file of authorities or the files for peers, and lists of parts have a line
# "KIND COPY NAME" for each. "missing" names the files of lines that have no good version.

forget_operator_files() {
  rm -rf copies
  (umask 077 && mkdir copies)
  offered='' retry_at=0
  : >in-force
  : >left-out
  : >missing
  : >unloadable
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
  [ -z "$GATEWAY_CA_FILE" ] || printf 'ca %s\n' "$GATEWAY_CA_FILE"
  # The slash tells it from GATEWAY_TLS_DIR, which may be the same folder.
  [ -z "$ROLLCALL_PEER_TLS_DIR" ] || printf 'peer %s/\n' "$ROLLCALL_PEER_TLS_DIR"
  for kind in ${GATEWAY_EXTRA_DIR:+http server}; do
    for path in "$GATEWAY_EXTRA_DIR/$kind"/*.conf; do
      if [ -f "$path" ] || [ -L "$path" ]; then printf '%s %s\n' "$kind" "$path"; fi
    done
  done
}

content_of() { # kind, name
  case $1 in
    tls) cat "$2/tls.crt" && echo && cat "$2/tls.key" ;;
    peer) content_of tls "$2" && printf '\nauthorities\n' && cat "$2/ca.crt" ;;
    *) cat "$2" ;;
  esac
}

fingerprint() {
  set -- ${GATEWAY_CA_FILE:+"$GATEWAY_CA_FILE"}
  [ -z "$GATEWAY_TLS_DIR" ] || set -- "$@" "$GATEWAY_TLS_DIR"/tls.* "$GATEWAY_TLS_DIR"/*/tls.*
  [ -z "$ROLLCALL_PEER_TLS_DIR" ] || set -- "$@" "$ROLLCALL_PEER_TLS_DIR"/tls.* "$ROLLCALL_PEER_TLS_DIR"/ca.crt
  [ -z "$GATEWAY_EXTRA_DIR" ] || set -- "$@" "$GATEWAY_EXTRA_DIR"/*/*.conf
  [ $# = 0 ] || sha256sum "$@" 2>/dev/null || true
}

# A part that was left out is tried again each minute, since the cause may lie outside it.
operator_files_are_due() {
  [ "$(fingerprint)" != "$offered" ] || { [ -s left-out ] && [ "$(date +%s)" -ge "$retry_at" ]; }
}

# A copy is named after its content, so that nginx never sees one change.
copy_parts() {
  list_parts | while read -r kind name; do
    content_of "$kind" "$name" >copies/next 2>/dev/null || [ "$kind" = tls ] || echo "unreadable;" >copies/next
    copy=copies/$(sha256sum <copies/next | cut -c 1-32)
    mv copies/next "$copy"
    printf '%s %s %s\n' "$kind" "$copy" "$name"
  done
}

# Tests a list of parts with the published file. It works in another folder, as nginx may be
# reading this one.
accepted_with() (
  mkdir -p trial/temp trial/relay && cp -f ./*.conf ./*.map trial/ && cd trial && { [ -e copies ] || ln -s ../copies .; } &&
    write_includes && accepted
)

# Prints the chosen parts with one more, in place of any of its name, in the order of the folders.
chosen_with() { # kind, copy, name
  { cat chosen && printf '%s %s %s\n' "$@"; } | in_order
}

# Keeps the last part of each name that is still in the folders.
in_order() {
  awk '{ name = substr($0, length($1 $2) + 3) }
    FILENAME != "candidates" { part[name] = $0; next }
    name in part { print part[name] }' - candidates
}

# Prints why a part cannot join those chosen so far, if so.
fault_of() { # kind, copy, name
  if sed -n "s|^$2 ||p" unloadable | tail -n 1 | grep .; then return; fi
  if fault_of_certificates "$@" | grep .; then return; fi
  output=$(chosen_with "$@" | accepted_with 2>&1) ||
    printf '%s\n' "${output:-nginx refuses it}" | grep -v 'test failed' | tail -n 1 | cause
}

cause() { sed 's/.*\[emerg\] [0-9#: ]*//; s/ in [^ ]*copies[^ ]*:/ in line /'; }

# Goes through a list until no more of it fits, since one part can need another. Writes the faults.
choose_from() {
  while cp chosen chosen-before && : >faults; do
    while read -r kind copy name; do
      ! grep -qxF "$kind $copy $name" chosen || continue
      fault=$(fault_of "$kind" "$copy" "$name")
      if [ -z "$fault" ]; then
        chosen_with "$kind" "$copy" "$name" >next-chosen && mv next-chosen chosen
      else
        stays=$(name=$name awk 'substr($0, length($1 $2) + 3) == ENVIRON["name"]' chosen)
        printf '%s is left out%s: %s\n' "$name" "${stays:+, and its last good version stays}" "$fault" >>faults
      fi
    done <"$1"
    ! cmp -s chosen chosen-before || return 0
  done
}

# What is in force comes first, so that a bad part cannot push out a good one.
choose_one_by_one() {
  in_order <in-force >chosen
  if ! accepted_with <chosen 2>/dev/null; then
    mv chosen incumbents && : >chosen
    choose_from incumbents
  fi
  choose_from candidates
}

certificates_are_sound() {
  while read -r kind copy name; do
    grep -qxF "$kind $copy $name" in-force || [ -z "$(fault_of_certificates "$kind" "$copy" "$name")" ] || return
  done <candidates
}

# Puts in force every part that nginx accepts. Succeeds if that changed anything.
take_operator_files() {
  offered=$(fingerprint) retry_at=$(($(date +%s) + 60))
  copy_parts >candidates
  if [ ! -s candidates ] || { [ ! -s unloadable ] && certificates_are_sound && accepted_with <candidates 2>/dev/null; }; then
    cp candidates chosen
    : >faults
  elif accepted_with <in-force 2>/dev/null || sort in-force candidates | uniq -d | in_order | accepted_with 2>/dev/null; then
    choose_one_by_one >faults
  else
    # The parts that have not changed fail too, so the cause lies elsewhere. They stay until it has passed.
    offered=unknown
    return 1
  fi
  if [ -n "$GATEWAY_TLS_DIR" ] && ! grep -q '^tls ' candidates; then
    printf '%s has no tls.crt and tls.key, so TLS connections are refused\n' "$GATEWAY_TLS_DIR" >>faults
  fi
  awk '{ name = substr($0, length($1 $2) + 3) }
    FILENAME == "chosen" { good[name]; next }
    $1 ~ /^(http|server)$/ && !(name in good) { print name }' chosen candidates >next-missing
  cmp -s faults left-out || while read -r fault; do say "$fault"; done <faults
  mv faults left-out
  printf %s $(($(wc -l <left-out))) >next-count && mv next-count left-out-count
  # Workers read a certificate at the handshake, so copies stay until a later change.
  for copy in copies/*; do grep -qF " $copy " chosen in-force || rm -f "$copy"; done
  ! { cmp -s chosen in-force && cmp -s next-missing missing; } || return 1
  mv next-missing missing
  while read -r name; do say "no caller is served until $name is mended or removed"; done <missing
  cp in-force in-force-before
  mv chosen in-force
  write_includes <in-force
}

# These two leave out parts that passed nginx's test but not its reload or start. "unloadable" lists
# each copy with the cause, so a part gets another try when it changes.
give_up_on_last_change() { # cause
  cause=$1 awk 'FILENAME != "in-force" { old[$0]; next } !($0 in old) { print $2, ENVIRON["cause"] }' \
    in-force-before in-force >>unloadable
  start_over_from <in-force-before
}

# Fails if no part listens on a port.
give_up_on_listeners() {
  awk '$1 ~ /^(http|server)$/ && !system("grep -qw listen " $2) { print $2, "nginx does not start with it; is its port taken?" }' \
    in-force >unloadable
  [ -s unloadable ] && start_over_from </dev/null
}

start_over_from() {
  cat >in-force
  write_includes <in-force
  take_operator_files || true
}
