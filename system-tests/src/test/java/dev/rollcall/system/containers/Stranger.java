package dev.rollcall.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A pod in another namespace with none of Rollcall's credentials, and the node beside it. */
final class Stranger implements AutoCloseable {
  private static final String LISTENING = "0A";

  private final Cluster own = new Cluster("stranger");
  private final Path certificate = Certificates.make("rollcall");
  private final Cluster target;

  Stranger(Cluster target) {
    this.target = target;
    // The image has no shell, so an etcd of the pod's own keeps it running.
    own.apply(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: stranger}, spec: {
          terminationGracePeriodSeconds: 1, volumes: [{name: data, emptyDir: {}}],
          securityContext: {runAsNonRoot: true, runAsUser: 7, seccompProfile: {type: RuntimeDefault}},
          containers: [{name: etcd, image: "%s", command: [etcd, --data-dir=/data/etcd],
            volumeMounts: [{name: data, mountPath: /data}],
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}
        """
            .formatted(
                target
                    .get("statefulsets")
                    .at("/items/0/spec/template/spec/containers/0/image")
                    .asString()));
    own.kubectl("wait", "--for=condition=Ready", "pod/stranger", "--timeout=90s");
  }

  /** Each way in that answers, on any port that a member of etcd listens on. */
  List<String> waysIntoEtcd() {
    Map<String, String> members = target.pods("etcd");
    assertThat(members).isNotEmpty();
    Stream<List<String>> commands =
        members.entrySet().stream()
            .flatMap(member -> ports(member.getKey()).map(port -> member.getValue() + ":" + port))
            .flatMap(place -> Stream.of("http://" + place, "https://" + place))
            .flatMap(this::attempts);
    return Flux.fromStream(commands)
        .flatMap(
            command ->
                Mono.just(String.join(" ", command))
                    .filter(text -> Shell.attempt(Map.of(), command).exitCode() == 0)
                    .subscribeOn(Schedulers.boundedElastic()),
            8)
        .collectList()
        .block();
  }

  /** From now on it offers the certificate that this Secret holds now. */
  void steal(String secret) {
    for (String file : List.of("tls.crt", "tls.key")) {
      Project.write(certificate.resolve(file), target.secret(secret, file));
    }
  }

  @Override
  public void close() {
    own.delete();
  }

  private Stream<List<String>> attempts(String url) {
    List<String> etcdctl =
        own.kubectlLine(
            "exec",
            "stranger",
            "--",
            "etcdctl",
            "--insecure-skip-tls-verify",
            "--command-timeout=1s",
            "--endpoints=" + url);
    List<String> curl = List.of("curl", "-fsk", "-m", "5", "--noproxy", "*", url + "/version");
    return Stream.of(
        with(etcdctl, "get", "/rollcall/v1/epoch"),
        with(etcdctl, "put", "/stranger", "was here"),
        curl,
        with(curl, "--cert", certificate + "/tls.crt", "--key", certificate + "/tls.key"));
  }

  private static List<String> with(List<String> command, String... arguments) {
    return Stream.concat(command.stream(), Stream.of(arguments)).toList();
  }

  /** As the kernel lists them, so that a port which the chart does not declare is tried too. */
  private static Stream<Integer> ports(String pod) {
    long process = Release.processWith("POD_NAME=" + pod);
    List<Integer> ports =
        Stream.of("tcp", "tcp6")
            .map(table -> Path.of("/proc/" + process + "/net/" + table))
            .filter(Files::exists)
            .flatMap(table -> Project.read(table).lines())
            .map(line -> Splitter.onPattern("[ :]+").omitEmptyStrings().splitToList(line))
            .filter(fields -> fields.get(5).equals(LISTENING))
            .map(fields -> Integer.parseInt(fields.get(2), 16))
            .toList();
    assertThat(ports).contains(2379, 2380);
    return ports.stream();
  }
}
