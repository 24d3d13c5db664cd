# Completes the headers that are set for instances. It reads a list of the operator's parts, and adds lines
# to the files named by the variables http and server, which nginx includes at those two levels.
# It also copies the servers' timeouts, limits and TLS towards instances to the file named by relayed.

# Splits a file into statements as nginx does, and acts on those outside any block.
function scan(command, level, nesting,    line, token, word, count, text, depth, open) {
  while ((command | getline line) > 0) {
    line = open line
    open = ""
    while (sub(/^[ \t\r\n]+/, "", line) >= 0 && line != "" && line !~ /^#/) {
      if (!match(line, /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[;{}]|([$][{]|[^ \t\r\n;{}"'])([$][{]|[^ \t\r\n;{])*)/)) {
        open = line "\n"
        break
      }
      token = substr(line, 1, RLENGTH)
      line = substr(line, RLENGTH + 1)
      if (token !~ /^[;{}]$/) {
        text = text token " "
        gsub(/^["']|["']$/, "", token)
        word[++count] = token
        continue
      }
      if (token == ";" && !depth) note(level, word[1], word[2], text ";", nesting)
      depth += (token == "{") - (token == "}")
      count = 0
      text = ""
    }
  }
  close(command)
}

function note(level, directive, argument, statement, nesting) {
  if (directive == "include" && nesting < 8) {
    # The shell expands a pattern, and nothing else.
    gsub(/[^A-Za-z0-9*?]/, "\\\\&", argument)
    scan("awk 1 " argument " 2>/dev/null </dev/null", level, nesting + 1)
  } else if (directive ~ /^(proxy|grpc)_set_header$/) {
    add(level, directive, tolower(argument), statement)
  } else if (level == server && directive ~ /^(proxy|grpc|client|large_client|send|merge)_/ && directive !~ /_(set|ignore_headers|cache|store|intercept|cookie|redirect)/) {
    print statement >>relayed
  }
}

function add(level, directive, name, statement) {
  levels[++total] = level
  directives[total] = directive
  names[total] = name
  statements[total] = statement
  sets[level, directive, name]
  overrides[level, directive]
}

# Many servers read "_" in a name as "-", so a caller could pass a header off as the gateway's.
function drop_spellings(level, directive, start, rest,    at) {
  if (match(rest, /[-_]/)) {
    at = RSTART
    drop_spellings(level, directive, start substr(rest, 1, at - 1) "-", substr(rest, at + 1))
    drop_spellings(level, directive, start substr(rest, 1, at - 1) "_", substr(rest, at + 1))
  } else if (!((level, directive, start rest) in sets)) {
    sets[level, directive, start rest]
    print directive, start rest, "\"\";" >>level
  }
}

BEGIN {
  printf "" >relayed
  scan("cat headers.conf", http)
  # nginx sets these itself.
  for (i = split("content-length transfer-encoding", own, " "); i; i--) {
    add(http, "proxy_set_header", own[i], "")
    add(http, "grpc_set_header", own[i], "")
  }
}

$1 == "http" { scan("cat " $2, http) }
$1 == "server" { scan("cat " $2, server) }

END {
  # A server that sets one header loses all those of the http block, so the others are repeated there.
  for (i = total; i; i--) repeated[i] = levels[i] == http && (server, directives[i]) in overrides && !((server, directives[i], names[i]) in sets)
  for (i = 1; i <= total; i++) {
    if (!repeated[i]) continue
    print statements[i] >>server
    add(server, directives[i], names[i], "")
  }
  for (i = 1; i <= total; i++) if (names[i] ~ /^[-a-z0-9_]+$/) drop_spellings(levels[i], directives[i], "", names[i])
}
