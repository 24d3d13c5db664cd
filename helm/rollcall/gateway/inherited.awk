# In nginx, one add_header, error_page or the like hides all those of the level above. This works out which
# hold in each server, so that the gateway can add its own and hide none of the operator's. It reads a list
# of the operator's parts, and writes these files, each with "next-" before its name:
#   operator-http.conf              gets more lines
#   server-PORT.conf                the lines for that server
#   inherited-PORT-DIRECTIVE.conf   for a location that has such a line of its own
#   may-ask-PORT.conf               empty if a route's auth would switch off the operator's
#   few-tries-PORT.conf             the tries for a PUT or DELETE; empty if the operator limits tries
#   has-includes.conf               not empty if the operator's files include others
#   operator-relayed.conf           the servers' timeouts, limits and TLS towards instances

# Splits a file into statements as nginx does, and acts on those outside any block.
function scan(command, level, nesting,    line, token, word, count, text, depth, open) {
  while ((command | getline line) > 0) {
    line = open line
    open = ""
    while (sub(/^[ \t\r\n]+/, "", line) >= 0 && line != "" && line !~ /^#/) {
      if (!match(line, /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[;{}]|([$][{]|[^ \t\r\n;{}"'])([$][{]|\\.|[^ \t\r\n;{\\])*)/)) {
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
  setting[level, directive] = tolower(argument)
  if (directive == "include" && nesting < 8) {
    # The shell expands a pattern, and nothing else.
    gsub(/[^][A-Za-z0-9*?!-]/, "\\\\&", argument)
    nested = "# Yes.\n"
    scan("awk 1 " argument " 2>/dev/null </dev/null", level, nesting + 1)
  } else if (index(" " lists " ", " " directive " ")) {
    add(level, directive, tolower(argument), statement)
  } else if (level == "server" && directive ~ /^(proxy|grpc|client|large_client|send|merge)_/ && directive !~ /_(set|ignore_headers|cache|store|intercept|cookie|redirect)/) {
    print statement >"next-operator-relayed.conf"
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

function is_on(port, directive,    value) {
  value = port == "default" && ("server", directive) in setting ? setting["server", directive] : setting["http", directive]
  return value != "" && value != "off"
}

# A server's header replaces only the one of its name. For the other directives nginx's own rule holds.
function holds(port, i) {
  # A peer may be asking a login service, and a page of the operator's could turn a no into a yes.
  if (port == "peer" && directives[i] == "error_page") return levels[i] == "own"
  # With intercepted errors, the gateway's pages would replace those of instances.
  if (levels[i] == "own") return directives[i] != "error_page" || !is_on(port, "proxy_intercept_errors")
  if (port != "default") return levels[i] == "http"
  if (levels[i] == "server") return 1
  if (directives[i] !~ /_set_header$/) return !(("server", directives[i]) in overrides)
  return !(("server", directives[i], names[i]) in sets || (names[i] == ":authority" && ("server", directives[i], "host") in sets))
}

# Many servers read "_" in a name as "-", so a caller could pass a header off as the gateway's.
function other_spellings(port, directive, start, rest,    at) {
  if (match(rest, /[-_]/)) {
    at = RSTART
    return other_spellings(port, directive, start substr(rest, 1, at - 1) "-", substr(rest, at + 1)) \
      other_spellings(port, directive, start substr(rest, 1, at - 1) "_", substr(rest, at + 1))
  }
  if ((port, directive, start rest) in spelt) return ""
  spelt[port, directive, start rest]
  return directive " " start rest " \"\";\n"
}

# The lines of the http block come first, since gRPC's :authority must.
function write_server(port,    level, order, kinds, i, line, before, after, inherited) {
  for (i = 1; i <= total; i++) if (holds(port, i)) spelt[port, directives[i], names[i]]
  split("http server own", order, " ")
  for (level = 1; level <= 3; level++) {
    for (i = 1; i <= total; i++) {
      if (levels[i] != order[level] || !holds(port, i)) continue
      if (level == 1) before = before statements[i] "\n"
      if (level == 3) after = after statements[i] "\n"
      line = directives[i] ~ /_set_header$/ && names[i] ~ /^[-a-z0-9_]+$/ ? other_spellings(port, directives[i], "", names[i]) : ""
      after = after line
      if (port == "export" && level == 1) printf "%s", line >>"next-operator-http.conf"
      # A location sets the first two itself. Beside its own, nginx would refuse an "off", and enforce a dry run.
      if (directives[i] == "proxy_set_header" && names[i] ~ /^(upgrade|connection)$/) continue
      if (directives[i] == "proxy_cookie_path" && names[i] == "off") continue
      if (directives[i] == "limit_req" && is_on(port, "limit_req_dry_run")) continue
      inherited[directives[i]] = inherited[directives[i]] statements[i] "\n" line
    }
  }
  write("server-" port, before (port == "default" ? includes : "") after)
  for (i = split(lists, kinds, " "); i; i--) write("inherited-" port "-" kinds[i], inherited[kinds[i]])
  write("few-tries-" port, is_on(port, "proxy_next_upstream_tries") ? "" : "proxy_next_upstream_tries 3;\n")
  write("may-ask-" port, is_on(port, "auth_request") ? "" : "set $rollcall_may_ask 1;\n")
}

function write(name, text,    file) {
  file = "next-" name ".conf"
  printf "%s", text >file
  close(file)
}

BEGIN {
  lists = "proxy_set_header grpc_set_header add_header error_page limit_req proxy_hide_header proxy_cookie_path"
  printf "" >"next-operator-relayed.conf"
  scan("cat headers.conf", "http")
  scan("cat answers.conf", "own")
  nested = ""
  # nginx sets these itself.
  for (i = split("content-length transfer-encoding", own, " "); i; i--) {
    add("http", "proxy_set_header", own[i], "")
    add("http", "grpc_set_header", own[i], "")
  }
}

$1 == "http" { scan("cat " $2, "http") }
$1 == "server" {
  scan("cat " $2, "server")
  includes = includes "include " $2 ";\n"
}

END {
  write_server("default")
  write_server("export")
  write_server("peer")
  write("has-includes", nested)
  print "map \"\" $rollcall_checks_access { default " (is_on("default", "auth_request") ? "true" : "false") "; }" >>"next-operator-http.conf"
}
