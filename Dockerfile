# Targets: registry-api, nginx-controller, demo.
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dquick package -pl registry-api,nginx-controller,rollcall-cli,examples/policy-service -am \
 && for module in registry-api nginx-controller examples/policy-service; do \
      name=$(basename "$module"); \
      java -Djarmode=tools -jar "$module/target/$name.jar" extract --layers \
        --application-filename app.jar --destination "/layers/$name" || exit; \
    done

FROM eclipse-temurin:25-jre-alpine AS runtime
WORKDIR /app
COPY registry-api/jvm.options ./
# A named volume takes its owner from the folder it is mounted on.
RUN mkdir upstreams && chown 10001:10001 upstreams
# Each target starts its program once to record app.aot, which makes every later start much shorter.
ENTRYPOINT ["java", "@jvm.options", "-XX:AOTCache=app.aot", "-jar", "app.jar"]

FROM runtime AS registry-api
COPY --from=build /layers/registry-api/dependencies/ ./
COPY --from=build /layers/registry-api/application/ ./
RUN java @jvm.options -XX:AOTCacheOutput=app.aot -Dspring.context.exit=onRefresh -jar app.jar \
      --rollcall.security.open=true >/dev/null
COPY --from=build /source/scripts/rollcall /source/rollcall-cli/target/rollcall-cli.jar /usr/local/bin/
USER 10001:10001
EXPOSE 8761

FROM runtime AS nginx-controller
COPY --from=build /layers/nginx-controller/dependencies/ ./
COPY --from=build /layers/nginx-controller/application/ ./
RUN java @jvm.options -XX:AOTCacheOutput=app.aot -Dspring.context.exit=onRefresh -jar app.jar \
      --rollcall.folder.upstreams=/tmp/training >/dev/null
USER 10001:10001
EXPOSE 8762

FROM runtime AS demo
COPY --from=build /layers/policy-service/dependencies/ ./
COPY --from=build /layers/policy-service/application/ ./
RUN java @jvm.options -XX:AOTCacheOutput=app.aot -Dspring.context.exit=onRefresh -jar app.jar >/dev/null
USER 10001:10001
EXPOSE 8080
