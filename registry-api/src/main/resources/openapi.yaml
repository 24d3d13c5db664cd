openapi: 3.0.3
info:
  title: Rollcall
  version: "1"
  description: The native API of the registry. Errors are RFC 9457 problem details.
  license: {name: Apache-2.0}
security: [{}, {bearer: []}, {basic: []}]
paths:
  /v1/services:
    get:
      operationId: listServices
      summary: Service names, with counts by status
      responses:
        "200":
          description: All services, sorted by name
          content: {application/json: {schema: {$ref: "#/components/schemas/ServiceList"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/instances:
    parameters: [{$ref: "#/components/parameters/service"}]
    get:
      operationId: lookup
      summary: A service's routable instances
      description: Also takes `metadata.KEY=VALUE` for any key. An unknown service has an empty list.
      parameters:
        - $ref: "#/components/parameters/status"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/version"
        - {name: If-None-Match, in: header, schema: {type: string}}
      responses:
        "200":
          description: The instances, sorted by id
          headers: {ETag: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/InstanceList"}}}
        "304": {description: The list has not changed}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/instances/{id}:
    parameters: [{$ref: "#/components/parameters/service"}, {$ref: "#/components/parameters/id"}]
    put:
      operationId: register
      summary: Register an instance, or overwrite its registration
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Registration"}}}
      responses:
        "200": {$ref: "#/components/responses/Instance"}
        "201": {$ref: "#/components/responses/Instance"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getInstance
      summary: An instance, whether it is routed, and if not, why
      responses:
        "200": {$ref: "#/components/responses/Instance"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deregister
      summary: Remove an instance, and optionally wait for the drain
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Drain"}
        "202": {$ref: "#/components/responses/Drain"}
        "204": {description: "Gone, or already gone"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/instances/{id}/heartbeat:
    parameters: [{$ref: "#/components/parameters/service"}, {$ref: "#/components/parameters/id"}]
    put:
      operationId: heartbeat
      summary: Renew the lease; 404 means register again
      responses:
        "204": {description: Renewed}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/instances/{id}/override:
    parameters:
      - $ref: "#/components/parameters/service"
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/wait"
    put:
      operationId: setOverride
      summary: Override the instance's status until its lease ends
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [status], properties: {status: {$ref: "#/components/schemas/Status"}}}
            example: {status: OUT_OF_SERVICE}
      responses:
        "200": {$ref: "#/components/responses/InstanceOrDrain"}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeOverride
      summary: Remove the override
      responses:
        "200": {$ref: "#/components/responses/InstanceOrDrain"}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/traffic:
    parameters: [{$ref: "#/components/parameters/service"}]
    get:
      operationId: getTraffic
      summary: The routes that lead to a service, and its requests in the last minute
      responses:
        "200":
          description: What the leading controllers last posted
          content: {application/json: {schema: {$ref: "#/components/schemas/Traffic"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/canary:
    parameters: [{$ref: "#/components/parameters/service"}]
    get:
      operationId: getCanary
      summary: The trial of a service's new version
      description: It gets 404 if the service has no canary.
      responses:
        "200":
          description: Its state
          content: {application/json: {schema: {$ref: "#/components/schemas/Canary"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/canary/promote:
    parameters: [{$ref: "#/components/parameters/service"}, {$ref: "#/components/parameters/candidate"}, {$ref: "#/components/parameters/wait"}]
    put:
      operationId: promoteCanary
      summary: Pass a version now, also one that has failed
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/canary/abort:
    parameters: [{$ref: "#/components/parameters/service"}, {$ref: "#/components/parameters/candidate"}, {$ref: "#/components/parameters/wait"}]
    put:
      operationId: abortCanary
      summary: Fail a version that has not passed
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/services/{service}/canary/retry:
    parameters: [{$ref: "#/components/parameters/service"}, {$ref: "#/components/parameters/candidate"}, {$ref: "#/components/parameters/wait"}]
    put:
      operationId: retryCanary
      summary: Forget a version's verdict, so that it is tried again
      responses:
        "200": {$ref: "#/components/responses/Ruling"}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/traffic:
    get:
      operationId: summarizeTraffic
      summary: The last minute's requests for all services, and what is wrong with declared routes
      responses:
        "200":
          description: Each service that had a request or has a declared route
          content:
            application/json:
              schema:
                type: object
                properties:
                  problems: {type: array, items: {type: string}, description: At most 50 for each installation}
                  services:
                    type: array
                    items:
                      type: object
                      properties:
                        service: {type: string}
                        requests: {type: integer}
                        errors: {type: integer, description: Those with a status of 500 or more}
                        declared: {type: boolean, description: Whether a declared route names it}
                        closed: {type: boolean, description: Whether a route's auth for it is not in force}
        default: {$ref: "#/components/responses/Problem"}
  /v1/peers:
    get:
      operationId: listPeers
      summary: The other sites, and what they serve
      responses:
        "200":
          description: What the leading controllers last posted
          content:
            application/json:
              schema:
                type: object
                properties:
                  exports: {type: array, items: {type: string}}
                  problems: {type: array, items: {type: string}, description: With the exports}
                  peers:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        installation: {type: string}
                        url: {type: string}
                        priority: {type: integer}
                        reachable: {type: boolean}
                        ageSeconds: {type: number, nullable: true, description: Since it last answered}
                        services: {type: array, items: {type: string}, description: Those that it could serve then}
                        serving: {type: array, items: {type: string}, description: Those whose requests go to it now}
                        problem: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/maintenance:
    get:
      operationId: listMaintenance
      summary: The maintenance entries
      responses:
        "200":
          description: All entries, sorted by name
          content:
            application/json:
              schema:
                type: object
                properties:
                  stale: {type: boolean}
                  entries: {type: array, items: {$ref: "#/components/schemas/Maintenance"}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/maintenance/{name}:
    parameters:
      - {name: name, in: path, required: true, description: Letter case is ignored, schema: {type: string, maxLength: 255}}
      - $ref: "#/components/parameters/wait"
    get:
      operationId: getMaintenance
      summary: One entry, or with `wait`, whether every gateway has confirmed it
      responses:
        "200":
          description: The entry, or the outcome of the drain
          content: {application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Maintenance"}, {$ref: "#/components/schemas/Drain"}]}}}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: startMaintenance
      summary: Keep all matching instances out of traffic, until the entry is lifted
      description: It gets 409 if a service would be left with no routable instance, and 507 if there are too many entries.
      parameters:
        - {name: force, in: query, description: Even if that empties a service, schema: {type: boolean}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MaintenanceRequest"}}}
      responses:
        "200":
          description: The stored entry, or with `wait`, the outcome
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Maintenance"}, {$ref: "#/components/schemas/Drain"}]}
        "201":
          description: The new entry
          content: {application/json: {schema: {$ref: "#/components/schemas/Maintenance"}}}
        "202": {$ref: "#/components/responses/Drain"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: liftMaintenance
      summary: Lift the entry
      responses:
        "200": {$ref: "#/components/responses/Drain"}
        "202": {$ref: "#/components/responses/Drain"}
        "204": {description: "Lifted, or there was none"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/events:
    get:
      operationId: listEvents
      summary: The history, newest first
      parameters:
        - {name: service, in: query, schema: {type: string}}
        - {name: id, in: query, schema: {type: string}}
        - {name: kind, in: query, description: "One or more, with commas between", schema: {type: string}}
        - {name: search, in: query, description: "Words that the event must all hold, such as an id or HOST:PORT", schema: {type: string}}
        - {name: limit, in: query, description: "A page has at most 1,000", schema: {type: integer, minimum: 1, default: 100}}
        - {name: cursor, in: query, description: From the page before, schema: {type: string}}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  cursor: {type: string, description: Left out on the last page}
                  stale: {type: boolean}
        default: {$ref: "#/components/responses/Problem"}
  /v1/watch:
    get:
      operationId: watch
      summary: Follow changes as server-sent events
      description: >-
        `instances` carries lookup's body, first for each service and then on every change. `synced`
        follows the first set, and `stale` comes when that flag changes. Takes lookup's filters.
      parameters:
        - {name: service, in: query, description: All services if left out, schema: {type: array, items: {type: string}}}
        - $ref: "#/components/parameters/status"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/version"
      responses:
        "200":
          description: An endless stream
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/prometheus/targets:
    get:
      operationId: listPrometheusTargets
      summary: Instances, in the format of Prometheus's HTTP discovery
      parameters:
        - {name: service, in: query, description: All services if left out, schema: {type: array, items: {type: string}}}
        - $ref: "#/components/parameters/status"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/version"
      responses:
        "200":
          description: One group for each instance
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties:
                    targets: {type: array, items: {type: string}}
                    labels: {type: object, additionalProperties: {type: string}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/gateways:
    get:
      operationId: listGateways
      summary: Each gateway, and whether it serves the current configuration
      responses:
        "200":
          description: The controller's last report
          content: {application/json: {schema: {$ref: "#/components/schemas/GatewayList"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: forgetGateways
      summary: Stop waiting for a pool whose controller and gateways are gone
      description: An installation's last pool takes its declared instances with it. It needs an admin token.
      parameters:
        - {name: installation, in: query, required: true, schema: {type: string}}
        - {name: pool, in: query, description: All of them if left out, schema: {type: string}}
      responses:
        "204": {description: It is forgotten}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: The token is the password; the user name is ignored.}
  parameters:
    candidate: {name: version, in: query, description: "The default is the candidate. One that is not known gets 409.", schema: {type: string}}
    service: {name: service, in: path, required: true, description: Letter case is ignored, schema: {type: string, maxLength: 63}}
    id: {name: id, in: path, required: true, schema: {type: string, maxLength: 255}}
    status: {name: status, in: query, description: Include instances that are not routable, schema: {type: string, enum: [any]}}
    zone: {name: zone, in: query, schema: {type: string}}
    version: {name: version, in: query, schema: {type: string}}
    wait: {name: wait, in: query, description: "How long to wait for the gateways, such as 10s; at most 10m", schema: {type: string}}
  responses:
    Ruling:
      description: The canary, or with `wait`, the outcome
      content:
        application/json:
          schema: {oneOf: [{$ref: "#/components/schemas/Canary"}, {$ref: "#/components/schemas/Drain"}]}
    Instance:
      description: The stored instance
      content: {application/json: {schema: {$ref: "#/components/schemas/Instance"}}}
    Drain:
      description: 200 once every gateway has the change; 202 at the timeout
      content: {application/json: {schema: {$ref: "#/components/schemas/Drain"}}}
    InstanceOrDrain:
      description: The stored instance, or with `wait`, the outcome
      content:
        application/json:
          schema: {oneOf: [{$ref: "#/components/schemas/Instance"}, {$ref: "#/components/schemas/Drain"}]}
    Problem:
      description: What went wrong and how to cure it
      content:
        application/problem+json:
          schema:
            type: object
            properties:
              type: {type: string}
              title: {type: string}
              status: {type: integer}
              detail: {type: string}
              field: {type: string, description: The field at fault in a 400}
  schemas:
    Status:
      type: string
      enum: [UP, STARTING, DOWN, OUT_OF_SERVICE, UNKNOWN]
      description: UNKNOWN cannot be set here. It comes from a Eureka client, or stands for a value that a later release stored.
    Registration:
      type: object
      required: [host, port]
      example: {host: 127.0.0.1, port: 8080}
      properties:
        host: {type: string, description: "An IP address, or a name that the registry can resolve"}
        port: {type: integer, minimum: 1, maximum: 65535}
        protocol: {type: string, enum: [http, grpc, tcp, unknown], default: http, description: The gateway does not carry tcp.}
        scheme: {type: string, enum: [http, https, unknown], default: http, description: unknown cannot be set; see Status.}
        tlsName: {type: string, description: The DNS name that the gateway verifies an https instance for. By default its host.}
        ttlSeconds: {type: integer, minimum: 2, maximum: 86400, default: 10}
        status: {$ref: "#/components/schemas/Status"}
        weight: {type: integer, minimum: 0, maximum: 10000, default: 1}
        zone: {type: string, nullable: true}
        version: {type: string, nullable: true}
        metadata: {type: object, additionalProperties: {type: string}}
        healthCheck:
          type: object
          nullable: true
          properties:
            type: {type: string, enum: [http, grpc, tcp, unknown], default: http}
            path: {type: string, nullable: true, description: "Required for the type http, and only for it"}
            port: {type: integer, minimum: 1, maximum: 65535, description: "If it is not the instance's own"}
            service: {type: string, description: "Only for the type grpc: the service to ask about"}
            intervalSeconds: {type: integer, minimum: 1, maximum: 3600, default: 2}
            threshold: {type: integer, minimum: 1, maximum: 100, default: 3}
    Instance:
      allOf:
        - $ref: "#/components/schemas/Registration"
        - type: object
          properties:
            id: {type: string}
            address: {type: string, nullable: true, description: The IP address that traffic goes to}
            owner: {type: string, nullable: true, description: "The pod or StaticService that declares it. A PUT or DELETE then gets 409."}
            source: {type: string, enum: [native, eureka, declared]}
            override: {type: string, nullable: true}
            maintenance: {type: array, items: {type: string}, description: "The entries that cover it, if there are any"}
            healthFailure:
              type: object
              description: Only while its probes fail
              properties: {cause: {type: string}, since: {type: string, format: date-time}}
            health: {type: string, enum: [UNCHECKED, PENDING, PASSING, TIMING_OUT, FAILING, UNKNOWN]}
            canary:
              type: object
              description: Only while its version has not passed its service's canary
              properties:
                version: {type: string}
                state: {type: string, enum: [ON_TRIAL, WAITING, FAILED, LAST_RESORT]}
                message: {type: string}
            ejection:
              type: object
              description: Only while it is ejected
              properties:
                since: {type: string, format: date-time}
                until: {type: string, format: date-time}
                failures: {type: integer, format: int64}
                tries: {type: integer, format: int64}
                cause: {type: string, description: Of the last failure}
            kept: {type: boolean, description: Its heartbeats are missing and it is listed because it answers}
            keptFor: {type: string, nullable: true, enum: [REGISTRY, ETCD, FLEET, ZONE, SERVICE, null]}
            keptUntil: {type: string, format: date-time, nullable: true, description: "When it leaves at the latest; null while an outage goes on"}
            lastHeartbeat: {type: string, format: date-time, nullable: true, description: "Only on a single instance; null until one is known"}
            routable: {type: boolean}
            reasons:
              type: array
              description: >-
                Why it is not routable. A code is STATUS, OVERRIDE, MAINTENANCE, WEIGHT, HEALTH_PENDING, HEALTH_FAILING,
                EJECTED, CANARY_FAILED, PROTOCOL, SCHEME or ADDRESS, or for a Eureka client PORT or NAME. UNKNOWN_VALUE
                means that a later release stored a value that this one lacks.
              items: {type: object, properties: {code: {type: string}, message: {type: string}}}
            stale: {type: boolean, description: "Only on a single instance, not in a list"}
    InstanceList:
      type: object
      properties:
        service: {type: string}
        revision: {type: string, description: Opaque}
        stale: {type: boolean}
        instances: {type: array, items: {$ref: "#/components/schemas/Instance"}}
    ServiceList:
      type: object
      properties:
        revision: {type: string}
        stale: {type: boolean}
        services:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              total: {type: integer}
              routable: {type: integer}
              counts: {type: object, additionalProperties: {type: integer}}
    Drain:
      type: object
      required: [drained]
      properties:
        drained: {type: boolean}
        confirmed: {type: boolean, description: "True if every gateway has a change that drains nothing, such as a lift"}
        pending: {type: array, items: {type: string}}
        problem: {type: string, description: "Why nothing can be confirmed, if that is known"}
        withoutZone: {type: integer, description: "How many instances a zone's maintenance misses because they have no zone, if any"}
        warnings: {type: array, items: {type: string}, description: Callers that the drain does not stop}
    MaintenanceRequest:
      type: object
      description: Give one or more of host, zone, service and version. All must match. Or give site alone.
      example: {zone: east, reason: new kernel}
      properties:
        host: {type: string, nullable: true, description: "A registered host, or an address"}
        zone: {type: string, nullable: true}
        service: {type: string, nullable: true}
        version: {type: string, nullable: true}
        site: {type: boolean, description: "Every instance. It gets 409 unless a peer serves each exported service."}
        reason: {type: string, nullable: true, maxLength: 1000}
    Maintenance:
      allOf:
        - $ref: "#/components/schemas/MaintenanceRequest"
        - type: object
          required: [name]
          properties:
            name: {type: string}
            actor: {type: string, nullable: true}
            since: {type: string, format: date-time}
            instances: {type: integer, description: How many it covers now}
            withoutZone: {type: integer, description: As in the outcome of a drain}
            warnings: {type: array, items: {type: string}, description: As in the outcome of a drain}
    Event:
      type: object
      required: [time, kind, service, id]
      properties:
        time: {type: string, format: date-time}
        kind:
          type: string
          description: "registered, deregistered, expired, changed, overridden, restored, health, ejected, returned, kept, maintenance, canary, peer or route. A later release may add more."
        service: {type: string, description: Empty for a maintenance entry that names none}
        id: {type: string, description: "An instance's id, or the name of a maintenance entry or a route"}
        actor: {type: string, description: "A token's scope, or a ServiceAccount"}
        detail: {type: string}
    Canary:
      type: object
      description: A version here is the template's hash for a pod, and empty for instances with none.
      properties:
        service: {type: string}
        stale: {type: boolean}
        state: {type: string, enum: [STABLE, RUNNING, FAILED]}
        stable: {type: string, nullable: true}
        candidate: {type: string, nullable: true}
        percent: {type: number, description: The candidate's share of the gateways' requests}
        reason: {type: string}
        since: {type: string, format: date-time}
        step: {type: integer, nullable: true, description: From 1}
        steps: {type: integer, nullable: true}
        waiting: {type: array, items: {type: string}, description: Other versions with an instance and no verdict}
        verdicts:
          type: array
          description: The newest last
          items: {type: object, properties: {version: {type: string}, passed: {type: boolean}, routable: {type: boolean}, reason: {type: string}}}
        trial:
          type: object
          nullable: true
          description: The figures of the running or last trial's step, and of each stretch of that trial
          properties:
            version: {type: string}
            beganMillis: {type: integer}
            step: {type: integer}
            waitsFor: {type: string}
            stable: {$ref: "#/components/schemas/Figures"}
            candidate: {$ref: "#/components/schemas/Figures"}
            points:
              type: array
              items:
                type: object
                properties:
                  millis: {type: integer}
                  stable: {$ref: "#/components/schemas/Figures"}
                  candidate: {$ref: "#/components/schemas/Figures"}
    Figures:
      type: object
      properties: {requests: {type: integer}, errors: {type: integer}, p95Millis: {type: integer, nullable: true}}
    Traffic:
      type: object
      properties:
        service: {type: string}
        routes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              service: {type: string}
              hosts: {type: array, items: {type: string}}
              paths: {type: array, items: {type: string}}
              split: {type: array, items: {type: object, properties: {version: {type: string}, percent: {type: integer}}}}
              rules: {type: array, items: {type: string}, description: Its other settings in words}
              pools: {type: array, items: {type: string}}
              standIns: {type: array, items: {type: string}, description: The versions that take the traffic since none in the split can}
        versions:
          type: array
          items:
            type: object
            properties:
              version: {type: string, description: Empty for none}
              requests: {type: integer, format: int64}
              errors: {type: integer, format: int64, description: Those with a status of 500 or more}
        failures:
          type: array
          description: The last minute's failed tries, also those that another instance then answered
          items: {type: object, properties: {id: {type: string}, cause: {type: string}, count: {type: integer, format: int64}}}
        closed: {type: string, nullable: true, description: "Why the gateways let no request through to it, if a route's auth is not in force"}
        hasCanary: {type: boolean}
        verifiesTls: {type: boolean, description: Whether the gateway verifies this service's https instances}
        unverified:
          type: array
          description: Routable instances that get no request because they cannot be verified
          items:
            type: object
            properties:
              id: {type: string}
              message: {type: string, description: The cause and the cure}
    GatewayList:
      type: object
      properties:
        generation: {type: integer, format: int64}
        stale: {type: boolean}
        controllers: {type: array, items: {type: string}}
        leader: {type: string, nullable: true}
        problem: {type: string, nullable: true, description: Why changes cannot reach the gateways}
        ignoresMaintenance: {type: boolean, deprecated: true, description: No longer sent}
        gateways:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              pool: {type: string}
              installation: {type: string}
              reachable: {type: boolean}
              generation: {type: integer, format: int64}
              current: {type: boolean}
              reached: {type: string, description: The newest revision that it has confirmed}
        pools:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              installation: {type: string}
              services: {type: array, items: {type: string}, description: "Those that it serves: names, and prefixes such as web-*"}
              generation: {type: integer, format: int64}
              led: {type: boolean, description: Whether a controller of its installation leads}
              problem: {type: string, nullable: true}
