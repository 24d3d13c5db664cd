# shellcheck shell=sh
# Turns a list of the operator's parts into the two files that nginx includes. gateway.sh sources this.

write_includes() {
  awk '
    function host(    name) { name = tolower($0); sub(/.*\//, "", name); sub(/^_[.]/, "*.", name); return name }

    # A server that sets one header for instances loses all those of headers.conf, so they are
    # repeated there, but for the ones that it sets.
    function note_headers(file,    line, word, count, i, depth) {
      while ((getline line <file) > 0) {
        sub(/(^|[ \t;])#.*/, "", line); gsub(/["\047\r]/, "", line); gsub(/[{};]/, " & ", line)
        count = split(tolower(line), word, " ")
        for (i = 1; i <= count; i++) {
          depth += (word[i] == "{") - (word[i] == "}")
          if (!depth && word[i] ~ /_set_header$|^include$/) { repeat = 1; own[word[i], word[i + 1]] }
        }
      }
      close(file)
    }

    BEGIN { http = "next-http.conf"; server = "next-server.conf"; printf "" >http; printf "" >server }
    $1 == "http" { print "include " $2 ";" >http }
    $1 == "server" { print "include " $2 ";" >server; note_headers($2) }
    $1 == "tls" { if (!first) first = $2 }
    $1 == "tls" && substr($0, length($1 $2) + 3) != ENVIRON["GATEWAY_TLS_DIR"] { hosts = hosts " " host() " " $2 ";" }
    END {
      while (repeat && (getline <"headers.conf") > 0) if (!(($1, tolower($2)) in own)) print >server
      if (hosts) print "map $ssl_server_name $rollcall_pair { hostnames; default " first ";" hosts " }" >http
      pair = hosts ? "$rollcall_pair" : first
      print (pair ? "ssl_certificate " pair "; ssl_certificate_key " pair ";" : "ssl_reject_handshake on;") >http
    }'
  mv next-http.conf operator-http.conf
  mv next-server.conf operator-server.conf
}
