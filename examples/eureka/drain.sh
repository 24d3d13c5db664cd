#!/bin/sh
# A preStop hook that drains an unmodified Eureka application before it gets SIGTERM.
# REGISTRY is Rollcall's URL, APP and INSTANCE_ID are as registered, and TOKEN may be empty.
curl -fsS --max-time 25 --retry 3 --retry-connrefused -X PUT ${TOKEN:+-H "Authorization: Bearer $TOKEN"} -d '{"status": "OUT_OF_SERVICE"}' \
  "$REGISTRY/v1/services/$APP/instances/$INSTANCE_ID/override?wait=20s" | grep -q '"drained":true' ||
  echo "The drain was not confirmed" >&2
# Eureka clients poll, so nothing can confirm them: wait out two of their fetch intervals.
sleep $((2 * ${FETCH_INTERVAL_SECONDS:-2}))
