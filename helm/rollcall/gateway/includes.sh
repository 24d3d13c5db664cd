# shellcheck shell=sh
# Turns a list of the operator's parts into the files that nginx includes. gateway.sh sources this.

write_includes() {
  cat >parts
  write_operator_lines <parts
  write_verification "$(awk '$1 == "ca" { print $2 }' parts)"
  write_closure
  for included in operator-http operator-server verify-tls closed; do mv "next-$included" "$included.conf"; done
}

write_operator_lines() {
  awk '
    function host(    name) { name = tolower($0); sub(/.*\//, "", name); sub(/^_[.]/, "*.", name); return name }

    # Notes the headers that a file sets for instances outside any block, by the file that includes it.
    function note_headers(file, level,    line, word, count, i, depth) {
      while ((getline line <file) > 0) {
        sub(/(^|[ \t;])#.*/, "", line); gsub(/["\047\r]/, "", line); gsub(/[{};]/, " & ", line)
        count = split(tolower(line), word, " ")
        for (i = 1; i <= count; i++) {
          depth += (word[i] == "{") - (word[i] == "}")
          if (depth) continue
          if (word[i] ~ /_set_header$|^include$/) overrides[level] = 1
          if (word[i] ~ /^(proxy|grpc)_set_header$/) sets[level, word[i], word[i + 1]]
        }
      }
      close(file)
    }

    # Many servers read "_" in a name as "-", so a caller could pass a header off as that of the gateway.
    function drop_spellings(level, directive, start, rest,    at) {
      if (match(rest, /[-_]/)) {
        at = RSTART
        drop_spellings(level, directive, start substr(rest, 1, at - 1) "-", substr(rest, at + 1))
        drop_spellings(level, directive, start substr(rest, 1, at - 1) "_", substr(rest, at + 1))
      } else if (!((level, directive, start rest) in sets) && !dropped[level, directive, start rest]++) {
        print directive, start rest, "\"\";" >level
      }
    }

    BEGIN {
      http = "next-operator-http"; server = "next-operator-server"; printf "" >http; printf "" >server
      note_headers("headers.conf", http)
      # nginx sets these itself.
      for (i = split("content-length transfer-encoding", own, " "); i; i--) {
        sets[http, "proxy_set_header", own[i]]; sets[http, "grpc_set_header", own[i]]
      }
    }
    $1 == "http" { print "include " $2 ";" >http; note_headers($2, http) }
    $1 == "server" { print "include " $2 ";" >server; note_headers($2, server) }
    $1 == "tls" { if (!first) first = $2 }
    $1 == "tls" && substr($0, length($1 $2) + 3) != ENVIRON["GATEWAY_TLS_DIR"] { hosts = hosts " " host() " " $2 ";" }
    END {
      # A server that sets one header loses all those of the http block, so those of headers.conf are
      # repeated there, but for the ones that it sets.
      while (overrides[server] && (getline <"headers.conf") > 0) if (!((server, $1, tolower($2)) in sets)) print >server
      for (key in sets) keys[++total] = key
      for (i = 1; i <= total; i++) {
        split(keys[i], set, SUBSEP)
        if (set[1] == http && overrides[server]) { sets[server, set[2], set[3]]; keys[++total] = server SUBSEP set[2] SUBSEP set[3] }
      }
      for (i = 1; i <= total; i++) { split(keys[i], set, SUBSEP); drop_spellings(set[1], set[2], "", set[3]) }

      if (hosts) print "map $ssl_server_name $rollcall_pair { hostnames; default " first ";" hosts " }" >http
      pair = hosts ? "$rollcall_pair" : first
      print (pair ? "ssl_certificate " pair "; ssl_certificate_key " pair ";" : "ssl_reject_handshake on;") >http
    }'
}

# For the locations that lead to https instances. No other pays for loading the authorities.
write_verification() { # the copy of GATEWAY_CA_FILE, if there is one
  for bundle in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem /dev/null; do
    [ ! -s $bundle ] || break
  done
  { cat "$bundle" && echo && cat "${1:-/dev/null}"; } >next-authorities && mv next-authorities authorities.pem
  if grep -q 'BEGIN.*CERTIFICATE' authorities.pem; then
    for module in proxy grpc; do
      echo "${module}_ssl_verify on; ${module}_ssl_verify_depth 9; ${module}_ssl_trusted_certificate authorities.pem;"
    done
  else
    refusal 502 "Bad Gateway" "The gateway has no authority to verify this service by; set GATEWAY_CA_FILE."
  fi >next-verify-tls
}

# A file that was left out may be the one that checks access, so without it no caller is served.
write_closure() {
  if [ -s missing ]; then
    echo "map \"\" \$rollcall_closed { default 1; }" >>next-operator-http
    refusal 503 "Service Unavailable" "nginx refuses an extra file; the gateway's log says which."
  else
    echo "map \"\" \$rollcall_closed { default 0; }" >>next-operator-http
  fi >next-closed
}

refusal() { # status, title, detail
  printf 'return %s "{\\"status\\":%s,\\"title\\":\\"%s\\",\\"detail\\":\\"%s\\"}\\n";\n' "$1" "$@"
}
